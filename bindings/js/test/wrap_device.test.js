import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';

import { DUMP_SHADERS } from './support/browser.js';
import { SUM } from './support/device.js';
import { load, PROJECT, ROOT } from './support/project.js';
import { countersIn, openSite } from './support/site.js';

/* global dispatch, init, messages, newDevice, onReport, outcomes, reports, sums, wrapDevice */
const FILES = {
  'device.js': readFileSync(new URL('support/device.js', import.meta.url), 'utf8'),
  'worker.js': `import { init, wrapDevice } from './loopguard/index.js';
    import { newDevice, sums } from './device.js';
    await init();
    const outcomes = [];
    const device = wrapDevice(await newDevice(), { onReport: ({ outcome }) => outcomes.push(outcome) });
    postMessage([await sums(device), outcomes]);`,
};

let quiet, dumping;
before(async () => ([quiet, dumping] = await Promise.all([openSite(FILES), openSite(FILES, DUMP_SHADERS)])));
after(() => Promise.all([quiet.close(), dumping.close()]));

/** Runs a function in a new page, which has the package's exports and device.js's as globals. */
async function inPage(site, run, argument) {
  const { page, log } = await site.open();
  await page.evaluate(async () => {
    const reports = [];
    Object.assign(globalThis, await import('loopguard'), await import('./device.js'), {
      reports,
      onReport: (report) => reports.push(report),
      outcomes: () => reports.map(({ outcome }) => outcome),
    });
  });
  const result = await page.evaluate(run, argument);
  await page.close();
  return { result, log };
}

test('a pipeline loses its counter, and takes any value of an override', async () => {
  const run = async (wrapped) => {
    await init();
    const device = await newDevice();
    if (wrapped) wrapDevice(device);
    const module = device.createShaderModule({ code: SUM });
    const pipeline = (step) => ({ layout: 'auto', compute: { module, constants: { step } } });
    return [
      await dispatch(device, device.createComputePipeline(pipeline(1))),
      await dispatch(device, await device.createComputePipelineAsync(pipeline(10))),
    ];
  };
  const [plain, wrapped] = [await inPage(dumping, run, false), await inPage(dumping, run, true)];
  assert.deepEqual([plain.result, countersIn(plain.log)], [[12, 120], 2]);
  assert.deepEqual([wrapped.result, countersIn(wrapped.log)], [[12, 120], 0]);
});

test('so do both stages of a render pipeline', async () => {
  const run = async (wrapped) => {
    await init();
    const device = await newDevice();
    if (wrapped) wrapDevice(device);
    const code = `fn sum(n: u32) -> vec4f { var s = 0f; for (var i = 0u; i < n; i += 2u) { s += 1; } return vec4(s); }
      @vertex fn v(@builtin(vertex_index) n: u32) -> @builtin(position) vec4f { return sum(n); }
      @fragment fn f(@builtin(position) at: vec4f) -> @location(0) vec4f { return sum(u32(at.x)); }`;
    const targets = [{ format: 'rgba8unorm' }];
    const pipeline = (module) => ({ layout: 'auto', vertex: { module }, fragment: { module, targets } });
    device.pushErrorScope('validation');
    device.createRenderPipeline(pipeline(device.createShaderModule({ code })));
    // Another text, since Dawn would reuse the pipeline.
    await device.createRenderPipelineAsync(pipeline(device.createShaderModule({ code: code.replace('2u', '4u') })));
    return (await device.popErrorScope())?.message;
  };
  const [plain, wrapped] = [await inPage(dumping, run, false), await inPage(dumping, run, true)];
  assert.deepEqual([plain.result, countersIn(plain.log)], [undefined, 4]);
  assert.deepEqual([wrapped.result, countersIn(wrapped.log)], [undefined, 0]);
});

const DIVERGENT = 'fn divergent() { if data[0] > 1u { workgroupBarrier(); } }';
const DERIVATIVE = `diagnostic(warning, derivative_uniformity);
@fragment fn shade(@location(0) x: f32) -> @location(0) f32 { if x > 0 { return dpdx(x); } return 0; }`;
// Each shader, some words that the browser has for it, and what becomes of it.
const FAULTS = {
  'an unknown name': [`${SUM}\nconst x = nothing;`, /unresolved value 'nothing'/, ['skipped']],
  'a barrier in divergent code': [`${SUM}\n${DIVERGENT}`, /uniform control flow/, ['respelled', 'rejected']],
  'a feature that the device lacks': [`// Halves.\nenable f16;\n${SUM}`, /'f16'/, ['respelled', 'rejected']],
  'unreachable code': [`${SUM}\nfn early() { return; data[0] = 1; }`, /unreachable/, ['respelled']],
  'a return after an endless loop': [`${SUM}\nfn one() -> u32 { loop { return 1; } return 0; }`, /unreachable/, ['respelled']],
  'a warning on uniformity': [`${DERIVATIVE}\n${SUM}`, /dpdx/, ['respelled']],
  'an override that divides by zero': [SUM.replace('* step', '* (1u / (step - 3u))'), /1 \/ 0/, ['respelled']],
};

for (const [fault, [code, words, expected]] of Object.entries(FAULTS)) {
  test(`the browser says the same of ${fault}`, async () => {
    const run = async ([code, wrapped]) => {
      await init();
      const device = await newDevice();
      if (wrapped) wrapDevice(device, { onReport });
      return { heard: await messages(device, code), outcomes: outcomes() };
    };
    const [plain, wrapped] = [await inPage(quiet, run, [code, false]), await inPage(quiet, run, [code, true])];
    assert.match(JSON.stringify(plain.result.heard), words);
    assert.deepEqual(wrapped.result, { heard: plain.result.heard, outcomes: [...expected, ...expected] });
    assert.deepEqual(wrapped.log, plain.log);
  });
}

test("if Dawn refuses only our text, pipelines get the author's", async () => {
  const { result, log } = await inPage(quiet, async () => {
    await init();
    const device = await newDevice();
    const create = device.createShaderModule.bind(device);
    device.createShaderModule = ({ code }) => create({ code: code.replace('var left', 'var lost') });
    const module = wrapDevice(device, { onReport }).createShaderModule({ code: SUM });
    const descriptor = { layout: 'auto', compute: { module } };
    const early = device.createComputePipelineAsync(descriptor);
    descriptor.compute.module = null;
    return [await dispatch(device, await early), await sums(device, module), outcomes(), reports[1].error.message];
  });
  assert.deepEqual(result.slice(0, 3), [36, [36, 36], ['respelled', 'rejected']]);
  assert.match(result[3], /unresolved value 'left'/);
  assert.deepEqual(log, []);
});

test('shaders pass through until the library has loaded, which wrapDevice starts', async () => {
  const { result } = await inPage(quiet, async () => {
    const device = wrapDevice(await newDevice(), { onReport });
    const early = await sums(device);
    while (outcomes().at(-1) === 'skipped') {
      await new Promise((resolve) => setTimeout(resolve, 20));
      device.createShaderModule({ code: SUM });
    }
    return [early, reports[0].error.message, outcomes().at(-1)];
  });
  assert.deepEqual(result, [[36, 36], 'loopguard is not loaded: await init() first', 'respelled']);
});

test('a library that cannot load, or a listener that throws, breaks nothing', async () => {
  const { result, log } = await inPage(quiet, async () => {
    globalThis.fetch = () => Promise.reject(new Error('offline'));
    const device = wrapDevice(await newDevice(), { onReport: () => null.field });
    return [await sums(wrapDevice(device, { onReport })), outcomes()];
  });
  assert.deepEqual([result, log], [[[36, 36], ['skipped']], []]);
});

test('wrapping twice hardens once, and every field of a descriptor arrives', async () => {
  const { result } = await inPage(quiet, async () => {
    await init();
    const device = await newDevice();
    const create = device.createShaderModule.bind(device);
    const seen = [];
    device.createShaderModule = (descriptor) => {
      seen.push([descriptor.label, descriptor.compilationHints]);
      return create(descriptor);
    };
    wrapDevice(wrapDevice(device, { onReport }), { onReport });
    const inherited = { label: 'inherited' };
    const descriptor = Object.freeze({ __proto__: inherited, code: SUM, compilationHints: [{ entryPoint: 'main' }] });
    const module = device.createShaderModule(descriptor);
    const { label } = device.createComputePipeline({ __proto__: inherited, layout: 'auto', compute: { module } });
    device.createShaderModule({ code: 'fn f() { for (var i = 0; i < 4; i++) {} }' });
    return [seen, module.label, label, outcomes(), reports[0].descriptor === descriptor, reports[0].loops[0].line];
  });
  const fields = ['inherited', [{ entryPoint: 'main' }]];
  const seen = [fields, fields, [undefined, undefined]];
  assert.deepEqual(result, [seen, 'inherited', 'inherited', ['respelled', 'unchanged'], true, 5]);
});

test("a wrong call gets the browser's own exception", async () => {
  const { result } = await inPage(quiet, async () => {
    await init();
    const [plain, wrapped] = [await newDevice(), wrapDevice(await newDevice())];
    return Promise.all(
      [plain, wrapped].map((device) => {
        const compute = { module: device.createShaderModule({ code: SUM }) };
        const calls = ['createShaderModule', 'createComputePipeline', 'createRenderPipelineAsync'].flatMap((name) =>
          [null, {}, { compute }, { vertex: compute }].map(async (descriptor) => device[name](descriptor)),
        );
        return Promise.all(calls.map((call) => call.catch(String)));
      }),
    );
  });
  assert.ok(result[0].every((error) => error.startsWith('TypeError')));
  assert.deepEqual(result[1], result[0]);
});

test('it works in a worker', async () => {
  const { result } = await inPage(quiet, () => {
    const worker = new Worker('worker.js', { type: 'module' });
    return new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = reject;
    });
  });
  assert.deepEqual(result, [[36, 36], ['respelled']]);
});

test("it works on Dawn's binding for Node", () => {
  const modules = execFileSync(join(ROOT, 'dev'), ['install', 'npm', 'dawn', 'webgpu@0.6.2']).toString().trim();
  const program = `import { init, wrapDevice } from 'loopguard';
    import { create } from ${JSON.stringify(join(modules, 'node_modules/webgpu/index.js'))};
    await init();
    globalThis.gpu = create(['backend=null', 'enable-dawn-features=dump_shaders']);
    const device = await (await gpu.requestAdapter()).requestDevice();
    wrapDevice(device, { onReport: ({ outcome }) => console.log(outcome) });
    const module = device.createShaderModule({ code: ${JSON.stringify(SUM)} });
    await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
    process.exit();`;
  const printed = execFileSync('node', ['--input-type=module', '-e', program], { cwd: PROJECT, stdio: 'pipe' });
  assert.deepEqual(printed.toString().match(/^(respelled|rejected|skipped|not-dawn)$/gm), ['respelled']);
});

test("a device that is not Dawn's is left alone", async () => {
  const { wrapDevice } = await load('loopguard');
  const other = {
    pushErrorScope() {
      throw new TypeError('GPUDevice.pushErrorScope: At least 1 argument required, but only 0 passed');
    },
    createShaderModule() {},
  };
  for (const device of [other, {}, null]) {
    const [fields, reports] = [{ ...device }, []];
    assert.equal(wrapDevice(device, { onReport: (report) => reports.push(report) }), device);
    assert.deepEqual([{ ...device }, reports], [fields, [{ outcome: 'not-dawn', loops: [] }]]);
  }
});
