export { analyze, harden } from './harden.js';
export { init, type WasmSource } from './instance.js';
export * from './types.js';
