// node dawn_run.mjs MODULES robust|bare: runs each job of harness.py, one JSON line each on standard
// input, on Dawn. MODULES is the folder in which the npm package `webgpu` is installed.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/**
 * @typedef {{kind: GPUBufferBindingType | 'texture' | 'sampler', group: number, binding: number,
 *   words: number[], width: number}} Resource
 * @typedef {{fragment: string, entry: string, width: number, height: number, vertices: number}} Draw
 * @typedef {{shader: string, entry: string, resources: Resource[], groups: [number, number, number],
 *   draw: Draw | null, overrides: Record<string, number>}} Job
 */

const [modules, mode] = process.argv.slice(2);
const binding = createRequire(join(modules, 'index.js')).resolve('webgpu');
const { create, globals } = await import(pathToFileURL(binding).href);
Object.assign(globalThis, globals);

const toggles = mode === 'robust' ? [] : ['enable-dawn-features=disable_robustness'];
/** @type {GPU} */
const gpu = create(['backend=vulkan', ...toggles]);
// Dawn stops when this object is collected.
Object.assign(globalThis, { gpu });
const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error('Dawn found no Vulkan driver');

/** @type {Record<string, number>} */
const requiredLimits = {};
for (const name in adapter.limits) {
  if (name.startsWith('max')) requiredLimits[name] = Reflect.get(adapter.limits, name);
}
const requiredFeatures = /** @type {GPUFeatureName[]} */ ([...adapter.features]);
const device = await adapter.requestDevice({ requiredFeatures, requiredLimits });

const format = 'rgba8unorm';
const ROW_ALIGNMENT = 64; // In texels.

/** @param {string} path */
const compile = (path) => device.createShaderModule({ code: readFileSync(path, 'utf8') });

/** @param {Resource} resource @returns {GPUBindingResource} */
function upload({ kind, words, width }) {
  if (kind === 'sampler') return device.createSampler();
  const data = new Uint32Array(words);
  if (kind === 'texture') {
    const size = [width, words.length / width];
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = device.createTexture({ size, format, usage });
    device.queue.writeTexture({ texture }, data, { bytesPerRow: 4 * width }, size);
    return texture.createView();
  }
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const usage = (kind === 'uniform' ? UNIFORM : STORAGE) | COPY_SRC | COPY_DST;
  const buffer = device.createBuffer({ size: data.byteLength, usage });
  device.queue.writeBuffer(buffer, 0, data);
  return { buffer };
}

/** @param {Job} job @param {Resource} resource @returns {GPUBindGroupLayoutEntry} */
function layoutEntry(job, { kind, binding }) {
  const { COMPUTE, VERTEX, FRAGMENT } = GPUShaderStage;
  const visibility = !job.draw ? COMPUTE : FRAGMENT | (kind === 'storage' ? 0 : VERTEX);
  if (kind === 'texture' || kind === 'sampler') return { binding, visibility, [kind]: {} };
  return { binding, visibility, buffer: { type: kind } };
}

/** @param {Job} job @param {GPUBindingResource[]} bound */
function bind(job, bound) {
  const length = Math.max(0, ...job.resources.map(({ group }) => group + 1));
  const groups = Array.from({ length }, (_, group) => {
    const members = job.resources.flatMap((r, at) => (r.group === group ? [{ r, at }] : []));
    const layout = device.createBindGroupLayout({
      entries: members.map(({ r }) => layoutEntry(job, r)),
    });
    const entries = members.map(({ r, at }) => ({ binding: r.binding, resource: bound[at] }));
    return { layout, group: device.createBindGroup({ layout, entries }) };
  });
  const layout = device.createPipelineLayout({ bindGroupLayouts: groups.map((g) => g.layout) });
  return { layout, groups: groups.map((g) => g.group) };
}

/** @param {number} size */
const readable = (size) =>
  device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });

/** @param {GPUBuffer} buffer */
async function read(buffer) {
  await buffer.mapAsync(GPUMapMode.READ);
  return [...new Uint32Array(buffer.getMappedRange())];
}

/**
 * Encodes the job's pass, and returns a function that gives the pixels, if any, once it has run.
 * @param {GPUCommandEncoder} encoder @param {Job} job @param {ReturnType<typeof bind>} bindings
 * @returns {() => Promise<number[][]>}
 */
function encode(encoder, job, { layout, groups }) {
  const stage = { module: compile(job.shader), entryPoint: job.entry, constants: job.overrides };
  if (!job.draw) {
    const pass = encoder.beginComputePass();
    pass.setPipeline(device.createComputePipeline({ layout, compute: stage }));
    groups.forEach((group, at) => pass.setBindGroup(at, group));
    pass.dispatchWorkgroups(...job.groups);
    pass.end();
    return async () => [];
  }
  const { fragment, entry, width, height, vertices } = job.draw;
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const texture = device.createTexture({ size: [width, height], format, usage });
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
  });
  pass.setPipeline(
    device.createRenderPipeline({
      layout,
      vertex: stage,
      fragment: { module: compile(fragment), entryPoint: entry, targets: [{ format }] },
    }),
  );
  groups.forEach((group, at) => pass.setBindGroup(at, group));
  pass.draw(vertices);
  pass.end();
  const row = Math.ceil(width / ROW_ALIGNMENT) * ROW_ALIGNMENT;
  const buffer = readable(4 * row * height);
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * row }, [width, height]);
  return async () => [(await read(buffer)).filter((_, at) => at % row < width)];
}

/** @param {Job} job @returns {Promise<number[][] | string>} the result, or what went wrong */
async function run(job) {
  device.pushErrorScope('validation');
  const bound = job.resources.map(upload);
  const encoder = device.createCommandEncoder();
  const pixels = encode(encoder, job, bind(job, bound));
  const copies = job.resources.flatMap(({ kind }, at) => {
    if (kind !== 'storage') return [];
    const { buffer } = /** @type {GPUBufferBinding} */ (bound[at]);
    const copy = readable(buffer.size);
    encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
    return [copy];
  });
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) return error.message.split('\n', 3).join(' ');
  return [...(await Promise.all(copies.map(read))), ...(await pixels())];
}

/** A job may hang the process, so each line is out before the next job starts. @param {string} line */
const say = (line) => new Promise((done) => process.stdout.write(`\n${line}\n`, done));

await say('ready');
for (const line of readFileSync(0, 'utf8').split('\n').filter(Boolean)) {
  await say(`answer ${JSON.stringify(await run(JSON.parse(line)))}`);
}
process.exit(0);
