#include "src/writer/spirv/writer.h"

#include <memory>

#include "src/spirv/context.h"
#include "src/support/status_macros.h"
#include "src/transform/open_ends.h"
#include "src/writer/spirv/fixed_overrides.h"
#include "src/writer/spirv/function_writer.h"
#include "src/writer/spirv/universal_limits.h"

namespace loopguard {
namespace spirv {
namespace {

bool IsCurrent(const Module& module, const Excerpt& excerpt) {
  return !excerpt.function || module[excerpt.function].revision == excerpt.revision;
}

bool IsUnchanged(const Module& module) {
  if (HasFixedOverrides(module)) return false;
  uint32_t copied = 0;
  for (const Excerpt& excerpt : module.spirv()->excerpts) {
    if (!IsCurrent(module, excerpt) || module.spirv()->omitted.Get(excerpt.function)) return false;
    if (excerpt.function) ++copied;
  }
  return copied == module.functions().size() && !module.spirv()->input.empty();
}

absl::StatusOr<Words> WriteFunctions(const Module& module, SpirvContext& context) {
  FreezeOverrides(module, context);
  WriterState state(module, context);
  IdMap<FunctionId, uint8_t> done = context.omitted;
  Words code;
  for (const Excerpt& excerpt : context.excerpts) {
    const WordSpan words = WordSpan(context.input).subspan(excerpt.offset, excerpt.size);
    if (context.omitted.Get(excerpt.function)) {
      state.ids.Release(excerpt);
    } else if (IsCurrent(module, excerpt)) {
      code.insert(code.end(), words.begin(), words.end());
    } else {
      state.ids.Release(excerpt);
      LOOPGUARD_RETURN_IF_ERROR(WriteFunction(state, excerpt.function, words, code));
    }
    done.Set(excerpt.function, 1);
  }
  for (const FunctionId function : module.functions()) {
    if (!done.Get(function)) LOOPGUARD_RETURN_IF_ERROR(WriteFunction(state, function, {}, code));
  }
  LOOPGUARD_RETURN_IF_ERROR(state.ids.MoveAnnotations());
  return code;
}

Words Assemble(const SpirvContext& context, const Words& code) {
  Words out = {SpvMagicNumber, context.version, context.generator, context.bound, context.schema};
  size_t size = out.size() + code.size();
  for (const Words& section : context.sections) size += section.size();
  out.reserve(size);
  for (const Words& section : context.sections) {
    out.insert(out.end(), section.begin(), section.end());
  }
  out.insert(out.end(), code.begin(), code.end());
  return out;
}

// A copy of `module` in which the functions to be written again have their open ends spelled out,
// or null if they have none.
std::unique_ptr<Module> WithoutOpenEnds(const Module& module) {
  IdMap<FunctionId, uint8_t> current;
  for (const Excerpt& excerpt : module.spirv()->excerpts) {
    current.Set(excerpt.function, IsCurrent(module, excerpt) ? 1 : 0);
  }
  std::unique_ptr<Module> copy;
  for (const FunctionId function : module.functions()) {
    if (current.Get(function) != 0 || !HasOpenEnd(module, module[function].body)) continue;
    if (!copy) copy = std::make_unique<Module>(module);
    SpellOutOpenEnds(*copy, module[function].body);
  }
  return copy;
}

absl::StatusOr<Words> WithinLimits(const Module& module, Words binary) {
  LOOPGUARD_RETURN_IF_ERROR(CheckUniversalLimits(module, binary));
  return binary;
}

absl::StatusOr<Words> WriteInHostOrder(const Module& input) {
  if (IsUnchanged(input)) return WithinLimits(input, input.spirv()->input);
  const std::unique_ptr<Module> copy = WithoutOpenEnds(input);
  const Module& module = copy ? *copy : input;
  SpirvContext context = *module.spirv();
  context.Unpack();
  LOOPGUARD_ASSIGN_OR_RETURN(const Words code, WriteFunctions(module, context));
  return WithinLimits(module, Assemble(context, code));
}

}  // namespace
}  // namespace spirv

absl::StatusOr<std::vector<uint32_t>> WriteSpirv(const Module& module) {
  if (module.spirv() == nullptr) {
    return absl::UnimplementedError(
        "this IR cannot be written as SPIR-V: IR text leaves out a binary's declarations");
  }
  LOOPGUARD_ASSIGN_OR_RETURN(spirv::Words words, spirv::WriteInHostOrder(module));
  if (module.spirv()->byte_swapped) {
    for (uint32_t& word : words) word = spirv::SwapBytes(word);
  }
  return words;
}

}  // namespace loopguard
