#include "loopguard/loopguard_c.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "loopguard/loopguard.h"
#include "src/api/out_of_memory.h"
#include "src/api/outcome.h"
#include "src/api/version.h"
#include "src/support/status_macros.h"

using loopguard::Consumer;
using loopguard::EndIfOutOfMemory;
using loopguard::Language;
using loopguard::ResourceKind;
using Action = loopguard::LoopReport::Action;
using Verdict = loopguard::LoopReport::Verdict;

static_assert(Language{LOOPGUARD_LANGUAGE_WGSL} == Language::kWgsl &&
              Language{LOOPGUARD_LANGUAGE_SPIRV} == Language::kSpirv &&
              Language{LOOPGUARD_LANGUAGE_IR} == Language::kIr &&
              Language{LOOPGUARD_LANGUAGE_MSL} == Language::kMsl &&
              Language{LOOPGUARD_LANGUAGE_HLSL} == Language::kHlsl);
static_assert(Consumer{LOOPGUARD_CONSUMER_ANY} == Consumer::kAny &&
              Consumer{LOOPGUARD_CONSUMER_DAWN} == Consumer::kDawn &&
              Consumer{LOOPGUARD_CONSUMER_WGPU} == Consumer::kWgpu);
static_assert(Verdict{LOOPGUARD_VERDICT_UNKNOWN} == Verdict::kUnknown &&
              Verdict{LOOPGUARD_VERDICT_CONDITIONAL} == Verdict::kConditional &&
              Verdict{LOOPGUARD_VERDICT_FINITE} == Verdict::kFinite);
static_assert(Action{LOOPGUARD_ACTION_NONE} == Action::kNone &&
              Action{LOOPGUARD_ACTION_ENTRY_CHECK} == Action::kEntryCheck &&
              Action{LOOPGUARD_ACTION_COUNTER} == Action::kCounter &&
              Action{LOOPGUARD_ACTION_VOLATILE} == Action::kVolatile &&
              Action{LOOPGUARD_ACTION_RESPELLED} == Action::kRespelled &&
              Action{LOOPGUARD_ACTION_CONSUMER_COUNTER} == Action::kConsumerCounter);
static_assert(loopguard::Guard{LOOPGUARD_GUARD_COUNTER} == loopguard::Guard::kCounter &&
              loopguard::Guard{LOOPGUARD_GUARD_VOLATILE} == loopguard::Guard::kVolatile);
static_assert(ResourceKind{LOOPGUARD_RESOURCE_UNIFORM_BUFFER} == ResourceKind::kUniformBuffer &&
              ResourceKind{LOOPGUARD_RESOURCE_READ_ONLY_BUFFER} == ResourceKind::kReadOnlyBuffer &&
              ResourceKind{LOOPGUARD_RESOURCE_STORAGE_BUFFER} == ResourceKind::kStorageBuffer &&
              ResourceKind{LOOPGUARD_RESOURCE_TEXTURE} == ResourceKind::kTexture &&
              ResourceKind{LOOPGUARD_RESOURCE_STORAGE_TEXTURE} == ResourceKind::kStorageTexture &&
              ResourceKind{LOOPGUARD_RESOURCE_SAMPLER} == ResourceKind::kSampler);
static_assert(LOOPGUARD_ADDED_GROUP == loopguard::kAddedGroup &&
              uint32_t{LOOPGUARD_ADDED_IMMEDIATE_DATA} == loopguard::kImmediateData &&
              uint32_t{LOOPGUARD_ADDED_BUFFER_SIZES} == loopguard::kBufferSizes &&
              uint32_t{LOOPGUARD_ADDED_WORKGROUP_COUNT} == loopguard::kWorkgroupCount &&
              uint32_t{LOOPGUARD_ADDED_DRAW_OFFSETS} == loopguard::kDrawOffsets);

// NOLINTBEGIN(readability-identifier-naming): C names.
struct loopguard_options : loopguard::Options {
  std::string name = "shader";
};

struct loopguard_diagnostic : loopguard::Diagnostic {
  std::string text;
};

struct loopguard_loop : loopguard::LoopReport {};

struct loopguard_resource : loopguard::Resource {};

struct loopguard_result {
  loopguard_status status = LOOPGUARD_STATUS_OK;
  std::string output;
  std::vector<loopguard_diagnostic> diagnostics;
  std::vector<loopguard_loop> loops;
  std::vector<loopguard_resource> resources;
};
// NOLINTEND(readability-identifier-naming)

namespace {

using Call = absl::StatusOr<loopguard::Hardened> (*)(const loopguard::Source&,
                                                     const loopguard::Options&);

absl::StatusOr<loopguard::Hardened> AnalyzeOnly(const loopguard::Source& source,
                                                const loopguard::Options& options) {
  loopguard::Hardened result;
  LOOPGUARD_ASSIGN_OR_RETURN(result.loops, loopguard::Analyze(source, options));
  return result;
}

// It is `noexcept` for the reason that EndIfOutOfMemory is.
loopguard_result* Run(Call call, const void* bytes, size_t size,
                      const loopguard_options* options) noexcept {
  const loopguard_options defaults;
  if (options == nullptr) options = &defaults;
  auto hardened = call({options->name, {static_cast<const char*>(bytes), size}}, *options);

  auto* result = new loopguard_result;  // NOLINT(bugprone-unhandled-exception-at-new)
  result->status = loopguard::OutcomeOf(hardened.status());
  if (!hardened.ok()) {
    result->diagnostics.push_back({loopguard::GetDiagnostic(hardened.status()),
                                   std::string(loopguard::MessageOf(hardened.status()))});
    return result;
  }
  result->output = std::move(hardened->output);
  for (loopguard::LoopReport& loop : hardened->loops) result->loops.push_back({std::move(loop)});
  for (const loopguard::Resource& each : hardened->resources) result->resources.push_back({each});
  return result;
}

template <typename T>
const T* ElementOrNull(const std::vector<T>& elements, size_t index) {
  return index < elements.size() ? &elements[index] : nullptr;
}

bool StoreIfKnown(std::optional<uint64_t> value, uint64_t* out) {
  if (value) *out = *value;
  return value.has_value();
}

}  // namespace

const char* loopguard_version() { return LOOPGUARD_VERSION; }

loopguard_options* loopguard_options_create() {
  return EndIfOutOfMemory([] { return new loopguard_options; });
}

void loopguard_options_destroy(loopguard_options* options) { delete options; }

void loopguard_options_set_name(loopguard_options* options, const char* name) {
  EndIfOutOfMemory([&] { options->name = name; });
}

void loopguard_options_set_from(loopguard_options* options, loopguard_language language) {
  options->from = Language{language};
}

void loopguard_options_set_to(loopguard_options* options, loopguard_language language) {
  options->to = Language{language};
}

void loopguard_options_set_consumer(loopguard_options* options, loopguard_consumer consumer) {
  options->passes.analysis.consumer = Consumer{consumer};
}

void loopguard_options_set_guard(loopguard_options* options, loopguard_guard guard) {
  // Saturating keeps a value that is out of range so in the narrower type.
  options->passes.guard = static_cast<loopguard::Guard>(std::min<uint32_t>(guard, UINT8_MAX));
}

void loopguard_options_set_entry_checks(loopguard_options* options, bool enabled) {
  options->passes.entry_checks = enabled;
}

void loopguard_options_set_counter_start(loopguard_options* options, uint64_t trips) {
  options->passes.counter_start = trips;
}

void loopguard_options_set_signed_wrap(loopguard_options* options, bool enabled) {
  options->passes.analysis.signed_wrap = enabled;
}

void loopguard_options_set_open_module(loopguard_options* options, bool enabled) {
  options->passes.analysis.open_module = enabled;
}

void loopguard_options_set_entry_point(loopguard_options* options, const char* name) {
  EndIfOutOfMemory([&] { options->writer.entry_point = name; });
}

void loopguard_options_set_report(loopguard_options* options, bool enabled) {
  options->report = enabled;
}

void loopguard_options_set_keep_source(loopguard_options* options, bool enabled) {
  options->keep_source = enabled;
}

void loopguard_options_add_override(loopguard_options* options, const char* name,
                                    const char* value) {
  EndIfOutOfMemory([&] { options->passes.overrides.push_back({name, value}); });
}

void loopguard_options_add_binding(loopguard_options* options, uint32_t group, uint32_t binding,
                                   uint32_t slot, uint32_t space) {
  EndIfOutOfMemory([&] { options->writer.bindings.push_back({group, binding, slot, space}); });
}

loopguard_result* loopguard_harden(const void* bytes, size_t size,
                                   const loopguard_options* options) {
  return Run(loopguard::Harden, bytes, size, options);
}

loopguard_result* loopguard_analyze(const void* bytes, size_t size,
                                    const loopguard_options* options) {
  return Run(AnalyzeOnly, bytes, size, options);
}

void loopguard_result_destroy(loopguard_result* result) { delete result; }

loopguard_status loopguard_result_status(const loopguard_result* result) { return result->status; }

const void* loopguard_result_output(const loopguard_result* result) {
  return result->output.c_str();
}

size_t loopguard_result_output_size(const loopguard_result* result) {
  return result->output.size();
}

size_t loopguard_result_diagnostic_count(const loopguard_result* result) {
  return result->diagnostics.size();
}

const loopguard_diagnostic* loopguard_result_diagnostic(const loopguard_result* result,
                                                        size_t index) {
  return ElementOrNull(result->diagnostics, index);
}

size_t loopguard_result_loop_count(const loopguard_result* result) { return result->loops.size(); }

const loopguard_loop* loopguard_result_loop(const loopguard_result* result, size_t index) {
  return ElementOrNull(result->loops, index);
}

size_t loopguard_result_resource_count(const loopguard_result* result) {
  return result->resources.size();
}

const loopguard_resource* loopguard_result_resource(const loopguard_result* result, size_t index) {
  return ElementOrNull(result->resources, index);
}

uint32_t loopguard_diagnostic_line(const loopguard_diagnostic* diagnostic) {
  return diagnostic->line;
}

uint32_t loopguard_diagnostic_column(const loopguard_diagnostic* diagnostic) {
  return diagnostic->column;
}

const char* loopguard_diagnostic_file(const loopguard_diagnostic* diagnostic) {
  return diagnostic->file.c_str();
}

const char* loopguard_diagnostic_message(const loopguard_diagnostic* diagnostic) {
  return diagnostic->message.c_str();
}

const char* loopguard_diagnostic_text(const loopguard_diagnostic* diagnostic) {
  return diagnostic->text.c_str();
}

const char* loopguard_loop_function(const loopguard_loop* loop) { return loop->function.c_str(); }

uint32_t loopguard_loop_line(const loopguard_loop* loop) { return loop->line; }

uint32_t loopguard_loop_column(const loopguard_loop* loop) { return loop->column; }

const char* loopguard_loop_file(const loopguard_loop* loop) { return loop->file.c_str(); }

uint32_t loopguard_loop_input_line(const loopguard_loop* loop) { return loop->input_line; }

uint32_t loopguard_loop_depth(const loopguard_loop* loop) { return loop->depth; }

loopguard_action loopguard_loop_action(const loopguard_loop* loop) {
  return static_cast<loopguard_action>(loop->action);
}

const char* loopguard_loop_action_reason(const loopguard_loop* loop) {
  return loop->action_reason.c_str();
}

loopguard_verdict loopguard_loop_verdict(const loopguard_loop* loop) {
  return static_cast<loopguard_verdict>(loop->verdict);
}

loopguard_assumptions loopguard_loop_assumptions(const loopguard_loop* loop) {
  loopguard_assumptions bits = 0;
  if (loop->assumes_signed_wrap) bits |= LOOPGUARD_ASSUMES_SIGNED_WRAP;
  if (loop->assumes_known_call_sites) bits |= LOOPGUARD_ASSUMES_KNOWN_CALL_SITES;
  return bits;
}

const char* loopguard_loop_reason(const loopguard_loop* loop) { return loop->reason.c_str(); }

bool loopguard_loop_trip_count(const loopguard_loop* loop, uint64_t* count) {
  return StoreIfKnown(loop->trip_count, count);
}

bool loopguard_loop_max_trip_count(const loopguard_loop* loop, uint64_t* count) {
  return StoreIfKnown(loop->max_trip_count, count);
}

const char* loopguard_resource_name(const loopguard_resource* resource) {
  return resource->name.c_str();
}

loopguard_resource_kind loopguard_resource_kind_of(const loopguard_resource* resource) {
  return static_cast<loopguard_resource_kind>(resource->kind);
}

uint32_t loopguard_resource_group(const loopguard_resource* resource) {
  return resource->place.group;
}

uint32_t loopguard_resource_binding(const loopguard_resource* resource) {
  return resource->place.binding;
}

uint32_t loopguard_resource_slot(const loopguard_resource* resource) {
  return resource->place.slot;
}

uint32_t loopguard_resource_space(const loopguard_resource* resource) {
  return resource->place.space;
}

uint32_t loopguard_resource_slot_count(const loopguard_resource* resource) {
  return resource->count;
}
