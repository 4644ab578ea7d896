// node dawn_dump.mjs MODULES JOBS: makes a compute pipeline on Dawn for each job in the JSON file JOBS.
// After a line `@@@` come Tint's IR before each of its passes, and then the error, if any. MODULES is
// the folder in which the npm package `webgpu` is installed.
import { readFileSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const binding = createRequire(join(process.argv[2], 'index.js')).resolve('webgpu');
const { create } = await import(pathToFileURL(binding).href);

const toggles = 'dump_tint_ir,disable_symbol_renaming,disable_blob_cache,allow_unsafe_apis';
/** @type {GPU} */
const gpu = create(['backend=vulkan', `enable-dawn-features=${toggles}`]);
// Dawn stops when this object is collected.
Object.assign(globalThis, { gpu });
const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error('Dawn found no Vulkan driver');
const requiredFeatures = /** @type {GPUFeatureName[]} */ ([...adapter.features]);
const device = await adapter.requestDevice({ requiredFeatures });

/** @type {{shader: string, entry: string, constants: Record<string, number>}[]} */
const jobs = JSON.parse(readFileSync(process.argv[3], 'utf8'));
for (const { shader, entry, constants } of jobs) {
  writeSync(1, '\n@@@\n');
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code: readFileSync(shader, 'utf8') });
  device.createComputePipeline({ layout: 'auto', compute: { module, entryPoint: entry, constants } });
  const error = await device.popErrorScope();
  if (error) writeSync(1, `\n${error.message.split('\n', 3).join(' ')}\n`);
}
process.exit(0);
