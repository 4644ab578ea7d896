// The package against the native command, on the checkout's shaders or on those of $LOOPGUARD_SHADERS.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve as resolvePath } from 'node:path';
import { test } from 'node:test';

import { folderWith, load, resolve, ROOT } from './support/project.js';

const { analyze, harden, init } = await load('loopguard');
await init();

const COMMAND = join(ROOT, 'build/loopguard');
const FOLDERS = process.env.LOOPGUARD_SHADERS?.split(':') ?? ['bench', 'examples', 'test'];

const found = FOLDERS.map((folder) => resolvePath(ROOT, folder)).flatMap((folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.wgsl'))
    .map((name) => readFileSync(join(folder, name), 'utf8')),
);
const matmul = readFileSync(join(ROOT, 'examples/matmul.wgsl'), 'utf8');
// For the writer of floats in wasm/stand_ins.cc. The last reads back only with a double's digits.
const numbers = [
  ...Array.from({ length: 76 }, (_, at) => ['1', '1.5', '1.234', '1.2345678'].map((n) => `${n}e${at - 38}`)).flat(),
  ...Array.from({ length: 276 }, (_, at) => [`0x1p${at - 149}`, `0x1.fffffep${at - 149}`]).flat(),
  '0x1.fffffep127',
  '0x1.5c87fap-84',
];
const made = [
  '',
  '\uFEFF' + matmul.replaceAll('\n', '\r\n'),
  `#line 70 "größe.in"\n${matmul}`,
  '#line 70 "größe.in"\nfn f() { /* 😀 */ 変数 = 1; }',
  'fn f() {}\0',
  `var<private> f: f32; fn g() { ${numbers.map((number) => `f = ${number};`).join('\n')} }`,
];
const shaders = Object.fromEntries([...found, ...made].map((code, index) => [`${index}.wgsl`, code]));
const folder = folderWith(shaders);

const command = (...words) =>
  spawnSync(COMMAND, [...words, ...Object.keys(shaders)], { cwd: folder, encoding: 'utf8', maxBuffer: 1 << 28 });

const ANALYSES = {
  '': {},
  '--for dawn': { for: 'dawn' },
  '--for wgpu': { for: 'wgpu' },
  '--no-signed-wrap': { signedWrap: false },
  '--open-module': { openModule: true },
};
const HARDENINGS = {
  ...ANALYSES,
  '--keep-source': { keepSource: true },
  '--keep-source --for dawn': { keepSource: true, for: 'dawn', report: false },
  '--no-entry-checks --counter-start 5000000000': { entryChecks: false, counterStart: 5e9 },
};

for (const [flags, options] of Object.entries(HARDENINGS)) {
  test(`harden ${flags} gives the command's bytes and messages`, (t) => {
    const out = folderWith({});
    const { stderr } = command('harden', '--out-dir', out, ...(flags.match(/\S+/g) ?? []));
    const written = new Set(readdirSync(out));
    t.diagnostic(`${written.size} written, ${Object.keys(shaders).length - written.size} refused`);
    assert.ok(written.size > found.length / 2 && written.has(Object.keys(shaders).at(-1)));
    for (const [name, code] of Object.entries(shaders)) {
      const call = () => harden(code, { ...options, name });
      if (written.has(name)) assert.equal(call().output, readFileSync(join(out, name), 'utf8'), name);
      else assert.throws(call, (error) => error.kind === 'refused' && stderr.includes(`${error.message}\n`), name);
    }
  });
}

/** As the command's JSON has it: in snake case, and without what is empty. */
function asJson(object) {
  const kept = Object.entries(object).filter(([key, value]) => key !== 'inputLine' && value !== '');
  return Object.fromEntries(kept.map(([key, value]) => [key.replace(/[A-Z]/g, '_$&').toLowerCase(), value]));
}

for (const [flags, options] of Object.entries(ANALYSES)) {
  test(`analyze ${flags} gives the command's report`, () => {
    const lines = command('analyze', '--format', 'json', ...(flags.match(/\S+/g) ?? [])).stdout.trim().split('\n');
    assert.equal(lines.length, Object.keys(shaders).length);
    for (const { file, ...expected } of lines.map((line) => JSON.parse(line))) {
      let actual;
      try {
        actual = { loops: analyze(shaders[file], options).map(asJson) };
      } catch (error) {
        actual = { error: asJson(error.diagnostics[0]) };
      }
      assert.deepEqual(actual, expected, file);
    }
  });
}

test("the version is the command's", () => {
  const { version } = JSON.parse(readFileSync(resolve('loopguard/package.json'), 'utf8'));
  assert.equal(execFileSync(COMMAND, ['--version'], { encoding: 'utf8' }), `loopguard ${version}\n`);
});
