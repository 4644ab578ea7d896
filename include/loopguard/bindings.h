// Where MSL and HLSL put a shader's resources. docs/back-ends.md gives the rules.

#pragma once

#include <cstdint>
#include <string>

namespace loopguard {

enum class ResourceKind : uint32_t {  //  MSL      HLSL
  kUniformBuffer = 0,                 //  buffer   b
  kReadOnlyBuffer = 1,                //  buffer   t
  kStorageBuffer = 2,                 //  buffer   u
  kTexture = 3,                       //  texture  t
  kStorageTexture = 4,                //  texture  u
  kSampler = 5,                       //  sampler  s
};

// The group of the uniform buffers that have no binding in the shader, and their bindings in it.
inline constexpr uint32_t kAddedGroup = UINT32_MAX;
enum AddedBinding : uint32_t {
  kImmediateData = 0,  // `var<immediate>`, or SPIR-V's push constants.
  kBufferSizes = 1,    // MSL: a u32 for each buffer slot, the size in bytes of what is bound there.
  kWorkgroupCount = 2,  // HLSL: three u32, the size of the dispatch.
  kDrawOffsets = 3,     // HLSL: two i32, the draw's first vertex and first instance.
};

// The place of one resource.
struct Binding {
  uint32_t group = 0;  // SPIR-V's descriptor set.
  uint32_t binding = 0;
  uint32_t slot = 0;   // MSL's index, or HLSL's register.
  uint32_t space = 0;  // HLSL's register space. Always 0 in MSL.
};

// A resource that the written entry point uses.
struct Resource {
  std::string name;  // As in the input.
  ResourceKind kind = ResourceKind::kUniformBuffer;
  Binding place = {};
  uint32_t count = 1;  // The slots that an array of resources takes; 0 if it has no bound.
};

}  // namespace loopguard
