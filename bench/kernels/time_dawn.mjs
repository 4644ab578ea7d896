// node time_dawn.mjs MODULES FOLDER: what time_kernels does, through Dawn and from WGSL. It follows
// FOLDER/dawn_plan. MODULES is the folder that has the npm package `webgpu`.
//
// A kernel's first variant runs with Dawn's guards off, and the others on Dawn as browsers ship it.
import { readFileSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const ROUNDS = 21;
const SECONDS_PER_SAMPLE = 0.03;
const FLOATS = 1 << 23; // In the input, and in the output.

const [modules, folder] = process.argv.slice(2);
const binding = createRequire(resolve(modules, 'index.js')).resolve('webgpu');
const { create, globals } = await import(pathToFileURL(binding).href);
Object.assign(globalThis, globals);

let seed = 1;
const numbers = new Float32Array(FLOATS).map(() => ((seed = (seed * 48271) % 2147483647) % 1024) / 1024);

// The binding waits for the device by polling from the event loop, which would take a whole core.
const never = new Int32Array(new SharedArrayBuffer(4));
(function doze() {
  Atomics.wait(never, 0, 0, 3);
  setImmediate(doze);
})();

/** @param {string[]} flags */
async function open(...flags) {
  /** @type {GPU} */
  const gpu = create(['backend=vulkan', 'disable-dawn-features=timestamp_quantization', ...flags]);
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Error('Dawn found no Vulkan driver');
  const { info } = adapter;
  const device = await adapter.requestDevice({ requiredFeatures: ['timestamp-query'] });
  const { UNIFORM, STORAGE, QUERY_RESOLVE, MAP_READ, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const [words, input, output, ticks] = [
    [16, UNIFORM],
    [4 * FLOATS, STORAGE],
    [4 * FLOATS, STORAGE],
    [16, QUERY_RESOLVE],
  ].map(([size, usage]) => device.createBuffer({ size, usage: usage | COPY_SRC | COPY_DST }));
  device.queue.writeBuffer(input, 0, numbers);
  const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });

  /** Submits the encoder's work, and gives the buffer's bytes after it.
   * @param {GPUCommandEncoder} encoder @param {GPUBuffer} buffer */
  async function read(encoder, buffer) {
    const copy = device.createBuffer({ size: buffer.size, usage: MAP_READ | COPY_DST });
    encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
    device.queue.submit([encoder.finish()]);
    await copy.mapAsync(GPUMapMode.READ);
    const bytes = copy.getMappedRange().slice(0);
    copy.destroy();
    return bytes;
  }

  /** Compiles a kernel and runs it once. @param {string} path @param {number[]} setup */
  async function load(path, [x, y, ...uniforms]) {
    const module = device.createShaderModule({ code: readFileSync(path, 'utf8') });
    const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
    const entries = [words, input, output].map((buffer, at) => ({ binding: at, resource: { buffer } }));
    const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });

    /** The seconds of one dispatch, as the mean of `count` in a row: by a GPU's own clock, or the
     * processor time of a software driver, to which other programs add little. */
    async function time(count = 1, encoder = device.createCommandEncoder()) {
      const pass = encoder.beginComputePass({
        timestampWrites: { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 },
      });
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      for (let at = 0; at < count; ++at) pass.dispatchWorkgroups(x, y);
      pass.end();
      encoder.resolveQuerySet(querySet, 0, 2, ticks, 0);
      const before = process.cpuUsage();
      const [start, end] = new BigUint64Array(await read(encoder, ticks));
      const { user, system } = process.cpuUsage(before);
      return (info.isFallbackAdapter ? (user + system) / 1e6 : Number(end - start) / 1e9) / count;
    }

    device.queue.writeBuffer(words, 0, new Uint32Array(uniforms));
    const clearing = device.createCommandEncoder();
    clearing.clearBuffer(output);
    await time(1, clearing);
    return { time, result: new Float32Array(await read(device.createCommandEncoder(), output)) };
  }

  // Dawn stops when `gpu` is collected, so it is handed on.
  return { gpu, info, load };
}

/** A driver may round each variant in its own way, so outputs need only be close as a whole.
 * @param {Float32Array} output @param {Float32Array} expected */
function agree(output, expected) {
  let error = 0;
  let size = 0;
  for (let at = 0; at < FLOATS; ++at) {
    error += Math.abs(output[at] - expected[at]);
    size += Math.abs(expected[at]);
  }
  return error < 1e-4 * size;
}

const bare = await open('enable-dawn-features=disable_robustness');
const stock = await open();
Object.assign(globalThis, { bare, stock });
const adapter = stock.info.isFallbackAdapter ? stock.info.description : stock.info.device;

for (const line of readFileSync(join(folder, 'dawn_plan'), 'utf8').split('\n')) {
  const [kind, kernel, ...fields] = line.split(' ');
  if (kind !== (stock.info.isFallbackAdapter ? 'cpu' : 'gpu')) continue;
  const setup = fields.splice(0, 6).map(Number);
  const variants = [];
  /** @type {Float32Array | undefined} */
  let expected;
  for (const variant of fields) {
    const path = join(folder, `${kernel}.${variant}.wgsl`);
    const { time, result } = await (variant === fields[0] ? bare : stock).load(path, setup);
    expected ??= result;
    if (!agree(result, expected)) throw new Error(`${path} gives zeros or another result`);
    variants.push({ variant, time, seconds: /** @type {number[]} */ ([]) });
  }
  const count = Math.min(Math.ceil(SECONDS_PER_SAMPLE / (await variants[0].time())), 2000);
  // The variants take turns, so that a clock that drifts treats them alike.
  for (let round = 0; round < ROUNDS; ++round) {
    for (const { time, seconds } of variants) {
      await time(); // The caches may hold the other device's buffers.
      seconds.push(await time(count));
    }
  }
  for (const { variant, seconds } of variants) {
    seconds.sort((a, b) => a - b);
    const quartiles = [1, 2, 3].map((quarter) => seconds[(quarter * ROUNDS) >> 2]);
    writeSync(1, `${JSON.stringify({ adapter, kernel, variant, quartiles })}\n`);
  }
}
process.exit(0);
