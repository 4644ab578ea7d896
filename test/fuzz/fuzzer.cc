// A libFuzzer target: the reader of LOOPGUARD_FUZZED_LANGUAGE, then the passes and every writer.
// Besides what the sanitisers see, it is a finding if a pass breaks the IR, if our own reader
// refuses what we wrote, if that is not hardened when it is read again and run, or if a step takes
// more memory than docs/limits.md allows.

#include <sanitizer/allocator_interface.h>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "loopguard/loopguard.h"
#include "test/harness/read_back.h"

namespace loopguard {
namespace {

constexpr Language kFuzzed = Language::LOOPGUARD_FUZZED_LANGUAGE;

void Require(bool holds, const absl::Status& status) {
  if (holds) return;
  std::fprintf(stderr, "%s\n", status.ToString().c_str());
  std::abort();
}

// Whether a step succeeded. It may refuse its input, but must not fail by its own fault.
bool Accepted(const absl::Status& status) {
  Require(!absl::IsInternal(status), status);
  return status.ok();
}

// Bytes on the heap. The process's size would mostly measure the sanitiser and the corpus.
std::atomic<int64_t> allocated = 0;
std::atomic<int64_t> ceiling = INT64_MAX;

void NoteAllocation(const volatile void* /*block*/, size_t size) {
  allocated += static_cast<int64_t>(size);
  if (allocated <= ceiling) return;
  ceiling = INT64_MAX;  // The report allocates too.
  Require(false, absl::ResourceExhaustedError("a step passed its budget of memory"));
}

void NoteRelease(const volatile void* block) {
  allocated -= static_cast<int64_t>(__sanitizer_get_allocated_size(block));
}

template <typename Step>
auto WithinBudget(std::string_view input, const Step& step) {
  ceiling = allocated + (int64_t{128} << 20) + (64 * std::ssize(input));
  auto result = step();
  ceiling = INT64_MAX;
  return result;
}

// The input chooses the passes through a hash, so that any shader is a seed as it stands.
std::vector<PassSpec> ChoosePasses(std::string_view bytes) {
  uint64_t hash = 0;
  for (const char byte : bytes) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x9e3779b97f4a7c15;
  const std::vector<PassInfo> all = ListPasses();
  std::vector<PassSpec> passes;
  for (uint64_t count = hash >> 62; count > 0; --count) {
    hash *= 0x9e3779b97f4a7c15;
    const PassInfo& pass = all[(hash >> 40) % all.size()];
    passes.push_back({std::string(pass.name), {}});
    if (!pass.argument.empty() && (hash >> 39 & 1) != 0) passes.back().argument = 2;
  }
  return passes;
}

void WriteAndReadBack(std::string_view input, const Module& module, Language to) {
  const absl::StatusOr<std::string> output =
      WithinBudget(input, [&] { return WriteModule(module, to); });
  if (!Accepted(output.status()) || output->size() > kMaxSourceBytes) return;
  const absl::Status status =
      WithinBudget(*output, [&] { return Check({"output", *output}, {.from = to}); });
  // IR text may name an extension or an interface that only the WebGPU implementation can judge.
  const bool may_be_refused = kFuzzed == Language::kIr && to == Language::kWgsl;
  Require(Accepted(status) || may_be_refused, status);
  if (!status.ok() || to == Language::kIr) return;
  const test::ReadBackOptions options = {.may_lose_proofs = true,
                                         .source_may_have_undef = kFuzzed != Language::kWgsl};
  Accepted(test::ReadHardened(*output, to, module.dialect(), options).status());
}

void Fuzz(std::string_view bytes) {
  const Source source = {"input", bytes};
  if (!Accepted(WithinBudget(bytes, [&] { return Analyze(source, {.from = kFuzzed}).status(); })))
    return;
  Module module = ReadModule(source, kFuzzed).value();
  std::vector<PassSpec> passes = ChoosePasses(bytes);
  passes.push_back(HardeningPasses({}).back());
  if (!Accepted(WithinBudget(bytes, [&] { return RunPasses(module, passes); }))) return;
  for (const Language to : {Language::kIr, Language::kWgsl, Language::kSpirv}) {
    WriteAndReadBack(bytes, module, to);
  }
  for (const Language to : {Language::kMsl, Language::kHlsl}) {
    Accepted(WithinBudget(bytes, [&] { return WriteModule(module, to).status(); }));
  }
}

}  // namespace
}  // namespace loopguard

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const int installed =
      __sanitizer_install_malloc_and_free_hooks(loopguard::NoteAllocation, loopguard::NoteRelease);
  loopguard::Require(installed != 0, absl::InternalError("the heap cannot be watched"));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  loopguard::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
