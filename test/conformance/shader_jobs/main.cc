// Describes jobs for test/conformance/harness.py, one JSON line each.
//   shader_jobs generate FOLDER COUNT   writes generated shaders, and gives the expected buffers
//   shader_jobs counting FOLDER COUNT   the same, with the trips of each loop among the buffers
//   shader_jobs fill FILE...            gives each compute entry point small seeded inputs
#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "loopguard/ir/builder.h"
#include "loopguard/ir/views.h"
#include "loopguard/ir/walker.h"
#include "src/reader/wgsl/reader.h"
#include "src/support/escape.h"
#include "src/writer/wgsl/writer.h"
#include "test/reference/generator.h"
#include "test/reference/trial.h"

namespace loopguard::reference {
namespace {

constexpr uint32_t kRuntimeArrayBytes = 16 << 10;
constexpr uint32_t kMaxBufferBytes = 4 << 20;

template <typename Value>
Value OrDie(absl::StatusOr<Value> result) {
  if (result.ok()) return *std::move(result);
  fmt::print(stderr, "{}\n", std::string(result.status().message()));
  std::exit(1);
}

template <typename Words>
std::string ResourceJson(const Module& module, ValueId var, const Words& words) {
  const Type& pointer = module.type_info(var);
  const char* kind = pointer.access == Access::kRead ? "read-only-storage" : "storage";
  return fmt::format(R"({{"kind": "{}", "group": {}, "binding": {}, "words": [{}]}})",
                     pointer.space == AddressSpace::kUniform ? "uniform" : kind,
                     *module.attributes(var).group, *module.attributes(var).binding,
                     fmt::join(words, ","));
}

void PrintJob(std::string_view path, std::string_view entry, std::string_view rest) {
  fmt::print("{{\"shader\": {}, \"entry\": \"{}\", {}}}\n", JsonString(path), entry, rest);
}

// --- Generated shaders.

// The rest of a job's line for each of a few inputs that end soon, with only one right result.
std::vector<std::string> DefiniteRuns(const Module& module, uint64_t seed) {
  const FunctionId main = FindFunction(module, "main");
  const std::vector<uint64_t> favorites = ConstantsOf(module);
  Trial trial = OrDie(Trial::Create(module));
  std::vector<std::string> runs;
  Random seeds(seed);
  for (int attempt = 0; attempt < 16 && runs.size() < 2; ++attempt) {
    trial.Fill(main, {seeds.Next(), favorites, true});
    std::vector<std::string> resources;
    for (const ValueId var : trial.buffers())
      resources.push_back(ResourceJson(module, var, trial.interpreter().storage(var)));
    Adversary honest;
    if (trial.interpreter().Run(main, honest, 2000) != Ending::kReturned || honest.consulted())
      continue;
    uint64_t trips = 0;
    ForEachInst(module, [&](InstId inst) {
      if (module.op(inst) == Op::kLoop) trips += trial.interpreter().record(inst).most_trips;
    });
    if (trips < 3) continue;
    std::vector<std::string> expected;
    for (const auto& [binding, words] : trial.Outputs())
      expected.push_back(fmt::format("[{}]", fmt::join(words, ",")));
    runs.push_back(fmt::format(R"("resources": [{}], "overrides": {{}}, "expected": [{}])",
                               fmt::join(resources, ","), fmt::join(expected, ",")));
  }
  return runs;
}

// Has each loop add its trips to a word of its own in a new buffer.
void CountTrips(Module& module) {
  constexpr uint32_t kFreeBinding = 15;
  std::vector<InstId> loops;
  ForEachInst(module, [&](InstId inst) {
    if (module.op(inst) == Op::kLoop) loops.push_back(inst);
  });
  if (loops.empty()) return;
  Builder b(module);
  const ValueId trips =
      b.Global("trips", AddressSpace::kStorage, module.types().Array(kU32, loops.size()),
               Access::kReadWrite, {.group = 0, .binding = kFreeBinding});
  for (uint32_t at = 0; at < loops.size(); ++at) {
    b.AtStart(LoopView(module, loops[at]).continuing());
    const ValueId word = b.Part(trips, {b.U32(at)});
    const ValueId before = b.Load(word);
    b.Store(word, b.Add(before, b.U32(1)));
  }
}

void GenerateShaders(const std::string& folder, int count, bool count_trips) {
  for (uint64_t seed = 0; count > 0; ++seed) {
    Module module = Generate(seed, {.portable = true});
    if (count_trips) CountTrips(module);
    const std::vector<std::string> runs = DefiniteRuns(module, seed);
    if (runs.empty()) continue;
    const std::string path = fmt::format("{}/seed_{}.wgsl", folder, seed);
    std::ofstream(path) << OrDie(WriteWgsl(module));
    for (const std::string& run : runs) PrintJob(path, "main", run);
    --count;
  }
}

// --- Anybody's shaders.

// Integers from 1 to 8, so that no size or step is zero, and floats from 1/4 to 2.
void FillBytes(const Types& types, TypeId type, std::span<char> bytes, Random& random) {
  const Type& info = types[type];
  if (IsScalar(type)) {
    const Scalar scalar = Scalar::Of(types, type);
    const uint32_t small = 1 + random.Below(8);
    const uint64_t bits = scalar.is_float ? scalar.EncodeTruncated(small / 4.0) : small;
    std::memcpy(bytes.data(), &bits, scalar.bits / 8);
  } else if (info.kind == TypeKind::kStruct) {
    for (const Member& member : types.structure(type).members)
      FillBytes(types, member.type, bytes.subspan(member.offset), random);
  } else if (info.kind == TypeKind::kAtomic) {
    FillBytes(types, info.element, bytes, random);
  } else if (info.element) {
    const uint32_t stride = IsVector(type) ? info.bits / 8 : types.Stride(type);
    const size_t count = info.count != 0 ? info.count : bytes.size() / stride;
    for (size_t at = 0; at < count; ++at)
      FillBytes(types, info.element, bytes.subspan(at * stride), random);
  }
}

std::set<ValueId> GlobalsUsedBy(const Module& module, FunctionId entry) {
  std::set<ValueId> used;
  std::set<FunctionId> seen = {entry};
  for (std::vector<FunctionId> pending = {entry}; !pending.empty();) {
    const BlockId body = module[pending.back()].body;
    pending.pop_back();
    ForEachInst(module, body, [&](InstId inst) {
      for (const ValueId operand : module.operands(inst)) {
        if (operand && module.op(operand) == Op::kVar && module[operand].block == Module::root())
          used.insert(operand);
      }
      const FunctionId callee = CallView(module, inst).callee();
      if (module.op(inst) == Op::kCall && seen.insert(callee).second) pending.push_back(callee);
    });
  }
  return used;
}

std::string SeededRun(const Module& module, FunctionId entry) {
  Random random(1);
  std::vector<std::string> resources;
  for (const ValueId var : GlobalsUsedBy(module, entry)) {
    const VarView view(module, var);
    if (view.space() <= AddressSpace::kWorkgroup) continue;
    if (view.space() > AddressSpace::kStorage) return R"("left_out": "use more than buffers")";
    const Layout& layout = module.types().layout(view.stored_type());
    if (layout.size > kMaxBufferBytes) return R"("left_out": "have a huge buffer")";
    std::vector<uint32_t> words(
        (layout.size + 3 + (layout.runtime_sized ? kRuntimeArrayBytes : 0)) / 4);
    FillBytes(module.types(), view.stored_type(),
              {reinterpret_cast<char*>(words.data()), 4 * words.size()}, random);
    resources.push_back(ResourceJson(module, var, words));
  }
  std::vector<std::string> overrides;
  for (const InstId inst : InstsOf(module, Module::root())) {
    if (module.op(inst) != Op::kOverride || VarView(module, inst).initializer()) continue;
    const std::optional<uint32_t> id = module.attributes(inst).id;
    overrides.push_back(fmt::format(R"("{}": 4)", id ? std::to_string(*id) : module.name(inst)));
  }
  return fmt::format(R"("resources": [{}], "overrides": {{{}}})", fmt::join(resources, ","),
                     fmt::join(overrides, ","));
}

void FillShader(const std::string& path) {
  std::ifstream file(path);
  if (!file) OrDie<int>(absl::NotFoundError("cannot read " + path));
  std::ostringstream text;
  text << file.rdbuf();
  const Module module = OrDie(ReadWgsl({path, text.str()}));
  for (const FunctionId function : module.functions()) {
    if (module[function].stage == Stage::kCompute)
      PrintJob(path, module[function].name, SeededRun(module, function));
  }
}

}  // namespace
}  // namespace loopguard::reference

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 3 && (words[0] == "generate" || words[0] == "counting")) {
    loopguard::reference::GenerateShaders(words[1], std::atoi(argv[3]), words[0] == "counting");
  } else if (!words.empty() && words[0] == "fill") {
    for (size_t at = 1; at < words.size(); ++at) loopguard::reference::FillShader(words[at]);
  } else {
    std::fputs("usage: shader_jobs generate|counting FOLDER COUNT | fill FILE...\n", stderr);
    return 2;
  }
}
