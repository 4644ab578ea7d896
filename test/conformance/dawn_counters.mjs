// node dawn_counters.mjs MODULES FILE...: has Dawn compile each compute entry point, and print the
// SPIR-V that it makes after a line `entry FILE NAME`. A refusal is a line `refused MESSAGE`.
import { readFileSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const [modules, ...files] = process.argv.slice(2);
const binding = createRequire(join(modules, 'index.js')).resolve('webgpu');
const { create } = await import(pathToFileURL(binding).href);
/** @type {GPU} */
const gpu = create([
  'backend=vulkan',
  'enable-dawn-features=dump_shaders,disable_symbol_renaming,disable_blob_cache',
]);
// Dawn stops when this object is collected.
Object.assign(globalThis, { gpu });

for (const file of files) {
  // A device of its own has no pipeline to reuse for an unchanged text.
  const device = await (await gpu.requestAdapter())?.requestDevice();
  if (!device) throw new Error('Dawn found no Vulkan driver');
  const code = readFileSync(file, 'utf8');
  for (const [, entryPoint] of code.matchAll(/@compute[^{]*?fn (\w+)/g)) {
    writeSync(1, `\nentry ${file} ${entryPoint}\n`);
    device.pushErrorScope('validation');
    const module = device.createShaderModule({ code });
    device.createComputePipeline({ layout: 'auto', compute: { module, entryPoint } });
    const error = await device.popErrorScope();
    if (error) writeSync(1, `\nrefused ${error.message.split('\n')[0]}\n`);
  }
  device.destroy();
}
process.exit(0);
