// node dawn.mjs MODULES FILE...: prints, for each file, the median nanoseconds that Dawn's
// createShaderModule takes, or "refused". MODULES is the folder that has the npm package `webgpu`.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const RUNS = 9;
const [modules, ...files] = process.argv.slice(2);
const webgpu = await import(
  pathToFileURL(createRequire(join(modules, 'index.js')).resolve('webgpu')).href
);
/** @type {GPU} */
const gpu = webgpu.create(['backend=null']);
const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error('Dawn has no null back end');
const requiredFeatures = /** @type {GPUFeatureName[]} */ ([...adapter.features]);
const device = await adapter.requestDevice({ requiredFeatures });

let serial = 0;
for (const file of files) {
  const text = readFileSync(file, 'utf8');
  const times = [];
  device.pushErrorScope('validation');
  for (let run = 0; run < RUNS; ++run) {
    const code = `${text}\n// ${++serial}`; // Dawn remembers a text that it has seen.
    const start = process.hrtime.bigint();
    device.createShaderModule({ code });
    times.push(Number(process.hrtime.bigint() - start));
  }
  const median = times.sort((a, b) => a - b)[RUNS >> 1];
  console.log(`result ${(await device.popErrorScope()) ? 'refused' : median}`);
}
// Dawn stops when `gpu` is collected, so it is kept until here.
Object.assign(globalThis, { gpu });
process.stdout.write('', () => process.exit(0));
