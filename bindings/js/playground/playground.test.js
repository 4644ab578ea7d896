// Builds the page from ../dist, serves it from below the root of a plain server, and uses it in Chromium.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';

import { build } from 'vite';

import { launch, serve } from '../test/support/browser.js';
import { folderWith, load } from '../test/support/project.js';

const { harden, init } = await load('loopguard');
const firstSample = readFileSync(join(import.meta.dirname, 'samples/verdicts.wgsl'), 'utf8');
const UNKNOWN = 'fn f(x: f32) {\n  var y = x;\n  while y > 1.0 { y *= x; }\n}\n';
let browser, server, page, home, faults;

before(async () => {
  const folder = folderWith({});
  const outDir = join(folder, 'any/path');
  await build({ configFile: join(import.meta.dirname, 'vite.config.ts'), logLevel: 'error', build: { outDir } });
  [browser, server] = await Promise.all([launch('--disable-gpu'), serve(folder), init()]);
  home = `${server.url}any/path/`;
  page = await browser.newPage({ permissions: ['clipboard-read', 'clipboard-write'] });
  page.on('request', (request) => request.url().startsWith(home) || faults.push(request.url()));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
});
after(() => Promise.all([browser?.close(), server?.close()]));

/**
 * Loads the page anew. The test fails if that logs an error, or asks for anything outside its own folder.
 * The window is tall by default, as the editors draw only the lines near the screen.
 */
async function open(t, viewport = { width: 1280, height: 1200 }) {
  faults = [];
  t.after(() => assert.deepEqual(faults, []));
  const settle = () => page.locator('body[aria-busy=false]').waitFor();
  const texts = (selector) => page.locator(selector).filter({ visible: true }).allTextContents();
  await page.setViewportSize(viewport);
  await page.goto(home);
  await settle();
  return {
    settle,
    texts,
    summary: () => page.getByRole('status').innerText(),
    counts: () => texts('.count'),
    button: (name) => page.getByRole('button', { name }),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
    pick: (label) => page.getByLabel('Sample').selectOption({ label }).then(settle),
    hardenFor: (name) => page.getByRole('radio', { name }).check().then(settle),
    async paste(code) {
      await page.evaluate((text) => navigator.clipboard.writeText(text), code);
      await page.getByRole('textbox', { name: 'Shader in WGSL' }).focus();
      await page.keyboard.press('Control+A');
      await page.keyboard.press('Control+V');
      await settle();
    },
    /** The line above each note, and the note's first word. */
    notes: () =>
      page.locator('.note strong').filter({ visible: true }).evaluateAll((words) =>
        words.map((word) => {
          let line = word.closest('.note');
          while (!line.matches('.cm-line')) line = line.previousElementSibling;
          return [line.textContent.trim(), word.textContent];
        }),
      ),
  };
}

test('a good shader has a verdict under each loop, and the output and counts for each consumer', async (t) => {
  const ui = await open(t);
  assert.deepEqual(await ui.notes(), [
    ['for (var i = lane; i < size; i += 64u) {', 'conditional'],
    ['for (var rest = total; rest > 0u; rest /= 10u) {', 'finite'],
    ['while parent[node] != node {', 'unknown'],
    ['for (var k = 0u; k < 4u; k++) {', 'finite'],
  ]);
  assert.equal(await ui.summary(), '4 loops: 2 finite, 1 conditional, 1 unknown.');

  const trimmed = (lines) => lines.map((line) => line.trim());
  for (const [name, consumer, checks, fate] of [
    ['Dawn', 'dawn', '', "left to Dawn's counter"],
    ['wgpu', 'wgpu', '+ 1 entry check', 'gets a counter'],
    ['Any', undefined, '+ 1 entry check', 'gets a counter'],
  ]) {
    await ui.hardenFor(name);
    const { output, loops } = harden(firstSample, { for: consumer, keepSource: true });
    assert.deepEqual(await ui.texts('.note p'), loops.map((loop) => loop.reason));
    assert.deepEqual(await ui.texts('.note.unknown .facts'), [fate]);
    assert.deepEqual(await ui.counts(), ['4', '3', '1']);
    assert.equal((await ui.texts('.remark')).at(-1), checks);
    // Without the added lines it is the input, and without the removed ones the output.
    assert.deepEqual(trimmed(await ui.texts('#output .cm-line:not(.added)')), trimmed(firstSample.split('\n')));
    assert.deepEqual(await ui.texts('#output .cm-line:not(del)'), output.split('\n'));
    assert.doesNotMatch((await ui.texts('#output .added, #output del')).join(), /total \+=|score/);
    await ui.button('Copy').click();
    await ui.button('Copied').waitFor();
    assert.equal(await ui.clipboard(), output);
  }
});

test("every sample is hardened for wgpu, and wgpu's own WGSL for nothing else", async (t) => {
  const ui = await open(t);
  await ui.hardenFor('wgpu');
  for (const title of await page.getByRole('option').allTextContents()) {
    await ui.pick(title);
    assert.match(await ui.summary(), /^\d+ loops?: [^:]*$/, title);
  }
  await ui.pick("wgpu's own WGSL");
  assert.deepEqual(await ui.counts(), ['1', '–', '0']);
  for (const name of ['Dawn', 'Any']) {
    await ui.hardenFor(name);
    assert.match(await ui.summary(), /^Error at line 2, column 61: .*--for wgpu/);
  }
});

test('an invalid shader has its error in place, and nothing else until it is mended', async (t) => {
  const ui = await open(t);
  await ui.paste(UNKNOWN);
  await page.keyboard.type('const c = nothing;');
  await ui.settle();
  assert.deepEqual(await ui.notes(), [['const c = nothing;', 'error']]);
  assert.deepEqual(await ui.texts('.subject'), ['nothing']);
  assert.equal(await ui.summary(), "Error at line 5, column 11: unknown name 'nothing'");
  assert.deepEqual(await ui.counts(), ['–', '–', '–']);
  assert.deepEqual(await ui.texts('#output .cm-line'), []);
  assert.ok(await ui.button('Copy').isDisabled());

  await ui.button('Show in the shader').click();
  await page.keyboard.type('1; // ');
  await ui.settle();
  assert.deepEqual(await ui.notes(), [['while y > 1.0 { y *= x; }', 'unknown']]);

  await ui.paste('fn f() {');
  assert.deepEqual(await ui.notes(), [['fn f() {', 'error']]);
  assert.equal(await page.locator('.note').count(), 1);
});

test('the output stays where it was scrolled to, as far as the new one reaches', async (t) => {
  const ui = await open(t, { width: 1280, height: 500 });
  await ui.paste('// A line.\n'.repeat(40) + UNKNOWN + '// A line.\n'.repeat(40));
  const change = page.locator('#output del');
  const isInSight = async () => (await change.boundingBox()).y < 500;
  await ui.button('Next change').click();
  await page.waitForFunction(() => document.querySelector('#output .cm-scroller').scrollTop > 0);
  assert.ok(await isInSight());
  await ui.hardenFor('wgpu');
  assert.ok(await isInSight());
  await ui.paste('fn f() {}');
  assert.deepEqual(await ui.texts('#output .cm-line'), ['fn f() {}']);
});

test('a shader that cannot be edited keeps its verdicts', async (t) => {
  const ui = await open(t);
  await ui.paste(`const all = 1;\n${UNKNOWN}`);
  assert.match(await ui.summary(), /^1 loop: .* 1 unknown\. Error/);
  assert.deepEqual(await ui.texts('.note.unknown strong'), ['unknown']);
  assert.ok(await ui.button('Copy').isDisabled());
});

test('an empty shader is no error, and a sample does not take the place of yours for good', async (t) => {
  const ui = await open(t);
  await page.getByRole('textbox', { name: 'Shader in WGSL' }).press('Control+A');
  await page.keyboard.press('Delete');
  await ui.settle();
  assert.equal(await ui.summary(), 'The shader is empty.');
  assert.deepEqual(await ui.counts(), ['0', '0', '0']);
  assert.deepEqual(await ui.texts('.note, #output .cm-line'), []);

  await ui.paste('fn f() {}');
  assert.equal(await ui.summary(), 'No loops, so nothing to guard.');
  await ui.pick('Convolution');
  await ui.pick('Your shader');
  assert.deepEqual(await ui.texts('#shader .cm-line'), ['fn f() {}']);
});

test('places hold after #line, a byte-order mark, wide characters and any line break', async (t) => {
  const ui = await open(t);
  const starts = ['\ufeff', '/* 😀😀😀😀😀😀 */', '//\r\n//\r//\f//\u2028', '#line 70 "a.wgsl"\n\n', '\ufeff# 1\n\n#line 1\n'];
  for (const start of starts) {
    await ui.paste(`${start}fn f() { loop { break; } while false {} }\n`);
    assert.deepEqual(await ui.texts('.subject'), ['loop', 'while'], JSON.stringify(start));
    await ui.paste(`${start}const c = nothing;\n`);
    assert.deepEqual(await ui.texts('.subject'), ['nothing'], JSON.stringify(start));
  }
  await ui.paste('#line 70\n#line 5 oops\n');
  assert.deepEqual(await ui.notes(), [['#line 5 oops', 'error']]);
});

test('markup in a comment or a file name is text', async (t) => {
  const ui = await open(t);
  const markup = '<img src=/x><b>&amp;';
  await ui.paste(`#line 7 "${markup}"\n${UNKNOWN.replace('1.0 {', `1.0 /* ${markup} */ {`)}`);
  assert.deepEqual(await ui.texts('.facts'), [`gets a counter · ${markup}:9:3`]);
  assert.ok((await ui.texts('#output del')).join().includes(markup));
  assert.equal(await page.locator('main :is(img[src], b)').count(), 0);

  await ui.paste(`#line 7 "${markup}"\nconst c = nothing;`);
  for (const shown of ['#summary', '#notice', '.note']) assert.ok((await ui.texts(shown))[0].includes(markup), shown);
  assert.equal(await page.locator('main :is(img[src], b)').count(), 0);
});

test('the keyboard reaches each control, shows where it is, and is never trapped', async (t) => {
  const ui = await open(t);
  const tabTo = async (role, name) => {
    await page.keyboard.press('Tab');
    const outline = await page.getByRole(role, { name, exact: true }).evaluate(async (control) => {
      await new Promise((resolve) => setTimeout(resolve, 20)); // CodeMirror notes its focus after 10 ms.
      return control === document.activeElement && getComputedStyle(control.closest('.cm-editor') ?? control).outlineStyle;
    });
    assert.equal(outline, 'solid', name);
  };
  await tabTo('combobox', 'Sample');
  await page.keyboard.press('ArrowDown');
  await ui.settle();
  await tabTo('button', 'Next loop');
  await page.keyboard.press('Enter');
  assert.match(await page.locator('#shader .cm-announced').textContent(), /^line 7, column 3: unknown: lo \+ hi/);
  await tabTo('textbox', 'Shader in WGSL');
  for (const key of ['ArrowDown', 'End', 'Shift+Home']) await page.keyboard.press(key);
  await page.keyboard.type('let mid = lo + (hi - lo) / 2u;');
  await ui.settle();
  assert.deepEqual(await ui.notes(), [['while lo < hi {', 'finite']]);
  await tabTo('radio', 'Any');
  await page.keyboard.press('ArrowRight');
  await ui.settle();
  await tabTo('button', 'Next change');
  await page.keyboard.press('Space');
  assert.match(await page.locator('#output .cm-announced').textContent(), /^Line 7: \d+ lines added/);
  await tabTo('button', 'Copy');
  await page.keyboard.press('Enter');
  await ui.button('Copied').waitFor();
  assert.match(await ui.clipboard(), /left--/);
  await tabTo('textbox', 'Hardened shader');
  await page.keyboard.press('Tab');
  assert.equal(await page.locator('#output :focus').count(), 0);
});

test('nothing is wider than a narrow screen, in light or dark', async (t) => {
  const ui = await open(t, { width: 360, height: 640 });
  const tooWide = () =>
    page.locator('html, section, .cm-scroller').evaluateAll((all) => all.filter((box) => box.scrollWidth > box.clientWidth).length);
  const background = () => page.locator('body').evaluate((body) => getComputedStyle(body).backgroundColor);
  assert.equal(await tooWide(), 0);
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  assert.notEqual(await background(), light);
  await ui.paste(`const c = ${'long'.repeat(40)};`);
  assert.match(await ui.summary(), /longlong/);
  assert.equal(await tooWide(), 0);
});

test('a slow answer hides the last one, and does not hold up the next', async (t) => {
  const ui = await open(t);
  // From now on this worker never answers.
  const [worker] = page.workers();
  await worker.evaluate(() => {
    globalThis.postMessage = () => console.log('stalled');
  });
  const stalled = page.waitForEvent('console');
  await page.getByLabel('Sample').selectOption({ label: 'Convolution' });
  await stalled;
  assert.ok(await ui.button('Copy').isDisabled());
  await page.waitForFunction(() => getComputedStyle(document.querySelector('#output')).opacity === '0');
  await Promise.all([worker.waitForEvent('close'), ui.paste(UNKNOWN)]);
  assert.equal(await ui.summary(), '1 loop: 0 finite, 0 conditional, 1 unknown.');
});

test('a refused clipboard and a missing file are told, and the page goes on', async (t) => {
  await page.route('**/*.wasm', (route) => route.fulfill({ status: 404 }));
  const ui = await open(t);
  assert.match(await ui.summary(), /could not run.*404/);
  await page.unrouteAll();
  await ui.hardenFor('Dawn');
  assert.match(await ui.summary(), /^4 loops/);
  faults = []; // The browser has logged the 404.

  await page.evaluate(() => delete Navigator.prototype.clipboard);
  await ui.button('Copy').click();
  assert.match(await page.locator('#advice').innerText(), /refused the clipboard/);
  assert.match(await page.evaluate(() => getSelection().toString()), /^@group[^]*score\[4u/);
});
