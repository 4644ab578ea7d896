/* Hardens a shader, then runs it through webgpu.h on wgpu-native.
 *
 *   cc dispatch.c $(pkg-config --cflags --libs loopguard) -lwgpu_native
 *
 * wgpu-native offers no way to turn off its own counters, so the hardened shader is given a small
 * budget of trips: the number that comes back shows whose guard ended the loop. */

#include <loopguard/loopguard_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <webgpu.h>
#include <wgpu.h>

enum { kBudget = 1000 };

static const char kShader[] =
    "@group(0) @binding(0) var<storage, read_write> data: array<u32, 3>;\n"
    "@compute @workgroup_size(1) fn main() {\n"
    "  for (var i = 1u; i <= 10u; i++) { data[0] += i; }\n"
    "  while (data[2] == 0u) { data[1]++; }\n"
    "}\n";

enum { kWords = 3, kBytes = kWords * sizeof(uint32_t) };

static void Fail(const char* what, WGPUStringView message) {
  fprintf(stderr, "%s: %.*s\n", what, (int)message.length, message.data);
  exit(EXIT_FAILURE);
}

static void OnAdapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, WGPUStringView message,
                      void* out, void* unused) {
  (void)unused;
  if (status != WGPURequestAdapterStatus_Success) Fail("no adapter", message);
  *(WGPUAdapter*)out = adapter;
}

static void OnDevice(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                     void* out, void* unused) {
  (void)unused;
  if (status != WGPURequestDeviceStatus_Success) Fail("no device", message);
  *(WGPUDevice*)out = device;
}

static void OnError(const WGPUDevice* device, WGPUErrorType type, WGPUStringView message,
                    void* unused1, void* unused2) {
  (void)device, (void)type, (void)unused1, (void)unused2;
  Fail("WebGPU error", message);
}

static void OnMapped(WGPUMapAsyncStatus status, WGPUStringView message, void* unused1,
                     void* unused2) {
  (void)unused1, (void)unused2;
  if (status != WGPUMapAsyncStatus_Success) Fail("cannot read the buffer", message);
}

/* wgpu-native answers both requests before it returns. */
static WGPUDevice OpenDevice(WGPUInstance instance) {
  WGPUAdapter adapter = NULL;
  WGPUDevice device = NULL;
  wgpuInstanceRequestAdapter(
      instance, NULL,
      (WGPURequestAdapterCallbackInfo){.callback = OnAdapter, .userdata1 = (void*)&adapter});
  wgpuAdapterRequestDevice(
      adapter, &(WGPUDeviceDescriptor){.uncapturedErrorCallbackInfo.callback = OnError},
      (WGPURequestDeviceCallbackInfo){.callback = OnDevice, .userdata1 = (void*)&device});
  wgpuAdapterRelease(adapter);
  return device;
}

/* This is where the call goes: between the author's text and the implementation's compiler. */
static WGPUShaderModule CreateHardenedModule(WGPUDevice device, const char* wgsl) {
  loopguard_options* options = loopguard_options_create();
  loopguard_options_set_counter_start(options, kBudget);
  loopguard_result* result = loopguard_harden(wgsl, strlen(wgsl), options);
  loopguard_options_destroy(options);
  if (loopguard_result_status(result) != LOOPGUARD_STATUS_OK) {
    fprintf(stderr, "%s\n", loopguard_diagnostic_text(loopguard_result_diagnostic(result, 0)));
    exit(EXIT_FAILURE);
  }

  for (size_t i = 0; i < loopguard_result_loop_count(result); ++i) {
    const loopguard_loop* loop = loopguard_result_loop(result, i);
    printf("line %u: %s\n", loopguard_loop_line(loop), loopguard_loop_reason(loop));
  }

  const WGPUShaderSourceWGSL source = {
      .chain.sType = WGPUSType_ShaderSourceWGSL,
      .code = {loopguard_result_output(result), loopguard_result_output_size(result)}};
  WGPUShaderModule module = wgpuDeviceCreateShaderModule(
      device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
  loopguard_result_destroy(result);
  return module;
}

static WGPUBuffer CreateBuffer(WGPUDevice device, WGPUBufferUsage usage) {
  return wgpuDeviceCreateBuffer(device, &(WGPUBufferDescriptor){.usage = usage, .size = kBytes});
}

/* Runs one invocation on a zeroed buffer, and copies the buffer to `data`. */
static void Dispatch(WGPUDevice device, WGPUShaderModule module, uint32_t data[kWords]) {
  WGPUBuffer storage = CreateBuffer(device, WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc);
  WGPUBuffer readback = CreateBuffer(device, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);
  WGPUComputePipeline pipeline = wgpuDeviceCreateComputePipeline(
      device, &(WGPUComputePipelineDescriptor){
                  .compute = {.module = module, .entryPoint = {"main", WGPU_STRLEN}}});
  WGPUBindGroupLayout layout = wgpuComputePipelineGetBindGroupLayout(pipeline, 0);
  const WGPUBindGroupEntry entry = {.buffer = storage, .size = kBytes};
  WGPUBindGroup group = wgpuDeviceCreateBindGroup(
      device, &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = 1, .entries = &entry});

  WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device, NULL);
  WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, NULL);
  wgpuComputePassEncoderSetPipeline(pass, pipeline);
  wgpuComputePassEncoderSetBindGroup(pass, 0, group, 0, NULL);
  wgpuComputePassEncoderDispatchWorkgroups(pass, 1, 1, 1);
  wgpuComputePassEncoderEnd(pass);
  wgpuComputePassEncoderRelease(pass);
  wgpuCommandEncoderCopyBufferToBuffer(encoder, storage, 0, readback, 0, kBytes);
  WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
  WGPUQueue queue = wgpuDeviceGetQueue(device);
  wgpuQueueSubmit(queue, 1, &commands);

  wgpuBufferMapAsync(readback, WGPUMapMode_Read, 0, kBytes,
                     (WGPUBufferMapCallbackInfo){.callback = OnMapped});
  wgpuDevicePoll(device, true, NULL);
  memcpy(data, wgpuBufferGetConstMappedRange(readback, 0, kBytes), kBytes);
  wgpuBufferUnmap(readback);

  wgpuQueueRelease(queue);
  wgpuCommandBufferRelease(commands);
  wgpuCommandEncoderRelease(encoder);
  wgpuBindGroupRelease(group);
  wgpuBindGroupLayoutRelease(layout);
  wgpuComputePipelineRelease(pipeline);
  wgpuBufferRelease(readback);
  wgpuBufferRelease(storage);
}

int main(void) {
  WGPUInstance instance = wgpuCreateInstance(NULL);
  WGPUDevice device = OpenDevice(instance);
  WGPUShaderModule module = CreateHardenedModule(device, kShader);
  uint32_t data[kWords];
  Dispatch(device, module, data);
  wgpuShaderModuleRelease(module);
  wgpuDeviceRelease(device);
  wgpuInstanceRelease(instance);

  printf("the sum is %u, and the endless loop made %u trips\n", data[0], data[1]);
  return data[0] == 55 && data[1] == kBudget ? EXIT_SUCCESS : EXIT_FAILURE;
}
