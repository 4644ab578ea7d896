#include "src/reader/wgsl/predeclared.h"

#include <iterator>

#include "src/reader/wgsl/address_spaces.h"
#include "src/reader/wgsl/limits.h"
#include "src/reader/wgsl/values.h"
#include "src/reader/wgsl/wgpu_names.h"

namespace loopguard::wgsl {
namespace {

using Kind = Operand::Kind;

constexpr Generator Texture(std::string_view name, TextureKind texture, TextureDim dim) {
  return {.name = name, .kind = TypeKind::kTexture, .texture = texture, .dim = dim};
}

constexpr Generator kGenerators[] = {
    {"vec2", TypeKind::kVector, 2},
    {"vec3", TypeKind::kVector, 3},
    {"vec4", TypeKind::kVector, 4},
    {"array", TypeKind::kArray},
    {"atomic", TypeKind::kAtomic},
    {"ptr", TypeKind::kPointer},
    {"buffer", TypeKind::kBuffer},
    {"mat2x2", TypeKind::kMatrix, 2, 2},
    {"mat2x3", TypeKind::kMatrix, 3, 2},
    {"mat2x4", TypeKind::kMatrix, 4, 2},
    {"mat3x2", TypeKind::kMatrix, 2, 3},
    {"mat3x3", TypeKind::kMatrix, 3, 3},
    {"mat3x4", TypeKind::kMatrix, 4, 3},
    {"mat4x2", TypeKind::kMatrix, 2, 4},
    {"mat4x3", TypeKind::kMatrix, 3, 4},
    {"mat4x4", TypeKind::kMatrix, 4, 4},
    {"sampler", TypeKind::kSampler},
    {"sampler_comparison", TypeKind::kComparisonSampler},
    Texture("texture_1d", TextureKind::kSampled, TextureDim::k1d),
    Texture("texture_2d", TextureKind::kSampled, TextureDim::k2d),
    Texture("texture_2d_array", TextureKind::kSampled, TextureDim::k2dArray),
    Texture("texture_3d", TextureKind::kSampled, TextureDim::k3d),
    Texture("texture_cube", TextureKind::kSampled, TextureDim::kCube),
    Texture("texture_cube_array", TextureKind::kSampled, TextureDim::kCubeArray),
    Texture("texture_multisampled_2d", TextureKind::kMultisampled, TextureDim::k2d),
    Texture("texture_depth_2d", TextureKind::kDepth, TextureDim::k2d),
    Texture("texture_depth_2d_array", TextureKind::kDepth, TextureDim::k2dArray),
    Texture("texture_depth_cube", TextureKind::kDepth, TextureDim::kCube),
    Texture("texture_depth_cube_array", TextureKind::kDepth, TextureDim::kCubeArray),
    Texture("texture_depth_multisampled_2d", TextureKind::kDepthMultisampled, TextureDim::k2d),
    Texture("texture_storage_1d", TextureKind::kStorage, TextureDim::k1d),
    Texture("texture_storage_2d", TextureKind::kStorage, TextureDim::k2d),
    Texture("texture_storage_2d_array", TextureKind::kStorage, TextureDim::k2dArray),
    Texture("texture_storage_3d", TextureKind::kStorage, TextureDim::k3d),
    Texture("texture_external", TextureKind::kExternal, TextureDim::k2d),
};

struct NamedScalar {
  std::string_view name;
  char suffix;  // As in `vec2f`.
  TypeId type;
};

constexpr NamedScalar kScalars[] = {
    {"u32", 'u', kU32}, {"f32", 'f', kF32},    {"i32", 'i', kI32},
    {"f16", 'h', kF16}, {"bool", '\0', kBool},
};

const Generator* FindGenerator(std::string_view name) {
  for (const Generator& generator : kGenerators) {
    if (generator.name == name) return &generator;
  }
  return nullptr;
}

// The vector or matrix of `scalar`, if there is one.
TypeId Shape(Types& types, const Generator& generator, TypeId scalar) {
  if (generator.kind == TypeKind::kVector && IsScalar(scalar)) {
    return VectorOf(scalar, generator.rows);
  }
  if (generator.kind == TypeKind::kMatrix && (scalar == kF32 || scalar == kF16 || scalar == kF64)) {
    return types.Matrix(scalar, generator.columns, generator.rows);
  }
  return {};
}

// The type that a generator's name stands for by itself, if any.
TypeId PlainType(Types& types, const Generator& generator) {
  if (generator.kind == TypeKind::kSampler || generator.kind == TypeKind::kComparisonSampler) {
    return types.Intern({.kind = generator.kind});
  }
  if (generator.texture != TextureKind::kDepth && generator.texture != TextureKind::kExternal &&
      generator.texture != TextureKind::kDepthMultisampled) {
    return {};
  }
  return types.Intern({.kind = TypeKind::kTexture,
                       .texture = generator.texture,
                       .dim = generator.dim,
                       .element = kF32});
}

bool IsEnumerant(std::string_view name) {
  if (IsWgpuEnumerant(name)) return false;
  const std::optional<AddressSpace> space = FromSpelling<AddressSpace>(name);
  return (space && space != AddressSpace::kHandle) || FromSpelling<Access>(name) ||
         FromSpelling<TexelFormat>(name);
}

// The size of an array or a buffer: a number, or an override expression.
bool ReadCount(Context& c, Operand& count, Type& type) {
  if (count.kind != Kind::kValue || !IsInteger(count.type)) {
    return c.Fail(count.offset, "expected an integer size, found {}", Describe(c, count));
  }
  if (!RequirePhase(c, count, Phase::kOverride, "a size") || !Concretize(c, count)) return false;
  if (!count.is_constant()) {
    type.sized_by = count.value;
    return true;
  }
  const int64_t value = c.module.int_value(count.value);
  type.count = static_cast<uint32_t>(value);
  return value > 0 || c.Fail(count.offset, "a size must be positive, and this is {}", value);
}

TypeId ArrayType(Context& c, std::span<Operand> arguments) {
  const TypeId element = AsType(c, arguments[0]);
  Type array;
  if (!element || (arguments.size() == 2 && !ReadCount(c, arguments[1], array))) return {};
  return MakeArray(c, element, array.count, array.sized_by, arguments[0].offset);
}

TypeId BufferType(Context& c, Operand& size) {
  Type buffer = {.kind = TypeKind::kBuffer};
  if (!ReadCount(c, size, buffer)) return {};
  const uint32_t unit = c.extensions.Has(Extension::kF16) ? 2 : 4;
  if (buffer.count % unit == 0) return c.types.Intern(buffer);
  c.Fail(size.offset, "a buffer's size must be a multiple of {}", unit);
  return {};
}

TypeId PointerType(Context& c, std::span<Operand> arguments) {
  const std::optional<Memory> memory =
      ReadMemory(c, arguments[0], arguments.size() == 3 ? &arguments[2] : nullptr);
  const TypeId pointee = AsType(c, arguments[1]);
  if (!memory || !pointee || !CheckStorable(c, *memory, pointee, arguments[1].offset)) return {};
  return c.types.Pointer(memory->space, pointee, memory->access);
}

TypeId StorageTextureType(Context& c, const Generator& generator, std::span<Operand> arguments) {
  const auto format = AsEnumerant<TexelFormat>(c, arguments[0], "a texel format");
  // wgpu's mode `atomic` has the name of a type.
  const bool is_atomic = c.consumer.has_wgpu_wgsl && arguments[1].kind == Kind::kGenerator &&
                         GeneratorOf(arguments[1]).kind == TypeKind::kAtomic;
  const auto access =
      is_atomic ? Access::kAtomic : AsEnumerant<Access>(c, arguments[1], "an access mode");
  if (!format || !access) return {};
  return c.types.Intern({.kind = TypeKind::kTexture,
                         .access = *access,
                         .texture = TextureKind::kStorage,
                         .dim = generator.dim,
                         .format = *format,
                         .element = ChannelType(*format)});
}

// A vector, a matrix, an atomic or a sampled texture.
TypeId TypeOfScalars(Context& c, const Generator& generator, const Operand& argument) {
  const TypeId element = AsType(c, argument);
  if (!element) return {};
  const bool is_integer = element == kI32 || element == kU32;
  if (generator.kind == TypeKind::kAtomic && (is_integer || element == VectorOf(kU32, 2))) {
    if (!is_integer && !c.Require(Extension::kAtomicVec2uMinMax, argument.offset)) return {};
    return c.types.Atomic(element);
  }
  if (generator.kind == TypeKind::kAtomic && c.consumer.has_wgpu_wgsl &&
      (element == kI64 || element == kU64 || element == kF32)) {
    return c.types.Atomic(element);
  }
  if (generator.kind == TypeKind::kTexture && (is_integer || element == kF32)) {
    return c.types.Intern({.kind = TypeKind::kTexture,
                           .texture = generator.texture,
                           .dim = generator.dim,
                           .element = element});
  }
  const TypeId type = Shape(c.types, generator, element);
  if (!type) c.Fail(argument.offset, "'{}' cannot hold {}", generator.name, TypeText(c, element));
  return type;
}

TypeId Generate(Context& c, const Operand& name, std::span<Operand> arguments) {
  const Generator& generator = GeneratorOf(name);
  const bool is_storage = generator.texture == TextureKind::kStorage;
  const bool is_pointer = generator.kind == TypeKind::kPointer;
  const size_t fewest = is_pointer || is_storage ? 2 : 1;
  const size_t most = fewest + (is_pointer || generator.kind == TypeKind::kArray ? 1 : 0);
  if (arguments.size() < fewest || arguments.size() > most) {
    c.Fail(name.offset, "too {} template arguments for '{}'",
           arguments.size() < fewest ? "few" : "many", generator.name);
    return {};
  }
  if (is_storage) return StorageTextureType(c, generator, arguments);
  switch (generator.kind) {
    case TypeKind::kArray: return ArrayType(c, arguments);
    case TypeKind::kBuffer: return BufferType(c, arguments[0]);
    case TypeKind::kPointer: return PointerType(c, arguments);
    default: return TypeOfScalars(c, generator, arguments[0]);
  }
}

bool TakesType(const Operand& name) {
  if (name.kind == Kind::kUnknownFunction) return UnknownTakesType(name);
  const Op op = name.kind == Kind::kBuiltin ? static_cast<Op>(name.id) : Op::kNone;
  return op == Op::kBitcast || op == Op::kBufferView || op == Op::kBufferArrayView;
}

}  // namespace

const Generator& GeneratorOf(const Operand& generator) { return kGenerators[generator.id]; }

bool LookUpPredeclared(Context& c, Name name, Operand& meaning) {
  const std::string_view text = c.Text(name);
  for (const NamedScalar& scalar : kScalars) {
    TypeId type = text == scalar.name ? scalar.type : TypeId();
    if (text.back() == scalar.suffix) {
      const Generator* shape = FindGenerator(text.substr(0, text.size() - 1));
      if (shape != nullptr) type = Shape(c.types, *shape, scalar.type);
    }
    if (!type) continue;
    meaning = Operand::OfType(type);
    return scalar.type != kF16 || c.Require(Extension::kF16, name.offset);
  }
  if (const std::optional<Op> op = FindOp(text); op && Has(*op, kBuiltin)) {
    meaning = {.kind = Kind::kBuiltin, .id = static_cast<uint32_t>(*op)};
    const bool is_subgroup = text.starts_with("subgroup") || text.starts_with("quad");
    return !is_subgroup || c.Require(Extension::kSubgroups, name.offset);
  }
  if (const Generator* generator = FindGenerator(text)) {
    const TypeId plain = PlainType(c.types, *generator);
    const auto id = static_cast<uint32_t>(generator - std::begin(kGenerators));
    meaning = plain ? Operand::OfType(plain) : Operand{.kind = Kind::kGenerator, .id = id};
    return true;
  }
  if (c.consumer.has_wgpu_wgsl && LookUpWgpuName(c, name, meaning)) return true;
  meaning = {.kind = Kind::kEnumerant, .id = name.symbol};
  return IsEnumerant(text) || c.Fail(name.offset, "unknown name '{}'", text);
}

bool Instantiate(Context& c, Operand& name, std::span<Operand> arguments) {
  if (name.kind == Kind::kGenerator || name.kind == Kind::kUnknownGenerator) {
    name.type = (name.kind == Kind::kGenerator ? Generate : MakeUnknownType)(c, name, arguments);
    name.kind = Kind::kType;
  } else if (!TakesType(name)) {
    return c.Fail(name.offset, "{} takes no template arguments", Describe(c, name));
  } else if (arguments.size() > 1) {
    return c.Fail(arguments[1].offset, "too many template arguments");
  } else {
    name.type = AsType(c, arguments[0]);
  }
  return static_cast<bool>(name.type);
}

TypeId AsType(Context& c, const Operand& operand) {
  if (operand.kind == Kind::kType) return operand.type;
  if (operand.kind == Kind::kUnknownGenerator) return MakeUnknownType(c, operand, {});
  if (operand.kind == Kind::kGenerator && GeneratorOf(operand).kind == TypeKind::kBuffer) {
    return c.types.Intern({.kind = TypeKind::kBuffer});
  }
  c.Fail(operand.offset, "expected a type, found {}", Describe(c, operand));
  return {};
}

TypeId MakeArray(Context& c, TypeId element, uint32_t count, ValueId sized_by, uint32_t offset) {
  if (!CheckPartType(c, element, offset)) return {};
  if (c.types.layout(element).runtime_sized) {
    c.Fail(offset, "an array's element cannot be runtime-sized");
    return {};
  }
  const TypeId type = c.types.Intern(
      {.kind = TypeKind::kArray, .element = element, .count = count, .sized_by = sized_by});
  return CheckTypeSize(c, type, offset) ? type : TypeId();
}

bool CheckPartType(Context& c, TypeId type, uint32_t offset) {
  const Type& part = c.types[type];
  if (part.sized_by) return c.Fail(offset, "a type sized by an override cannot be part of another");
  return (!IsHandle(part) && part.kind != TypeKind::kPointer && part.kind != TypeKind::kBuffer &&
          part.kind != TypeKind::kUnknownMemory) ||
         c.Fail(offset, "{} cannot be part of another type", TypeText(c, type));
}

bool CheckTypeSize(Context& c, TypeId type, uint32_t offset) {
  const Layout& layout = c.types.layout(type);
  if (layout.depth > kMaxTypeDepth) {
    return c.Fail(offset, "types nest deeper than the limit of {}", kMaxTypeDepth);
  }
  return layout.size != UINT32_MAX || c.Fail(offset, "this type reaches the size limit of 4 GiB");
}

}  // namespace loopguard::wgsl
