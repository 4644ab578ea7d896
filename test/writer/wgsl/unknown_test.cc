// Unknown types and operations in each writer. No fixture can say this, since none reads back.
#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "loopguard/formats.h"
#include "loopguard/ir/builder.h"
#include "loopguard/ir/validator.h"
#include "test/harness/paths.h"

namespace loopguard {
namespace {

constexpr std::string_view kUnknowns = R"(S = struct {
  n:u32
}
Query = unknown memory ray_query
Buffers = unknown memory binding_array<S, 4> of S
Image = unknown handle texture_storage_2d<r32uint, atomic>
Images = unknown handle binding_array<Image> of Image
Tile = unknown value tile<f32, 8>
$B1: {
  %buffers:ptr<storage, Buffers, read> = var undef @binding_point(0, 0)
  %images:ptr<handle, Images, read> = var undef @binding_point(0, 1)
}
%f = func(%i:u32 [@color(0)], %at:vec3<f32> [@barycentric_coord]):bool {
  $B2: {
    %ray_query:ptr<function, Query, read_write> = var undef
    %t:ptr<function, Tile, read_write> = var undef
    %1:Tile = unknown.pure fill<Tile, row_major> 1.0f
    store %t, %1
    %2:ptr<storage, u32, read> = access %buffers, %i, 0u
    %index:u32 = load %2
    %4:ptr<handle, Image, read> = access %images, %index
    %5:Image = load %4
    unknown.write textureAtomicAdd %5, vec2<u32>(0u), 1u
    unknown.write textureAtomicMax %5, vec2<u32>(0u), 2u
    %6:u32 = unknown dropped
    %7:bool = unknown.write rayQueryProceed %ray_query
    ret %7
  }
}
)";

// The output, or the error's message.
std::string Convert(std::string_view text, Language language) {
  absl::StatusOr<Module> module = ReadModule({"a.ir", text}, Language::kIr);
  const absl::Status status = module.ok() ? Validate(*module) : module.status();
  const absl::StatusOr<std::string> output =
      status.ok() ? WriteModule(*std::move(module), language) : status;
  return output.ok() ? *output : std::string(output.status().message());
}

TEST(Unknown, IsWrittenAsItIsSpelled) {
  const std::string wgsl = Convert(kUnknowns, Language::kWgsl);
  for (const std::string_view line :
       {"var<storage, read> buffers: binding_array<S, 4>;",
        "var images: binding_array<texture_storage_2d<r32uint, atomic>>;",
        "fn f(@color(0) i: u32, @builtin(barycentric_coord) at: vec3f)",
        "var ray_query: ray_query;", "var t = tile<f32, 8>();",
        "t = fill<tile<f32, 8>, row_major>(1.0f);", "let index = buffers[i].n;",
        "textureAtomicAdd(images[index], vec2u(0u), 1u);",
        "textureAtomicMax(images[index], vec2u(0u), 2u);", "_ = dropped();",
        "return rayQueryProceed(&ray_query);"}) {
    EXPECT_NE(wgsl.find(line), std::string::npos) << line << "\n" << wgsl;
  }
  EXPECT_EQ(Convert(Convert(kUnknowns, Language::kIr), Language::kWgsl), wgsl);
}

TEST(Unknown, IsRefusedByNameWhereItHasNoSpelling) {
  const auto refusal = [](const std::string& name, Language language) {
    return Convert(test::ReadSourceFile("test/reader/text/tint/" + name + ".ir"), language);
  };
  EXPECT_EQ(refusal("print", Language::kSpirv),
            "the unknown operation 'print' cannot be written as SPIR-V");
  EXPECT_EQ(refusal("binding_array", Language::kSpirv),
            "the unknown type 'binding_array' cannot be written as SPIR-V");
  EXPECT_EQ(refusal("framebuffer_fetch", Language::kSpirv),
            "the attribute '@color(0)' cannot be written as SPIR-V");
  EXPECT_EQ(refusal("pixel_local", Language::kSpirv),
            "an unknown address space cannot be written as SPIR-V");
  EXPECT_EQ(refusal("pixel_local", Language::kWgsl),
            "WGSL cannot express an unknown address space");
  EXPECT_EQ(refusal("immediate_at_an_offset", Language::kWgsl),
            "WGSL cannot express a struct that starts with a gap");
}

TEST(Unknown, StandsForABuiltinOnlyWithoutAnOverload) {
  Module module;
  Builder b(module);
  b.StartFunction("f", kVoid);
  const ValueId n = b.Param("n", kU32);
  const ValueId texels = b.Param("t", module.types().Unknown(TypeKind::kUnknownHandle, {"texels"}));
  EXPECT_EQ(module.op(b.Builtin({"min"}, kU32, {n, n})), Op::kMin);
  EXPECT_EQ(module.op(b.Builtin({"min"}, kU32, {n, n, n})), Op::kUnknownPure);
  EXPECT_EQ(module.op(b.Builtin({"textureLoad"}, kU32, {texels, n})), Op::kUnknownRead);
  EXPECT_EQ(module.op(b.Builtin({"textureStore"}, kVoid, {texels, n, n})), Op::kUnknownWrite);
  EXPECT_EQ(module.op(b.Builtin({"frob"}, kVoid)), Op::kUnknown);
  b.Return();
  EXPECT_EQ(Validate(module), absl::OkStatus());
  EXPECT_FALSE(Validate(module, {.foreign_ops = false}).ok());
}

}  // namespace
}  // namespace loopguard
