#include "src/writer/cross/distances.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace loopguard::cross {
namespace {

namespace sc = SPIRV_CROSS_NAMESPACE;

[[noreturn]] void Fail(const char* fault) {
  throw sc::CompilerError(std::string("the number of clip or cull distances ") + fault);
}

bool IsDistance(const sc::Meta::Decoration& decoration) {
  return decoration.builtin && (decoration.builtin_type == spv::BuiltInClipDistance ||
                                decoration.builtin_type == spv::BuiltInCullDistance);
}

// The ids of the lengths that are not literals.
std::vector<uint32_t> OpenCounts(sc::ParsedIR& ir) {
  std::vector<uint32_t> counts;
  const auto note = [&](uint32_t id) {
    const auto& type = ir.ids[id].get<sc::SPIRType>();
    if (!type.array.empty() && !type.array_size_literal[0]) counts.push_back(type.array[0]);
  };
  for (const auto& [id, meta] : ir.meta) {
    sc::Variant& target = ir.ids[id];
    if (target.get_type() == sc::TypeVariable && IsDistance(meta.decoration))
      note(target.get<sc::SPIRVariable>().basetype);
    if (target.get_type() != sc::TypeType) continue;
    const auto& members = target.get<sc::SPIRType>().member_types;
    for (size_t at = 0; at < meta.members.size() && at < members.size(); ++at) {
      if (IsDistance(meta.members[at])) note(members[at]);
    }
  }
  std::ranges::sort(counts);  // So that the first error is always the same.
  return counts;
}

// Gives the value of `count`, and keeps the constants in its expression from being specialised.
uint32_t Freeze(sc::ParsedIR& ir, uint32_t count, const Evaluate& evaluate) {
  // SPIRV-Cross evaluates an operand again for each use, and divides unchecked.
  constexpr size_t kMostTerms = 256;
  std::vector<uint32_t> terms = {count};
  std::vector<uint32_t> divisors;
  for (size_t at = 0; at < terms.size(); ++at) {
    sc::Variant& term = ir.ids[terms[at]];
    if (term.get_type() == sc::TypeConstant) {
      term.get<sc::SPIRConstant>().specialization = false;
      continue;
    }
    const auto& op = term.get<sc::SPIRConstantOp>();
    const bool has_literals =
        op.opcode >= spv::OpVectorShuffle && op.opcode <= spv::OpCompositeInsert;
    if (has_literals || terms.size() > kMostTerms) Fail("is too intricate");
    terms.insert(terms.end(), op.arguments.begin(), op.arguments.end());
    if (op.opcode >= spv::OpUDiv && op.opcode <= spv::OpSMod) divisors.push_back(terms.back());
  }
  for (auto divisor = divisors.rbegin(); divisor != divisors.rend(); ++divisor) {
    if (static_cast<int32_t>(evaluate(*divisor)) < 1) Fail("divides by less than 1");
  }
  const uint32_t value = evaluate(count);
  if (value < 1 || value > 8) Fail("is not from 1 to 8");  // In both Metal and Direct3D.
  return value;
}

}  // namespace

void FixDistanceCounts(sc::ParsedIR& ir, const Evaluate& evaluate) {
  absl::flat_hash_map<uint32_t, uint32_t> counts;
  for (const uint32_t id : OpenCounts(ir)) counts[id] = Freeze(ir, id, evaluate);
  // A pointer's type has its own copy of the lengths.
  ir.for_each_typed_id<sc::SPIRType>([&](uint32_t /*id*/, sc::SPIRType& type) {
    for (size_t at = 0; at < type.array.size(); ++at) {
      if (type.array_size_literal[at] || !counts.contains(type.array[at])) continue;
      type.array[at] = counts[type.array[at]];
      type.array_size_literal[at] = true;
    }
  });
}

}  // namespace loopguard::cross
