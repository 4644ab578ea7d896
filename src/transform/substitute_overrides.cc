// A loop whose bound or step is an override has to be proven for every value of it. A pipeline
// knows the values, and with them more loops are finite.
#include <fmt/format.h>

#include <charconv>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/charconv.h"
#include "loopguard/ir/walker.h"
#include "loopguard/passes.h"
#include "src/ir/fold/overrides.h"
#include "src/ir/types/floats.h"
#include "src/support/escape.h"

namespace loopguard {
namespace {

bool Consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// These give none for text that is no value of the type. A literal may have the type's own suffix.

ValueId ParseIntegerValue(Module& module, TypeId type, std::string_view text) {
  const Type info = module.types()[type];
  if (text.ends_with(info.is_signed ? 'i' : 'u')) text.remove_suffix(1);
  const bool negative = info.is_signed && Consume(text, "-");
  const int base = Consume(text, "0x") || Consume(text, "0X") ? 16 : 10;
  uint64_t size = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size, base);
  const uint64_t largest = (UINT64_MAX >> (64 - info.bits + info.is_signed)) + negative;
  if (error != std::errc() || end != text.data() + text.size() || size > largest) return {};
  return module.Int(type, negative ? 0 - size : size);
}

ValueId ParseFloatValue(Module& module, TypeId type, std::string_view text) {
  // In a hexadecimal number without an exponent, `f` is a digit.
  const bool may_have_suffix = text.find_first_of("xX") == std::string_view::npos ||
                               text.find_first_of("pP") != std::string_view::npos;
  if (may_have_suffix && text.ends_with(type == kF16 ? 'h' : 'f')) text.remove_suffix(1);
  double value = 0;
  const auto [end, error] = absl::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return {};
  const std::optional<double> rounded = RoundToFloat(type, value);
  return rounded ? module.Float(type, *rounded) : ValueId();
}

ValueId ParseOverrideValue(Module& module, TypeId type, std::string_view text) {
  switch (module.types()[type].kind) {
    case TypeKind::kInt: return ParseIntegerValue(module, type, text);
    case TypeKind::kFloat: return ParseFloatValue(module, type, text);
    default: return text == "true" || text == "false" ? module.Bool(text == "true") : ValueId();
  }
}

std::string IdOf(const Module& module, InstId declaration) {
  const std::optional<uint32_t> id = module.attributes(declaration).id;
  return id ? std::to_string(*id) : "";
}

absl::Status UnknownOverride(const Module& module, std::string_view name) {
  constexpr int kMostListed = 8;
  std::string known;
  int count = 0;
  for (const InstId inst : InstsOf(module, Module::root())) {
    if (module.op(inst) != Op::kOverride || ++count > kMostListed) continue;
    known += count == 1 ? "" : ", ";
    known += module.name(inst).empty() ? IdOf(module, inst) : module.name(inst);
  }
  if (count > kMostListed) known += fmt::format(" and {} more", count - kMostListed);
  return absl::InvalidArgumentError(EscapeForTerminal(fmt::format(
      "no override is called '{}'; the shader has {}", name, count == 0 ? "none" : known)));
}

}  // namespace

absl::Status SubstituteOverrides(Module& module, const PassOptions& options) {
  absl::flat_hash_map<std::string, InstId> declarations;
  // In SPIR-V several constants may have one id, as glslang's for a workgroup's size do.
  absl::flat_hash_map<std::string, std::vector<InstId>> twins;
  for (const InstId inst : InstsOf(module, Module::root())) {
    if (module.op(inst) != Op::kOverride) continue;
    declarations.emplace(module.name(inst), inst);
    declarations.emplace(IdOf(module, inst), inst);
    if (module.attributes(inst).id) twins[IdOf(module, inst)].push_back(inst);
  }
  declarations.erase("");

  std::vector<FixedOverride> values;
  IdMap<InstId, uint8_t> given(module.inst_bound());
  for (const auto& [name, text] : options.overrides) {
    const auto found = declarations.find(name);
    if (found == declarations.end()) return UnknownOverride(module, name);
    const InstId declaration = found->second;
    const TypeId type = module.type_of(declaration);
    const ValueId value = ParseOverrideValue(module, type, text);
    if (!value) {
      return absl::InvalidArgumentError(
          EscapeForTerminal(fmt::format("override '{}' has type {}, which has no value '{}'", name,
                                        module.types().Name(type), text)));
    }
    if (given[declaration]++ != 0) {
      return absl::InvalidArgumentError(
          EscapeForTerminal(fmt::format("override '{}' is given a value twice", name)));
    }
    values.push_back({declaration, value});
    for (const InstId twin : twins[IdOf(module, declaration)]) {
      if (module.type_of(twin) == type && given[twin]++ == 0) values.push_back({twin, value});
    }
  }
  return FixOverrides(module, values, UnsetOverrides::kStay);
}

}  // namespace loopguard
