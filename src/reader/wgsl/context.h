#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "loopguard/ir/module.h"
#include "src/reader/wgsl/directives.h"
#include "src/reader/wgsl/emitter.h"
#include "src/reader/wgsl/errors.h"
#include "src/reader/wgsl/limits.h"
#include "src/reader/wgsl/reader.h"
#include "src/reader/wgsl/scope.h"
#include "src/reader/wgsl/syntax.h"
#include "src/reader/wgsl/use_graph.h"
#include "src/support/consumers.h"
#include "src/support/inlining.h"
#include "src/support/line_map.h"
#include "src/wgsl/words.h"

namespace loopguard::wgsl {

// A shader applies its operators to few types, so each overload is resolved about once.
struct OperatorOverload {
  uint64_t key = 0;
  Op op = Op::kNone;
  bool checks_early = false;
  TypeId result;
  std::array<TypeId, 2> parameters;
};
using OperatorCache = std::array<OperatorOverload, 64>;

struct CallSite {
  InstId inst;
  uint32_t offset;
};

// What all parts of the translation from syntax to IR share. Names are resolved, types checked,
// constants folded and instructions made in one walk. A part that fails records an error, and
// returns false or none.
struct Context {
  static constexpr size_t kSmallIntegers = 33;  // Up to the width of a word.

  Context(LineMap& map, const Syntax& parsed, Module& out, const ConsumerInfo& reader_of_output,
          Errors& found)
      : consumer(reader_of_output),
        syntax(parsed),
        module(out),
        types(out.types()),
        errors(found),
        lines(map),
        code(out),
        scope(parsed.symbols.size()),
        uses(parsed.decls.size()) {}

  template <typename... Args>
  bool Fail(uint32_t offset, fmt::format_string<const Args&...> format, const Args&... args) {
    return errors.Fail(offset, format, args...);
  }

  std::string_view Text(Symbol symbol) const { return syntax.symbols[symbol]; }
  std::string_view Text(Name name) const { return Text(name.symbol); }

  // Gives the instructions made from now on this position.
  LOOPGUARD_INLINE void Locate(uint32_t offset) {
    const LineColumn at = lines.At(offset);
    module.SetPosition({at.line, at.column});
  }

  // Asked at each branch and loop.
  bool CheckRoom(uint32_t offset) {
    return module.block_bound() <= kMaxBlocks ||
           Fail(offset, "the shader has more blocks of IR than the limit of {}", kMaxBlocks);
  }

  bool CountLoop(uint32_t offset) {
    return ++loops <= kMaxLoops ||
           Fail(offset, "the shader has more loops than the limit of {}", kMaxLoops);
  }

  // Module::Int for an i32 or a u32. Most are small, and those are interned once.
  ValueId Int32(TypeId type, uint64_t value) {
    if (value >= kSmallIntegers) return module.Int(type, value);
    ValueId& constant = small_integers[(2 * value) + (type == kU32 ? 1 : 0)];
    if (!constant) constant = module.Int(type, value);
    return constant;
  }

  // Types::Pointer, which the last one made to the same pointee usually spares.
  TypeId PointerTo(AddressSpace space, TypeId pointee, Access access) {
    TypeId& latest = pointers[pointee.index % pointers.size()];
    const Type& type = types[latest];
    if (type.element != pointee || type.space != space || type.access != access) {
      latest = types.Pointer(space, pointee, access);
    }
    return latest;
  }

  // Until the next call.
  ValueId* RoomForOperands(size_t count) {
    if (operands.size() < count) operands.resize(2 * count);
    return operands.data();
  }

  // Asked at each declaration.
  bool CheckName(Name name) {
    return !consumer.has_wgpu_wgsl || !FindRayConstant(Text(name)) ||
           Fail(name.offset, "wgpu takes '{}' for its own constant wherever it stands; rename it",
                Text(name));
  }

  bool Require(Extension extension, uint32_t offset) {
    return extensions.Has(extension) ||
           Fail(offset, "this needs 'enable {};'", ExtensionName(extension));
  }

  const ConsumerInfo& consumer;
  const Syntax& syntax;
  Module& module;
  Types& types;
  Errors& errors;
  LineMap& lines;
  Emitter code;
  Scope scope;
  absl::flat_hash_map<std::pair<TypeId, Symbol>, uint32_t> members;  // Indices, by struct and name.
  UseGraph uses;
  absl::InlinedVector<CallSite, 32> calls;  // The reachable calls of declared functions.
  Extensions extensions;
  std::vector<EmptyVector> empty_vectors;

  uint32_t loops = 0;
  bool in_function = false;
  // Set to the right of a constant that settles && or ||. Such code has types but no values.
  bool unevaluated = false;

  OperatorCache operators;
  std::array<TypeId, 64> pointers;
  std::array<ValueId, 2 * kSmallIntegers> small_integers;
  std::vector<ValueId> operands = std::vector<ValueId>(16);
  // What each type holds at any depth, for as many types as have been asked about.
  absl::InlinedVector<uint8_t, 128> contents;
  // Abstract arrays as other types, so that each use of a large one does not convert it anew.
  absl::flat_hash_map<std::pair<ValueId, TypeId>, ValueId> converted_arrays;
};

}  // namespace loopguard::wgsl
