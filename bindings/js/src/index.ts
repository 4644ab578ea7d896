export { analyze, harden } from './harden.js';
export { init, type WasmSource } from './instance.js';
export * from './types.js';
export { wrapDevice, type WrapOptions, type WrapReport } from './wrap_device.js';
