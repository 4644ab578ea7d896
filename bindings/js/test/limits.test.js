// The library's limits hold in WebAssembly, whose frames are on the engine's stack.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';

import { load, PROJECT, ROOT } from './support/project.js';
import { openSite } from './support/site.js';

const { harden, init } = await load('loopguard');
await init();

/** The value of a Python expression over the shaders of test/limits. */
function shaders(expression) {
  const program = `import json, limits, products, shapes; print(json.dumps(${expression}))`;
  return JSON.parse(execFileSync('python3', ['-c', program], { cwd: join(ROOT, 'test/limits'), maxBuffer: 1 << 28 }));
}

const deepest = shaders('{shape.__name__: shape(limits.NESTING) for shape in shapes.NESTED}');
const tooDeep = shaders('{shape.__name__: shape(100_000) for shape in shapes.NESTED}');
const long = shaders('{shape.__name__: shape(size // 10) for shape, size in shapes.GROWING.items()}');
const compact = shaders('{shape.__name__: shape(size) for shape, size in shapes.COMPACT.items()}');

const SMALL = 'fn f(n: u32) { for (var i = 0u; i < n; i += 2u) {} }';
const { output: EXPECTED } = harden(SMALL);

test('deep, long and compact shaders are hardened', () => {
  for (const [name, code] of Object.entries({ ...deepest, ...long, ...compact })) {
    assert.match(harden(code, { report: false }).output, /fn main/, name);
  }
});

test('deep or costly input is refused, and the next call works', () => {
  const costly = shaders('[products.dense_guards(), products.too_many_loops(), shapes.padding((16 << 20) + 1)]');
  for (const code of [...Object.values(tooDeep), ...costly]) {
    assert.throws(() => harden(code, { report: false }), { kind: 'refused', message: /limit/ });
    assert.equal(harden(SMALL).output, EXPECTED);
  }
});

test("a worker's stack, which is the smallest, holds the deepest shaders", async (t) => {
  const site = await openSite({
    'worker.js': `import { harden, init } from './loopguard/index.js';
      const outcome = (code, options) => { try { return !!harden(code, options) } catch (error) { return error.kind } };
      onmessage = async ({ data }) => {
        await init();
        postMessage(data.flatMap((code) => [outcome(code), outcome(code, { for: 'dawn', keepSource: true })]));
      };`,
  });
  t.after(site.close);
  const { page } = await site.open();
  const inWorker = (shaders) =>
    page.evaluate((data) => {
      const worker = new Worker('worker.js', { type: 'module' });
      worker.postMessage(data);
      return new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve([...new Set(data)]);
        worker.onerror = reject;
      });
    }, Object.values(shaders));
  assert.deepEqual(await inWorker(deepest), [true]);
  assert.deepEqual(await inWorker(tooDeep), ['refused']);
});

/** In a Node with this flag: how hardening `code` fails, and then the output for SMALL. */
function starved(flag, code) {
  const program = `import { readFileSync } from 'node:fs';
    import { harden, init } from 'loopguard';
    await init();
    try { harden(readFileSync(0, 'utf8')) } catch (error) { console.log(error.kind, error.message) }
    process.stdout.write(harden(${JSON.stringify(SMALL)}).output);`;
  return execFileSync('node', [flag, '--input-type=module', '-e', program], { cwd: PROJECT, input: code }).toString();
}

test('running out of memory is an error, and the next call works', () => {
  for (const code of [long.unknown_loops_on_one_line, ' '.repeat(8 << 20)]) {
    const printed = starved('--wasm-max-mem-pages=96', code);
    assert.equal(printed, `internal loopguard failed: Error: out of memory\n${EXPECTED}`);
  }
});

test('running out of stack is an error, and the next call works', () => {
  const printed = starved('--stack-size=70', deepest.nested_loops);
  assert.equal(printed, `internal loopguard failed: RangeError: Maximum call stack size exceeded\n${EXPECTED}`);
});
