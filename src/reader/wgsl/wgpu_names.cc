#include "src/reader/wgsl/wgpu_names.h"

#include <algorithm>
#include <string>
#include <utility>

#include "src/reader/wgsl/predeclared.h"
#include "src/reader/wgsl/values.h"
#include "src/wgsl/words.h"

namespace loopguard::wgsl {
namespace {

template <typename Value>
struct Named {
  std::string_view name;
  Value value;
};

constexpr Named<TypeId> kWgpuScalars[] = {
    {"i64", kI64}, {"u64", kU64}, {"f64", kF64}, {"i16", kI16}, {"u16", kU16}};

// clang-format off
constexpr std::string_view kWgpuEnumerants[] = {
    "push_constant", "task_payload", "ray_payload", "incoming_ray_payload", "r64uint",
    "vertex_return", "A", "B", "C"};

constexpr std::string_view kWgpuExtensions[] = {
    "draw_index", "wgpu_binding_array", "wgpu_cooperative_matrix", "wgpu_f64", "wgpu_int16",
    "wgpu_mesh_shader", "wgpu_per_vertex", "wgpu_ray_query", "wgpu_ray_query_vertex_return",
    "wgpu_ray_tracing_invocation_reorder", "wgpu_ray_tracing_pipeline"};

constexpr std::string_view kWgpuBuiltinValues[] = {
    "barycentric", "barycentric_no_perspective", "draw_index", "view_index",
    // Mesh shaders.
    "cull_primitive", "line_indices", "mesh_task_size", "point_index", "primitive_count",
    "primitives", "triangle_indices", "vertex_count", "vertices",
    // Ray tracing pipelines.
    "geometry_index", "hit_barycentrics", "hit_kind", "instance_custom_data", "num_ray_invocations",
    "object_ray_direction", "object_ray_origin", "object_to_world", "ray_invocation_id",
    "ray_t_current_max", "ray_t_min", "world_ray_direction", "world_ray_origin", "world_to_object"};
// clang-format on

struct UnknownGenerator {
  std::string_view name;
  TypeKind kind;
  uint8_t fewest;  // Template arguments.
  uint8_t most;
  bool is_array = false;  // Of its first argument. It is memory, unless that is a handle.
};

constexpr UnknownGenerator kUnknownGenerators[] = {
    {"binding_array", TypeKind::kUnknownMemory, 1, 2, true},
    {"acceleration_structure", TypeKind::kUnknownHandle, 0, 1},
    {"ray_query", TypeKind::kUnknownMemory, 0, 1},
    {"hit_object", TypeKind::kUnknownMemory, 0, 0},
    {"coop_mat8x8", TypeKind::kUnknownValue, 2, 2},
    {"coop_mat16x16", TypeKind::kUnknownValue, 2, 2},
};

enum class Gives : uint8_t { kNothing, kTruth, kIntersection, kTriangle, kTemplateType, kLastType };

struct UnknownFunction {
  std::string_view name;
  uint8_t fewest;  // Arguments.
  uint8_t most;
  Op effects = Op::kUnknownWrite;
  Gives gives = Gives::kNothing;
};

constexpr UnknownFunction kUnknownFunctions[] = {
    {"subgroupBarrier", 0, 0, Op::kUnknownConvergent},
    {"textureAtomicAdd", 3, 4},
    {"textureAtomicAnd", 3, 4},
    {"textureAtomicMax", 3, 4},
    {"textureAtomicMin", 3, 4},
    {"textureAtomicOr", 3, 4},
    {"textureAtomicXor", 3, 4},
    {"rayQueryInitialize", 3, 3},
    {"rayQueryProceed", 1, 1, Op::kUnknownWrite, Gives::kTruth},
    {"rayQueryGenerateIntersection", 2, 2},
    {"rayQueryConfirmIntersection", 1, 1},
    {"rayQueryTerminate", 1, 1},
    {"rayQueryGetCandidateIntersection", 1, 1, Op::kUnknownRead, Gives::kIntersection},
    {"rayQueryGetCommittedIntersection", 1, 1, Op::kUnknownRead, Gives::kIntersection},
    {"getCandidateHitVertexPositions", 1, 1, Op::kUnknownRead, Gives::kTriangle},
    {"getCommittedHitVertexPositions", 1, 1, Op::kUnknownRead, Gives::kTriangle},
    {"traceRay", 3, 3},
    {"hitObjectTraceRay", 4, 4},
    {"hitObjectRecordMiss", 2, 2},
    {"hitObjectRecordFromQuery", 2, 2},
    {"hitObjectRecordEmpty", 1, 1},
    {"hitObjectExecuteShader", 2, 2},
    {"hitObjectIsEmpty", 1, 1, Op::kUnknownRead, Gives::kTruth},
    {"hitObjectIsHit", 1, 1, Op::kUnknownRead, Gives::kTruth},
    {"hitObjectIsMiss", 1, 1, Op::kUnknownRead, Gives::kTruth},
    {"hitObjectGetIntersection", 1, 1, Op::kUnknownRead, Gives::kIntersection},
    {"reorderThread", 1, 3, Op::kUnknownConvergent},
    {"coopLoad", 1, 2, Op::kUnknownConvergent, Gives::kTemplateType},
    {"coopLoadT", 1, 2, Op::kUnknownConvergent, Gives::kTemplateType},
    {"coopStore", 2, 3, Op::kUnknownConvergent},
    {"coopStoreT", 2, 3, Op::kUnknownConvergent},
    {"coopMultiplyAdd", 3, 3, Op::kUnknownConvergent, Gives::kLastType},
};

template <typename Row, size_t kSize>
std::optional<uint32_t> FindRow(const Row (&rows)[kSize], std::string_view name) {
  const Row* const row = std::ranges::find(rows, name, &Row::name);
  return row != std::end(rows) ? std::optional<uint32_t>(row - rows) : std::nullopt;
}

TypeId PredeclaredStruct(Types& types, std::string_view word,
                         std::initializer_list<Named<TypeId>> members) {
  Struct made = {.name = std::string(kPredeclaredPrefix).append(word), .members = {}};
  if (const TypeId known = types.FindBuiltinStruct(made.name)) return known;
  for (const auto& [name, type] : members) {
    made.members.push_back({.name = std::string(name), .type = type});
  }
  return types.AddStruct(std::move(made));
}

TypeId RayDesc(Types& types) {
  return PredeclaredStruct(types, "RayDesc",
                           {{"flags", kU32},
                            {"cull_mask", kU32},
                            {"tmin", kF32},
                            {"tmax", kF32},
                            {"origin", VectorOf(kF32, 3)},
                            {"dir", VectorOf(kF32, 3)}});
}

TypeId RayIntersection(Types& types) {
  const TypeId transform = types.Matrix(kF32, 4, 3);
  return PredeclaredStruct(types, "RayIntersection",
                           {{"kind", kU32},
                            {"t", kF32},
                            {"instance_custom_data", kU32},
                            {"instance_index", kU32},
                            {"sbt_record_offset", kU32},
                            {"geometry_index", kU32},
                            {"primitive_index", kU32},
                            {"barycentrics", VectorOf(kF32, 2)},
                            {"front_face", kBool},
                            {"object_to_world", transform},
                            {"world_to_object", transform}});
}

template <typename Row>
bool CheckCount(Context& c, const Row& row, size_t count, uint32_t offset) {
  return (count >= row.fewest && count <= row.most) ||
         c.Fail(offset, "too {} arguments for '{}'", count < row.fewest ? "few" : "many", row.name);
}

bool ReadTemplateArgument(Context& c, Operand& given, UnknownName::Argument& argument) {
  if (given.kind == Operand::Kind::kEnumerant) {
    argument.word = c.Text(given.id);
  } else if (given.kind == Operand::Kind::kValue && IsInteger(given.type)) {
    if (!RequirePhase(c, given, Phase::kConstant, "this size") || !Concretize(c, given)) {
      return false;
    }
    argument.word = std::to_string(c.module.int_value(given.value));
  } else {
    argument.type = AsType(c, given);
  }
  return c.errors.ok();
}

bool EmitUnknown(Context& c, Op effects, const UnknownName& name, TypeId result, Operand& callee,
                 std::span<Operand> arguments) {
  const uint32_t aux = c.types.InternName(name).index;
  return Apply(c, {effects, result, callee.offset, aux}, arguments, callee);
}

}  // namespace

bool LookUpWgpuName(Context& c, Name name, Operand& meaning) {
  const std::string_view text = c.Text(name);
  if (const auto scalar = FindRow(kWgpuScalars, text)) {
    meaning = Operand::OfType(kWgpuScalars[*scalar].value);
  } else if (const auto constant = FindRayConstant(text)) {
    meaning = Operand::Value(kU32, c.module.U32(*constant), Phase::kConstant);
  } else if (const auto generator = FindRow(kUnknownGenerators, text)) {
    meaning = {.kind = Operand::Kind::kUnknownGenerator, .id = *generator};
  } else if (const auto function = FindRow(kUnknownFunctions, text)) {
    meaning = {.kind = Operand::Kind::kUnknownFunction, .id = *function};
  } else if (text == "RayDesc" || text == "RayIntersection") {
    meaning = Operand::OfType(text == "RayDesc" ? RayDesc(c.types) : RayIntersection(c.types));
  } else if (IsWgpuEnumerant(text)) {
    meaning = {.kind = Operand::Kind::kEnumerant, .id = name.symbol};
  } else {
    return false;
  }
  return true;
}

bool IsWgpuEnumerant(std::string_view name) {
  return std::ranges::count(kWgpuEnumerants, name) != 0;
}

bool IsWgpuExtension(std::string_view name) {
  return std::ranges::count(kWgpuExtensions, name) != 0;
}

bool IsWgpuBuiltinValue(std::string_view name) {
  return std::ranges::count(kWgpuBuiltinValues, name) != 0;
}

TypeId MakeUnknownType(Context& c, const Operand& generator, std::span<Operand> arguments) {
  const UnknownGenerator& row = kUnknownGenerators[generator.id];
  if (!CheckCount(c, row, arguments.size(), generator.offset)) return {};
  UnknownName name = {std::string(row.name)};
  for (Operand& argument : arguments) {
    if (!ReadTemplateArgument(c, argument, name.arguments.emplace_back())) return {};
  }
  const TypeId element = row.is_array ? AsType(c, arguments[0]) : TypeId();
  if (!c.errors.ok()) return {};
  const bool holds_handles = IsHandle(c.types[element]);
  if (element && !holds_handles && !CheckPartType(c, element, arguments[0].offset)) return {};
  const TypeId type =
      c.types.Unknown(holds_handles ? TypeKind::kUnknownHandle : row.kind, name, element);
  return CheckTypeSize(c, type, generator.offset) ? type : TypeId();
}

bool UnknownTakesType(const Operand& callee) {
  return kUnknownFunctions[callee.id].gives == Gives::kTemplateType;
}

bool CallUnknown(Context& c, Operand& callee, std::span<Operand> arguments) {
  const UnknownFunction& row = kUnknownFunctions[callee.id];
  if (!CheckCount(c, row, arguments.size(), callee.offset)) return false;
  for (Operand& argument : arguments) {
    if (!Concretize(c, argument)) return false;
  }
  UnknownName name = {std::string(row.name)};
  TypeId result = kVoid;
  switch (row.gives) {
    case Gives::kNothing: break;
    case Gives::kTruth: result = kBool; break;
    case Gives::kIntersection: result = RayIntersection(c.types); break;
    case Gives::kTriangle: result = c.types.Array(VectorOf(kF32, 3), 3); break;
    case Gives::kTemplateType: result = name.arguments.emplace_back().type = callee.type; break;
    case Gives::kLastType: result = arguments.back().type; break;
  }
  if (row.gives >= Gives::kTemplateType && c.types[result].kind != TypeKind::kUnknownValue) {
    return c.Fail(callee.offset, "'{}' needs the type of a cooperative matrix", row.name);
  }
  return EmitUnknown(c, row.effects, name, result, callee, arguments);
}

bool CallUnknownAtomic(Context& c, Op op, Operand& callee, std::span<Operand> arguments) {
  if (op < Op::kAtomicLoad || op > Op::kAtomicExchange) return false;
  if (arguments.size() != (op == Op::kAtomicLoad ? 1U : 2U)) return false;
  const Type pointer = c.types[arguments[0].type];
  const Type atomic = c.types[pointer.element];
  if (pointer.kind != TypeKind::kPointer || atomic.kind != TypeKind::kAtomic) return false;
  if (op != Op::kAtomicLoad && (atomic.element != kF32 || !Convert(c, arguments[1], kF32))) {
    return false;
  }
  const TypeId result = op == Op::kAtomicStore ? kVoid : atomic.element;
  return EmitUnknown(c, UnknownLike(op), {std::string(Spelling(op))}, result, callee, arguments);
}

}  // namespace loopguard::wgsl
