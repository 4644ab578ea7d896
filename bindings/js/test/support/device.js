// Runs in a page, beside the installed package.

export const SUM = `// Sums every third number.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
override step = 3u;
@compute @workgroup_size(1) fn main() {
  for (var i = 1u; i < arrayLength(&data); i += 3u) { data[0] += data[i] * step; }
}`;

export const newDevice = async () => (await navigator.gpu.requestAdapter()).requestDevice();

/** Runs a pipeline on the numbers 0 to 9, and returns the first. */
export async function dispatch(device, pipeline) {
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const buffer = device.createBuffer({ size: 40, usage: STORAGE | COPY_SRC | COPY_DST });
  const result = device.createBuffer({ size: 4, usage: MAP_READ | COPY_DST });
  device.queue.writeBuffer(buffer, 0, new Uint32Array(Array(10).keys()));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  const entries = [{ binding: 0, resource: { buffer } }];
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  encoder.copyBufferToBuffer(buffer, 0, result, 0, 4);
  device.queue.submit([encoder.finish()]);
  await result.mapAsync(GPUMapMode.READ);
  return new Uint32Array(result.getMappedRange())[0];
}

/** What SUM gives through each kind of call: 36 twice. */
export async function sums(device, module = device.createShaderModule({ code: SUM })) {
  const descriptor = { layout: 'auto', compute: { module } };
  return [
    await dispatch(device, device.createComputePipeline(descriptor)),
    await dispatch(device, await device.createComputePipelineAsync(descriptor)),
  ];
}

/** All that a page can hear of a shader's faults. */
export async function messages(device, code) {
  const uncaptured = [];
  const last = new Promise((resolve) => {
    device.addEventListener('uncapturederror', (event) => {
      if (!event.error.message.includes('the last error')) return uncaptured.push(event.error.message);
      event.preventDefault();
      resolve();
    });
  });
  const module = device.createShaderModule({ code, label: 'mine' });
  const descriptor = { layout: 'auto', compute: { module } };
  const pipeline = await device.createComputePipelineAsync(descriptor).then(() => 'made', String);
  const info = (await module.getCompilationInfo()).messages;
  device.pushErrorScope('validation');
  const second = device.createShaderModule({ code, label: 'scoped' });
  const scoped = device.popErrorScope();
  // Its override is sound, since an error from that would quote our text.
  device.createComputePipeline({ layout: 'auto', compute: { module: second, constants: { step: 4 } } });
  device.createBuffer({ label: 'the last error', size: 4, usage: 0 });
  await last;
  return {
    info: info.map((each) => [each.type, each.lineNum, each.linePos, each.offset, each.length, each.message]),
    pipeline,
    scoped: (await scoped)?.message,
    uncaptured,
  };
}
