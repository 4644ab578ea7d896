#include "src/reader/wgsl/attribute_reader.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <span>
#include <string_view>

#include "src/reader/wgsl/directives.h"
#include "src/reader/wgsl/values.h"
#include "src/reader/wgsl/wgpu_names.h"

namespace loopguard::wgsl {
namespace {

constexpr uint32_t On(Site site) { return 1U << static_cast<uint32_t>(site); }
constexpr uint32_t kOnInterface = On(Site::kMember) | On(Site::kStageInterface);

// Reads the arguments of one attribute, whose number has been checked.
class AttributeReader {
 public:
  AttributeReader(Context& c, Evaluator& evaluator, const Attribute& attribute,
                  AttributeValues& out)
      : c_(c), evaluator_(evaluator), attribute_(attribute), out_(out) {}

  bool Group() { return Integer(out_.interface.group, UINT32_MAX); }
  bool BindingNumber() { return Integer(out_.interface.binding, UINT32_MAX); }
  bool Location() { return Integer(out_.interface.location, UINT32_MAX); }
  bool OverrideId() { return Integer(out_.interface.id, UINT16_MAX); }
  bool Size() { return Integer(out_.size, UINT32_MAX); }
  bool Invariant() { return out_.interface.invariant = true; }
  bool MustUse() { return out_.must_use = true; }

  bool Align() {
    return Integer(out_.align, UINT32_MAX) &&
           (std::has_single_bit(*out_.align) || Fail("must be a power of two"));
  }

  bool BlendSource() {
    return c_.Require(Extension::kDualSourceBlending, offset()) &&
           Integer(out_.interface.blend_src, 1);
  }

  bool ShaderStage() {
    if (out_.stage != Stage::kNone) return Fail("follows another stage");
    out_.stage = FromSpelling<Stage>(c_.Text(attribute_.name)).value_or(Stage::kOther);
    return out_.stage != Stage::kOther || KeepOnFunction();
  }

  // Its argument, if it has one, is a word or the name of a variable.
  bool KeepOnFunction() {
    UnknownName& kept = out_.unknown.emplace_back();
    kept.word = c_.Text(attribute_.name);
    for (const Node& node : c_.syntax.Nodes(attribute_.arguments)) {
      if (node.kind != NodeKind::kName) return Fail("takes a name");
      kept.arguments.push_back({.word = std::string(c_.Text(node.payload))});
    }
    return true;
  }

  bool Keep() { return KeepText(c_.Text(attribute_.name)); }

  bool Interpolate() {
    return Word(0, "interpolation", out_.interface.interpolation) &&
           (out_.interface.interpolation != Interpolation::kPerVertex ||
            c_.consumer.has_wgpu_wgsl || Fail("has no 'per_vertex' in WGSL")) &&
           Word(1, "sampling", out_.interface.sampling);
  }

  bool Builtin() {
    const std::string_view word = c_.Text(c_.syntax.Nodes(attribute_.arguments)[0].payload);
    if (c_.consumer.has_wgpu_wgsl && attribute_.count == 1 && IsWgpuBuiltinValue(word)) {
      return KeepText(fmt::format("builtin({})", word));
    }
    BuiltinValue& builtin = out_.interface.builtin;
    if (!Word(0, "builtin value", builtin)) return false;
    if (builtin == BuiltinValue::kFragDepth) {
      return Word(1, "depth mode", out_.interface.depth_mode) &&
             (out_.interface.depth_mode != DepthMode::kAny || Fail("takes 'less' or 'greater'"));
    }
    if (attribute_.count > 1) return Fail("takes a second argument only for frag_depth");
    switch (builtin) {
      case BuiltinValue::kClipDistances: return c_.Require(Extension::kClipDistances, offset());
      case BuiltinValue::kPrimitiveIndex: return c_.Require(Extension::kPrimitiveIndex, offset());
      case BuiltinValue::kNumSubgroups:
      case BuiltinValue::kSubgroupId:
      case BuiltinValue::kSubgroupInvocationId:
      case BuiltinValue::kSubgroupSize: return c_.Require(Extension::kSubgroups, offset());
      default: return true;
    }
  }

  bool WorkgroupSize() { return Sizes(out_.workgroup_size); }

  bool SubgroupSize() {
    ValueId& size = out_.subgroup_size;
    return c_.Require(Extension::kSubgroupSizeControl, offset()) && Sizes({&size, 1}) &&
           (!c_.module.IsConstant(size) || std::has_single_bit(c_.module.bits(size)) ||
            Fail("must be a power of two"));
  }

 private:
  uint32_t offset() const { return attribute_.name.offset; }

  bool Fail(std::string_view problem) {
    return c_.Fail(offset(), "'@{}' {}", c_.Text(attribute_.name), problem);
  }

  bool KeepText(std::string_view text) {
    std::string& kept = out_.interface.unknown;
    kept += fmt::format("{}@{}", kept.empty() ? "" : " ", text);
    return true;
  }

  bool Integer(std::optional<uint32_t>& out, int64_t largest) {
    Operand* argument = evaluator_.One(attribute_.arguments);
    if (argument == nullptr || !RequirePhase(c_, *argument, Phase::kConstant, "this argument")) {
      return false;
    }
    if (!IsInteger(argument->type)) return Fail("takes an integer");
    if (!Concretize(c_, *argument)) return false;
    const int64_t value = c_.module.int_value(argument->value);
    out = static_cast<uint32_t>(value);
    return (value >= 0 && value <= largest) ||
           c_.Fail(argument->offset, "this argument must be from 0 to {}", largest);
  }

  // Positive integers of one type, known by the time of the pipeline. Those left out are 1.
  bool Sizes(std::span<ValueId> out) {
    const std::span<Operand> sizes = evaluator_.All(attribute_.arguments);
    if (sizes.empty()) return false;
    TypeId type = kAbstractInt;
    for (const Operand& size : sizes) type = CommonType(c_.types, type, size.type);
    const bool is_mixed = !type && c_.consumer.has_wgpu_wgsl;
    if (is_mixed) type = kI32;
    if (!IsInteger(type)) return Fail("takes integers of one type");
    if (type == kAbstractInt) type = kI32;
    std::fill(out.begin(), out.end(), c_.module.Int(type, 1));
    for (size_t at = 0; at < sizes.size(); ++at) {
      Operand& size = sizes[at];
      const TypeId own = is_mixed && size.type == kU32 ? kU32 : type;
      if (!RequirePhase(c_, size, Phase::kOverride, "a size") || !Convert(c_, size, own)) {
        return false;
      }
      if (size.is_constant() && c_.module.int_value(size.value) < 1) {
        return c_.Fail(size.offset, "a size must be positive");
      }
      out[at] = size.value;
    }
    return true;
  }

  // Leaves `out` alone if there is no such argument.
  template <typename Enum>
  bool Word(uint32_t index, std::string_view what, Enum& out) {
    if (index >= attribute_.count) return true;
    const Node& word = c_.syntax.Nodes(attribute_.arguments)[index];
    const std::optional<Enum> value = FromSpelling<Enum>(c_.Text(word.payload));
    if (!value) return c_.Fail(word.offset, "unknown {} '{}'", what, c_.Text(word.payload));
    out = *value;
    return true;
  }

  Context& c_;
  Evaluator& evaluator_;
  const Attribute& attribute_;
  AttributeValues& out_;
};

struct AttributeRule {
  std::string_view name;
  uint32_t sites;
  uint32_t most_arguments;  // One that takes any needs at least one.
  bool (AttributeReader::*read)();
  bool is_wgpu_only = false;
};

constexpr AttributeRule kAttributeRules[] = {
    {"group", On(Site::kResource), 1, &AttributeReader::Group},
    {"binding", On(Site::kResource), 1, &AttributeReader::BindingNumber},
    {"builtin", kOnInterface, 2, &AttributeReader::Builtin},
    {"location", kOnInterface, 1, &AttributeReader::Location},
    {"interpolate", kOnInterface, 2, &AttributeReader::Interpolate},
    {"invariant", kOnInterface, 0, &AttributeReader::Invariant},
    {"compute", On(Site::kFunction), 0, &AttributeReader::ShaderStage},
    {"fragment", On(Site::kFunction), 0, &AttributeReader::ShaderStage},
    {"vertex", On(Site::kFunction), 0, &AttributeReader::ShaderStage},
    {"workgroup_size", On(Site::kFunction), 3, &AttributeReader::WorkgroupSize},
    {"subgroup_size", On(Site::kFunction), 1, &AttributeReader::SubgroupSize},
    {"must_use", On(Site::kFunction), 0, &AttributeReader::MustUse},
    {"id", On(Site::kOverride), 1, &AttributeReader::OverrideId},
    {"align", On(Site::kMember), 1, &AttributeReader::Align},
    {"size", On(Site::kMember), 1, &AttributeReader::Size},
    {"blend_src", On(Site::kMember), 1, &AttributeReader::BlendSource},
    // It may be repeated, so ReadFilters takes all of a list's together.
    {"diagnostic", On(Site::kFunction) | On(Site::kStatement), 2, nullptr},
    {"coherent", On(Site::kResource), 0, &AttributeReader::Keep, true},
    {"volatile", On(Site::kResource), 0, &AttributeReader::Keep, true},
    {"per_primitive", kOnInterface, 0, &AttributeReader::Keep, true},
    {"early_depth_test", On(Site::kFunction), 1, &AttributeReader::KeepOnFunction, true},
    {"payload", On(Site::kFunction), 1, &AttributeReader::KeepOnFunction, true},
    {"incoming_payload", On(Site::kFunction), 1, &AttributeReader::KeepOnFunction, true},
    {"task", On(Site::kFunction), 0, &AttributeReader::ShaderStage, true},
    {"mesh", On(Site::kFunction), 1, &AttributeReader::ShaderStage, true},
    {"ray_generation", On(Site::kFunction), 0, &AttributeReader::ShaderStage, true},
    {"any_hit", On(Site::kFunction), 0, &AttributeReader::ShaderStage, true},
    {"closest_hit", On(Site::kFunction), 0, &AttributeReader::ShaderStage, true},
    {"miss", On(Site::kFunction), 0, &AttributeReader::ShaderStage, true},
};
static_assert(std::size(kAttributeRules) <= 32);  // Each has a bit in a word.

}  // namespace

bool ReadAttributeList(Context& c, Evaluator& evaluator, Range attributes, Site site,
                       AttributeValues& values) {
  uint32_t seen = 0;
  bool has_filters = false;
  for (const Attribute& attribute : c.syntax.Attributes(attributes)) {
    const std::string_view name = c.Text(attribute.name);
    const uint32_t offset = attribute.name.offset;
    const auto* rule = std::find_if(std::begin(kAttributeRules), std::end(kAttributeRules),
                                    [name](const AttributeRule& r) { return r.name == name; });
    if (rule == std::end(kAttributeRules) || (rule->is_wgpu_only && !c.consumer.has_wgpu_wgsl)) {
      return c.Fail(offset, "unknown attribute '@{}'", name);
    }
    if ((rule->sites & On(site)) == 0) return c.Fail(offset, "'@{}' is not allowed here", name);
    if (rule->read == nullptr) {
      has_filters = true;
      continue;
    }
    const uint32_t bit = 1U << (rule - std::begin(kAttributeRules));
    if ((seen & bit) != 0) return c.Fail(offset, "'@{}' appears twice", name);
    seen |= bit;
    if (attribute.count > rule->most_arguments) {
      return c.Fail(offset, "too many arguments for '@{}'", name);
    }
    if (attribute.count == 0 && rule->most_arguments != 0) {
      return c.Fail(offset, "'@{}' needs an argument", name);
    }
    if (!(AttributeReader(c, evaluator, attribute, values).*rule->read)()) return false;
  }
  return !has_filters || ReadFilters(c, attributes, /*may_repeat=*/false, values.filters);
}

}  // namespace loopguard::wgsl
