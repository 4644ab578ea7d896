// What a module of the SPIR-V dialect holds besides its IR. The reader makes it from a binary, and
// the lowering from a WGSL module.
//
// The IR refers to it by SPIR-V id. `Module::origin` is the id of a constant or of a value of the
// root block, and the id whose decorations an instruction of a function takes.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "loopguard/ir/module.h"
#include "src/spirv/words.h"

namespace loopguard {
namespace spirv {

// The origin of a `bitcast` that stands for no instruction: SPIR-V's opcodes choose a signedness
// where the IR's types do.
inline constexpr uint32_t kImpliedCast = UINT32_MAX;

// The parts of a binary that come before its functions, in order.
enum Section : uint8_t {
  kCapabilities,
  kExtensions,
  kImports,
  kMemoryModel,
  kEntryPoints,
  kExecutionModes,
  kSources,
  kNames,
  kProcesses,
  kAnnotations,
  kGlobals,  // Types, constants and variables.
  kSectionCount,
};

// The offset in words of each section, and then of the functions.
using SectionStarts = std::array<uint32_t, kSectionCount + 1>;

// A stretch of SpirvContext::input.
struct Excerpt {
  uint32_t offset = 0;
  uint32_t size = 0;
  FunctionId function = {};  // None for what the IR lacks, such as an imported function.
  uint32_t revision = 0;     // The words are good while the function has this revision.
  Words local_ids = {};      // The ids that the function's parameters and blocks define.
};

// The OpString that names the source file of the instructions from `first` on, or 0.
struct FileRun {
  InstId first;
  uint32_t file = 0;
};

// A specialisation constant, and a use of its override in the root block that stands for all the
// declarations that use it. Once a pass has put a constant there, they must see that constant too.
struct OverrideUse {
  uint32_t id = 0;
  InstId use;
};

}  // namespace spirv

struct SpirvContext {
  uint32_t NewId() { return bound++; }
  // The start of a section, which is still in `input`.
  spirv::WordSpan Packed(size_t section) const {
    return spirv::WordSpan(input).first(input_starts[section + 1]).subspan(input_starts[section]);
  }
  // Moves those words to `sections`, where they can be changed.
  void Unpack() {
    for (size_t at = 0; at < spirv::kSectionCount; ++at) {
      sections[at].insert(sections[at].begin(), Packed(at).begin(), Packed(at).end());
    }
    input_starts = {};
  }

  uint32_t version = spirv::Version(1, 3);
  uint32_t generator = 0;
  uint32_t bound = 1;
  uint32_t schema = 0;
  bool byte_swapped = false;
  // Those of a binary stay in `input` until the writer has something to change.
  std::array<spirv::Words, spirv::kSectionCount> sections;

  // The id of each type that is declared.
  IdMap<TypeId, uint32_t> type_ids;
  // By origin, the type of each pointer for which `type_ids` is wrong: the IR has one pointer type
  // where SPIR-V may have several.
  absl::flat_hash_map<uint32_t, uint32_t> pointer_types;
  // By the origin of a control instruction, its selection or loop control unless that is None.
  absl::flat_hash_map<uint32_t, spirv::Words> controls;
  std::vector<spirv::FileRun> files;
  std::vector<spirv::OverrideUse> overrides;
  // Set for a function that is not to be written. No other function calls it.
  IdMap<FunctionId, uint8_t> omitted;

  // The binary that was read, if any, in the host's byte order.
  spirv::Words input;
  spirv::SectionStarts input_starts = {};
  // All that follows its sections. A function without an excerpt is written from its IR.
  std::vector<spirv::Excerpt> excerpts;
};

}  // namespace loopguard
