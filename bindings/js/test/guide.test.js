// README.md works when pasted: in a new folder, its files are saved and its commands are run.

import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { test } from 'node:test';

import { launch, serve } from './support/browser.js';
import { PROJECT } from './support/project.js';

test('the guide works when pasted', async (t) => {
  const cwd = mkdtempSync(join(tmpdir(), 'loopguard-guide-'));
  t.after(() => rmSync(cwd, { recursive: true }));
  const run = (command) => execSync(command, { cwd, encoding: 'utf8' });
  const write = (name, text) => writeFileSync(join(cwd, name), text);
  copyFileSync(process.env.LOOPGUARD_PACKAGE, join(cwd, basename(process.env.LOOPGUARD_PACKAGE)));
  write('package.json', '{ "type": "module" }');

  const guide = readFileSync(new URL('../README.md', import.meta.url), 'utf8');
  const blocks = [...guide.matchAll(/^```(\w+)\n(.*\n)([^]*?)^```$/gm)];
  assert.ok(blocks.some(([, language]) => language === 'console'));
  for (const [, language, first, rest] of blocks) {
    if (language === 'sh') run(first + rest);
    else if (language === 'console') assert.equal(run(first.slice('$ '.length)), rest);
    else write(first.match(/^\/\/ (\S+)\n/)[1], rest);
  }

  // The rest of the reader's Vite project.
  symlinkSync(join(PROJECT, 'node_modules/vite'), join(cwd, 'node_modules/vite'));
  write('index.html', '<link rel="icon" href="data:,"><script type="module" src="page.js"></script>');
  write('blur.wgsl', 'fn f() { for (var i = 0; i < 8; i += 2) {} }');
  write('page.js', "import './main.js'; import code from './blur.wgsl'; console.log(globalThis.code = code);");
  run('node node_modules/vite/bin/vite.js build');

  const [browser, server] = await Promise.all([launch(), serve(join(cwd, 'dist'))]);
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  const log = [];
  page.on('console', (message) => log.push(message.text()));
  await page.goto(server.url);
  await page.waitForFunction(() => globalThis.code);
  assert.match(log.join('\n'), /^respelled\n[^]*var left = 4u/);
});
