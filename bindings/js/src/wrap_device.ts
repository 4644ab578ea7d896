// Gives Dawn each shader as `for: 'dawn'` spells it, unseen by the page.
//
// Whether Dawn accepts a text is known only later, and its messages quote the text that it got. So
// the page always gets the module of its own text, with that module's errors and warnings. A second
// module, the twin, is made of our text where no error of it can be seen, and stands in for the
// first whenever a pipeline is made.

import { harden } from './harden.js';
import { init } from './instance.js';
import type { Loop } from './types.js';

export interface WrapReport {
  /**
   * - `respelled`: pipelines get our text. With every other outcome they get the author's.
   * - `unchanged`: no loop would lose its counter.
   * - `skipped`: the library refused the shader, failed, or was not loaded yet.
   * - `rejected`: Dawn refused our text. It follows the shader's `respelled`.
   * - `not-dawn`: the device is left alone. This is reported once, with no shader.
   */
  outcome: 'respelled' | 'unchanged' | 'skipped' | 'rejected' | 'not-dawn';
  /** What the page gave to `createShaderModule`. */
  descriptor?: { code: string; label?: string | undefined };
  loops: Loop[];
  /** Why it was skipped or rejected. */
  error?: unknown;
}

export interface WrapOptions {
  onReport?: (report: WrapReport) => void;
}

/** A GPUDevice. Naming that type would make every user of the package need WebGPU's types. */
interface Device {
  createShaderModule(descriptor: never): unknown;
}

type PipelineDescriptor = GPUComputePipelineDescriptor | GPURenderPipelineDescriptor;
type Stages = Partial<Record<(typeof STAGES)[number], GPUProgrammableStage>>;
type Twins = WeakMap<GPUShaderModule, GPUShaderModule>;

const STAGES = ['compute', 'vertex', 'fragment'] as const;

const listenersOf = new WeakMap<GPUDevice, Set<NonNullable<WrapOptions['onReport']>>>();

/** The result of `call`, or nothing if it throws. */
function attempt<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

/**
 * WebGPU does not name its implementation, and a user agent string may be anything. But Chromium
 * and Dawn's binding for Node each have their own words for a call that lacks its argument.
 */
function isDawn(device: GPUDevice): boolean {
  try {
    (device.pushErrorScope as () => void)();
  } catch (error) {
    return /Failed to execute 'pushErrorScope' on 'GPUDevice'|no overload matched for/.test(String(error));
  }
  return false;
}

/** A copy with some fields changed. WebGPU reads inherited fields too, so the copy inherits. */
function amended<T extends object>(original: T, changes: Partial<T>): T {
  return Object.setPrototypeOf({ ...original, ...changes }, original) as T;
}

/** Copies of a descriptor with and without its modules' twins, if there are any. */
function versionsOf<T extends PipelineDescriptor>(descriptor: T, twins: Twins): { ours: T; theirs: T } | undefined {
  const ours: Stages = {};
  const theirs: Stages = {};
  for (const name of STAGES) {
    const stage = (descriptor as Stages)[name];
    const twin = stage && twins.get(stage.module);
    if (!twin) continue;
    ours[name] = amended(stage, { module: twin });
    theirs[name] = amended(stage, {});
  }
  if (Object.keys(ours).length === 0) return undefined;
  return { ours: amended(descriptor, ours as Partial<T>), theirs: amended(descriptor, theirs as Partial<T>) };
}

function wrap(device: GPUDevice, report: (report: WrapReport) => void): void {
  const twins: Twins = new WeakMap();
  const createShaderModule = device.createShaderModule.bind(device);

  function addTwin(module: GPUShaderModule, descriptor: GPUShaderModuleDescriptor): WrapReport {
    const { output, loops } = harden(descriptor.code, { for: 'dawn' });
    if (!loops.some((loop) => loop.action === 'respelled')) return { outcome: 'unchanged', descriptor, loops };
    const reject = (error: unknown): void => {
      if (error && twins.delete(module)) report({ outcome: 'rejected', descriptor, loops, error });
    };
    // No scope keeps a warning from the console, where the author's module has put it already.
    let code = output.replace(/\bdiagnostic\(warning,/g, 'diagnostic(off,');
    if (!code.includes('unreachable_code')) code = `diagnostic(off, chromium.unreachable_code);${code}`;
    device.pushErrorScope('validation');
    try {
      twins.set(module, createShaderModule(amended(descriptor, { code })));
    } finally {
      device.popErrorScope().then(reject, reject);
    }
    return { outcome: 'respelled', descriptor, loops };
  }

  function now<T extends PipelineDescriptor, Pipeline>(create: (descriptor: T) => Pipeline) {
    return (descriptor: T): Pipeline => {
      const versions = attempt(() => versionsOf(descriptor, twins));
      return (versions && attempt(() => create(versions.ours))) ?? create(descriptor);
    };
  }

  function later<T extends PipelineDescriptor, Pipeline>(create: (descriptor: T) => Promise<Pipeline>) {
    return (descriptor: T): Promise<Pipeline> => {
      const versions = attempt(() => versionsOf(descriptor, twins));
      // A second try takes a copy, since the page may have reused its descriptor by then.
      return versions ? create(versions.ours).catch(() => create(versions.theirs)) : create(descriptor);
    };
  }

  device.createComputePipeline = now(device.createComputePipeline.bind(device));
  device.createRenderPipeline = now(device.createRenderPipeline.bind(device));
  device.createComputePipelineAsync = later(device.createComputePipelineAsync.bind(device));
  device.createRenderPipelineAsync = later(device.createRenderPipelineAsync.bind(device));
  device.createShaderModule = (descriptor) => {
    const module = createShaderModule(descriptor);
    try {
      report(addTwin(module, descriptor));
    } catch (error) {
      report({ outcome: 'skipped', descriptor, loops: [], error });
    }
    return module;
  };
}

/**
 * From now on, if the device is Dawn's, its shaders' proven loops run without Dawn's counter. It
 * changes the device, returns it, and never throws. Shaders that come before `init()` has finished,
 * which this starts if need be, stay as they are.
 */
export function wrapDevice<T extends Device>(gpuDevice: T, options?: WrapOptions): T {
  const device = gpuDevice as Device as GPUDevice;
  attempt(() => {
    const onReport = options?.onReport;
    if (!isDawn(device)) {
      onReport?.({ outcome: 'not-dawn', loops: [] });
      return;
    }
    const listeners = listenersOf.get(device) ?? new Set();
    if (onReport) listeners.add(onReport);
    if (listenersOf.has(device)) return;
    listenersOf.set(device, listeners);
    wrap(device, (report) => {
      for (const listener of listeners) {
        attempt(() => {
          listener(report);
        });
      }
    });
    init().catch(() => undefined); // Each shader is then reported as skipped.
  });
  return gpuDevice;
}
