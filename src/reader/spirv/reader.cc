#include "src/reader/spirv/reader.h"

#include <memory>
#include <utility>
#include <vector>

#include "src/ir/recursion.h"
#include "src/reader/spirv/state.h"
#include "src/reader/spirv/structure.h"

namespace loopguard {
namespace spirv {
namespace {

void ReadBodies(ReaderState& state) {
  Module& module = state.module;
  for (const FunctionOutline& outline : state.binary.functions()) {
    ++state.owner;
    if (outline.blocks.empty()) continue;
    const FunctionId function = state[state.binary.At(outline.begin)[2]].function;
    const InstId first_inst(module.inst_bound());
    const BlockId first_block(module.block_bound());
    ReadStructure(state, outline, function);
    state.SetLine(0, {});
    if (state.ok()) ScopeValues(state, outline, function, first_inst, first_block);
    if (!state.ok()) return;
  }
}

// Recursion would repeat without a loop, and shaders may not have it.
void RefuseRecursion(ReaderState& state) {
  const Module& module = state.module;
  std::vector<InstId> calls;
  for (const InstId inst : IdRange<InstId>(1, module.inst_bound())) {
    if (module.op(inst) == Op::kCall) calls.push_back(inst);
  }
  if (const InstId call = FindRecursiveCall(module, calls)) {
    state.binary.FailAt(state.binary[module.origin(call)].offset,
                        "this call is recursive, which shaders may not be");
  }
}

// Keeps all the words, so that what no pass changes can be copied.
void KeepWords(ReaderState& state) {
  const Binary& binary = state.binary;
  SpirvContext& context = state.context;
  const WordSpan words = binary.words();
  context.version = words[1];
  context.generator = words[2];
  context.bound = words[3];
  context.schema = words[4];
  context.byte_swapped = binary.byte_swapped();
  for (uint8_t index = 0; index < kSectionCount; ++index) {
    const WordSpan section = binary.section(static_cast<Section>(index));
    context.sections[index].assign(section.begin(), section.end());
  }
  context.code.assign(words.begin() + binary.code_offset(), words.end());
  uint32_t kept = 0;
  const auto keep_until = [&](size_t offset) -> Excerpt& {
    const auto end = static_cast<uint32_t>(offset - binary.code_offset());
    context.excerpts.push_back({.offset = kept, .size = end - kept});
    kept = end;
    return context.excerpts.back();
  };
  for (const FunctionOutline& outline : binary.functions()) {
    if (outline.begin != binary.code_offset() + kept) keep_until(outline.begin);
    Excerpt& excerpt = keep_until(outline.end);
    excerpt.function = state[binary.At(outline.begin)[2]].function;
    excerpt.revision = state.module[excerpt.function].revision;
    excerpt.local_ids = outline.local_ids;
  }
  keep_until(words.size());
}

}  // namespace
}  // namespace spirv

absl::StatusOr<Module> ReadSpirv(const Source& source) {
  spirv::ReaderState state(source);
  state.module.Reserve(state.binary.words().size() / 4);
  for (const auto stage :
       {spirv::ReadAnnotations, spirv::ReadGlobals, spirv::ReadSignatures, spirv::ReadEntryPoints,
        spirv::ReadBodies, spirv::RefuseRecursion, spirv::KeepWords}) {
    if (state.ok()) stage(state);
  }
  if (!state.ok()) return state.binary.status();
  state.module.set_spirv(std::make_shared<SpirvContext>(std::move(state.context)));
  return std::move(state.module);
}

}  // namespace loopguard
