// Operations of TensorFlow.js, whose WebGPU back end generates its shaders in the page.

import { fileURLToPath } from 'node:url';

const SCRIPTS = ['tfjs-core/dist/tf-core.min.js', 'tfjs-backend-webgpu/dist/tf-backend-webgpu.min.js'];

/**
 * Runs in the page, and leaves `run(name)` there. Returns the operations' names.
 * @param {boolean} wrapped
 */
async function prepare(wrapped) {
  const { tf } = /** @type {{ tf: typeof import('@tensorflow/tfjs-core') }} */ (/** @type {unknown} */ (globalThis));
  tf.env().set('WEBGPU_CPU_FORWARD', false);
  if (!(await tf.setBackend('webgpu'))) throw new Error('TensorFlow.js found no WebGPU');
  if (wrapped) {
    const { init, wrapDevice } = await import('loopguard');
    await init();
    wrapDevice(/** @type {import('@tensorflow/tfjs-backend-webgpu').WebGPUBackend} */ (tf.backend()).device);
  }
  const random = (/** @type {number[]} */ ...shape) => tf.randomUniform(shape, -1, 1, 'float32', shape.length);
  const [matrix, rows] = [random(250, 250), random(256, 4000)];
  const [image, filter, depthwise] = /** @type {import('@tensorflow/tfjs-core').Tensor4D[]} */ ([
    random(1, 64, 64, 16),
    random(3, 3, 16, 32),
    random(5, 5, 16, 2),
  ]);
  /** @type {Record<string, () => import('@tensorflow/tfjs-core').Tensor>} */
  const operations = {
    matMul: () => tf.matMul(matrix, matrix),
    conv2d: () => tf.conv2d(image, filter, 1, 'same'),
    depthwiseConv2d: () => tf.depthwiseConv2d(image, depthwise, 2, 'same'),
    maxPool: () => tf.maxPool(image, 3, 1, 'same'),
    softmax: () => tf.softmax(rows),
    sum: () => tf.sum(rows, 1),
    argMax: () => tf.argMax(rows, 1),
  };
  /** @param {string} name */
  async function run(name) {
    const start = performance.now();
    const result = operations[name]();
    const values = await result.data();
    const seconds = (performance.now() - start) / 1000;
    result.dispose();
    const hash = await crypto.subtle.digest('SHA-256', new Uint8Array(values.buffer).slice());
    return { seconds, hash: new Uint8Array(hash).join(), distinct: new Set(values).size };
  }
  Object.assign(globalThis, { run });
  return Object.keys(operations);
}

/**
 * @param {Awaited<ReturnType<typeof import('./site.js').openSite>>} site
 * @param {boolean} wrapped Whether the device goes through `wrapDevice`.
 */
export async function openTfjs(site, wrapped) {
  const { page, log } = await site.open();
  for (const script of SCRIPTS) {
    await page.addScriptTag({ path: fileURLToPath(import.meta.resolve(`@tensorflow/${script}`)) });
  }
  return {
    names: await page.evaluate(prepare, wrapped),
    /** @param {string} name */
    async run(name) {
      /** @type {{ seconds: number, hash: string, distinct: number }} */
      const result = await page.evaluate(`run('${name}')`);
      return { ...result, log: log.splice(0) };
    },
  };
}
