import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';

import { folderWith, load, resolve, ROOT } from './support/project.js';

const { analyze, harden, init, LoopguardError } = await load('loopguard');

const WASM = resolve('loopguard/loopguard.wasm');
const STEPPED = '@id(7) override step = 1u;\nfn f() { for (var i = 0u; i < 100u; i += step) {} }';

test('a call needs init, which may be tried again', async () => {
  assert.throws(() => harden(''), /await init\(\) first/);
  await assert.rejects(init(pathToFileURL(`${WASM}.missing`)), /cannot load loopguard.wasm.*ENOENT/);
  await assert.rejects(init(new TextEncoder().encode('<!doctype html>')), /cannot load loopguard.wasm/);
  await init(await WebAssembly.compile(readFileSync(WASM)));
  await init();
  assert.deepEqual(harden(''), { output: '', loops: [] });
});

test('the WebAssembly is at most 400 KB after gzip', (t) => {
  const { length } = gzipSync(readFileSync(WASM));
  t.diagnostic(`${length} bytes`);
  assert.ok(length <= 400_000);
});

test('a proof holds for any value of an override, unless the value is given', () => {
  assert.notEqual(analyze(STEPPED)[0].verdict, 'finite');
  assert.equal(analyze(STEPPED, { overrides: { step: 4 } })[0].tripCount, 25);
  assert.equal(analyze(STEPPED, { overrides: { 7: '10u' } })[0].tripCount, 10);
  assert.notEqual(analyze(STEPPED, { overrides: { step: 0 } })[0].verdict, 'finite');
  assert.throws(() => analyze(STEPPED, { overrides: { stop: 1 } }), /no override is called 'stop'/);
});

test("harden's report is analyze's, and can be left out", () => {
  assert.deepEqual(harden(STEPPED).loops, analyze(STEPPED));
  assert.deepEqual(harden(STEPPED, { report: false }), { output: harden(STEPPED).output, loops: [] });
});

test('#line moves a loop, but not its line in the input', () => {
  const [{ file, line, inputLine }] = analyze(`#line 40 "template"\n${STEPPED}`);
  assert.deepEqual([file, line, inputLine], ['template', 41, 3]);
});

test('a refusal says where', () => {
  const call = () => harden('fn f() {\n  let x = nothing;\n}', { name: 'blur.wgsl' });
  assert.throws(call, LoopguardError);
  assert.throws(call, {
    kind: 'refused',
    message: "blur.wgsl:2:11: error: unknown name 'nothing'\n  let x = nothing;\n          ^",
    diagnostics: [{ line: 2, column: 11, file: '', message: "unknown name 'nothing'" }],
  });
});

test('a wrong argument is named', () => {
  assert.throws(() => harden(new Uint8Array(4)), /must be a string/);
  const wrong = [
    { openmodule: true },
    { for: 'metal' },
    { for: 'toString' },
    { signedWrap: 'false' },
    { overrides: new Map() },
    { name: 4 },
    ...[-1, 0.5, 2n ** 64n, '4'].map((counterStart) => ({ counterStart })),
  ];
  for (const options of wrong) {
    assert.throws(() => harden('', options), { kind: 'bad-options', message: RegExp(`'${Object.keys(options)}'`) });
  }
  assert.deepEqual(harden(STEPPED, { counterStart: 2n ** 64n - 1n, for: undefined }), harden(STEPPED));
});

test('the types serve a strict project that has no others', () => {
  const folder = folderWith({
    'main.mts': `import { analyze, harden, type Loop, wrapDevice } from 'loopguard';
      export const loops: Loop[] = analyze(harden('', { for: 'dawn' }).output);
      export const wrap = (device: Parameters<typeof wrapDevice>[0]) => wrapDevice(device);
      // @ts-expect-error
      harden('', { for: 'metal' });`,
  });
  const tsc = join(ROOT, 'bindings/js/node_modules/.bin/tsc');
  const flags = ['--strict', '--noEmit', '--module', 'nodenext', '--skipDefaultLibCheck', '--types', 'loopguard'];
  const { status, stdout } = spawnSync(tsc, [...flags, 'main.mts'], { cwd: folder, encoding: 'utf8' });
  assert.deepEqual([stdout, status], ['', 0]);
});
