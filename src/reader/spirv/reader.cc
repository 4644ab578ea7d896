#include "src/reader/spirv/reader.h"

#include <memory>
#include <utility>

#include "src/ir/core/recursion.h"
#include "src/reader/spirv/state.h"
#include "src/reader/spirv/structure.h"

namespace loopguard {
namespace spirv {
namespace {

void ReadBodies(ReaderState& state) {
  Module& module = state.module;
  for (const FunctionOutline& outline : state.binary.functions()) {
    ++state.owner;
    if (outline.block_count == 0) continue;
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
  if (state.calls.empty()) return;
  if (const InstId call = FindRecursiveCall(state.module, state.calls)) {
    state.binary.FailAt(state.binary[state.module.origin(call)].offset,
                        "this call is recursive, which shaders may not be");
  }
}

// Keeps all the words, so that what no pass changes can be copied.
void KeepWords(ReaderState& state) {
  SpirvContext& context = state.context;
  state.binary.MoveInto(context);
  for (Excerpt& excerpt : context.excerpts) {
    const Instruction first(&context.input[excerpt.offset]);
    if (first.opcode() != SpvOpFunction) continue;
    excerpt.function = state[first[2]].function;
    excerpt.revision = state.module[excerpt.function].revision;
  }
}

}  // namespace
}  // namespace spirv

absl::StatusOr<Module> ReadSpirv(const Source& source) {
  spirv::ReaderState state(source);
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
