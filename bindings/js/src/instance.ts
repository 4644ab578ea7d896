// Loads the WebAssembly, and keeps one healthy instance of it.

import { Instance } from './c_api.js';
import { LoopguardError } from './types.js';

/** The file `loopguard/loopguard.wasm`: its address, its bytes, or the compiled module. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

/** An instance never gives memory back, so one that has grown past this is let go. */
const MAX_IDLE_BYTES = 32 << 20;

let loading: Promise<void> | undefined;
let module: WebAssembly.Module | undefined;
let idle: Instance | undefined;

async function read(address: string | URL): Promise<BufferSource> {
  // Node cannot fetch a file. Bundlers would try to resolve an import of node:fs.
  if (String(address).startsWith('file:') && 'process' in globalThis) {
    return process.getBuiltinModule('node:fs/promises').readFile(new URL(address));
  }
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${response.url} answers with status ${response.status}`);
  return response.arrayBuffer();
}

async function compile(wasm: WasmSource): Promise<WebAssembly.Module> {
  if (typeof wasm === 'string' || wasm instanceof URL) return WebAssembly.compile(await read(wasm));
  // TypeScript takes every object for a Module.
  const isCompiled = (source: object): boolean => source instanceof WebAssembly.Module;
  return isCompiled(wasm) ? wasm : WebAssembly.compile(wasm as BufferSource);
}

async function load(wasm: WasmSource = new URL('./loopguard.wasm', import.meta.url)): Promise<void> {
  try {
    const compiled = await compile(wasm);
    idle = new Instance(compiled);
    module = compiled;
  } catch (cause) {
    loading = undefined;
    throw new Error(`cannot load loopguard.wasm; tell init() where it is (${String(cause)})`, { cause });
  }
}

/**
 * Loads the library, once for each page, worker or process. By default its WebAssembly is found
 * beside this file. After a failure it may be called again.
 */
export function init(wasm?: WasmSource): Promise<void> {
  if (module) return Promise.resolve();
  if (wasm || !loading) loading = load(wasm);
  return loading;
}

/** Runs `use`. If it is cut short, as when stack or memory runs out, the next gets a new instance. */
export function withInstance<T>(use: (instance: Instance) => T): T {
  if (!module) throw new Error('loopguard is not loaded: await init() first');
  try {
    const instance = idle ?? new Instance(module);
    idle = undefined;
    const result = use(instance);
    if (instance.size <= MAX_IDLE_BYTES) idle = instance;
    return result;
  } catch (cause) {
    throw new LoopguardError(`loopguard failed: ${String(cause)}`, 'internal', undefined, { cause });
  }
}
