import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';

import { launch, serve } from './support/browser.js';
import { folderWith, load } from './support/project.js';

const { harden, init } = await load('loopguard');
const { default: loopguard } = await load('loopguard/vite');
const { build, createServer } = await load('vite');
await init();

const SHADER = '// Counts, with "größe" and `${x}`.\r\nfn f(n: u32) { for (var i = 0u; i < n; i += 2u) {} }\r\n';
const PART = 'fn g() { elsewhere(); }';
const forDawn = (code) => harden(code, { for: 'dawn', keepSource: true }).output;
const APP = {
  'index.html': '<link rel="icon" href="data:,"><script type="module" src="main.js"></script>',
  'shader.wgsl': SHADER,
  'parts/part.wgsl': PART,
  'worker.js': "import code from './shader.wgsl'; postMessage(code);",
  'main.js': `import { harden, init } from 'loopguard';
    import plain from './shader.wgsl';
    import raw from './shader.wgsl?raw';
    import url from './shader.wgsl?url';
    import part from './parts/part.wgsl';
    import rawPart from './parts/part.wgsl?raw';
    const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    const inWorker = await new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
    await init();
    const fetched = await (await fetch(url)).text();
    globalThis.seen = { plain, raw, inWorker, part, rawPart, atRunTime: harden(fetched).output };`,
};
const SEEN = {
  plain: forDawn(SHADER),
  raw: forDawn(SHADER),
  inWorker: forDawn(SHADER),
  part: PART,
  rawPart: PART,
  atRunTime: harden(SHADER).output,
};

const configFor = (root, options = { exclude: '**/parts/**' }) => ({
  root,
  logLevel: 'silent',
  cacheDir: join(root, 'node_modules/.vite'),
  plugins: [loopguard(options)],
  server: { host: '127.0.0.1', port: 0 },
});

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

async function open(url) {
  const page = await browser.newPage();
  await page.goto(url);
  return page;
}

const seenOn = async (page) => (await page.waitForFunction(() => globalThis.seen)).jsonValue();

test('a build hardens each kind of import, and can hold the library too', async (t) => {
  assert.match(SEEN.plain, /größe[^]*var left/);
  const root = folderWith(APP);
  await build(configFor(root));
  const server = await serve(join(root, 'dist'));
  t.after(server.close);
  assert.deepEqual(await seenOn(await open(server.url)), SEEN);
});

test('so does the development server, which follows edits and shows errors', async (t) => {
  const root = folderWith(APP);
  const server = await (await createServer(configFor(root))).listen();
  t.after(() => server.close());
  const page = await open(server.resolvedUrls.local[0]);
  assert.deepEqual(await seenOn(page), SEEN);

  const edited = SHADER.replace('2u', '8u');
  writeFileSync(join(root, 'shader.wgsl'), edited);
  const hasBoth = (code) => globalThis.seen?.raw === code && globalThis.seen.plain === code;
  await page.waitForFunction(hasBoth, forDawn(edited));

  writeFileSync(join(root, 'shader.wgsl'), '\nconst x = nothing;');
  const overlay = await page.locator('vite-error-overlay .window').innerText();
  assert.match(overlay, /unknown name 'nothing'[^]*shader\.wgsl:2:10[^]*const x = nothing;/);
});

/** The value of a module that imports `code`. */
async function imported(code, suffix, options) {
  const root = folderWith({ 'shader.wgsl': code, 'main.js': `export { default } from './shader.wgsl${suffix}';` });
  const lib = { entry: 'main.js', formats: ['es'] };
  const [{ output }] = await build({ ...configFor(root, options), build: { lib, write: false } });
  return (await import(`data:text/javascript,${encodeURIComponent(output[0].code)}`)).default;
}

for (const suffix of ['', '?raw']) {
  test(`an error in shader.wgsl${suffix} stops a build, and points into the file`, async () => {
    await assert.rejects(imported('\nconst x = nothing;', suffix), ({ errors: [{ plugin, message, loc, frame }] }) => {
      assert.deepEqual([plugin, message, loc.line, loc.column], ['loopguard', "unknown name 'nothing'", 2, 10]);
      assert.match(loc.file, /shader\.wgsl$/);
      assert.equal(frame, '2 | const x = nothing;\n  |           ^\n');
      return true;
    });
  });

  test(`shader.wgsl${suffix} may have a byte-order mark`, async () => {
    assert.equal(await imported(`\uFEFF${SHADER}`, suffix), forDawn(SHADER));
  });
}

test("the plugin takes harden's options", async () => {
  assert.equal(await imported(SHADER, '', { for: undefined, keepSource: false }), harden(SHADER).output);
  await assert.rejects(imported(SHADER, '', { keepsource: true }), /unknown option 'keepsource'/);
});

test('it trusts no call site, since a page may add more', async () => {
  const code = 'fn f(n: u32) { for (var i = 1u; i < n; i += 2u) {} }\n@compute @workgroup_size(1) fn main() { f(9); }';
  const [open, closed] = [await imported(code, ''), await imported(code, '', { openModule: false })];
  assert.equal(open, harden(code, { for: 'dawn', keepSource: true, openModule: true }).output);
  assert.equal(closed, forDawn(code));
  assert.notEqual(open, closed);
});
