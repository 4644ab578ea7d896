// A page with no bundler, in which `import('loopguard')` gives the installed package.

import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { launch, serve } from './browser.js';
import { folderWith, resolve } from './project.js';

const PAGE = `<!doctype html>
<link rel="icon" href="data:,">
<script type="importmap">{ "imports": { "loopguard": "./loopguard/index.js" } }</script>`;

/** @param {Record<string, string>} files Beside the page. @param {string[]} flags For Chromium. */
export async function openSite(files = {}, ...flags) {
  const folder = folderWith({ 'index.html': PAGE, ...files });
  symlinkSync(dirname(resolve('loopguard')), join(folder, 'loopguard'));
  const [browser, server] = await Promise.all([launch(...flags), serve(folder)]);
  return {
    version: browser.version(),
    /** A page that shares no cache with another, and what it has logged or thrown so far. */
    async open() {
      const page = await browser.newPage();
      /** @type {string[]} */
      const log = [];
      page.on('console', (message) => log.push(message.text()));
      page.on('pageerror', (error) => log.push(`uncaught: ${error.message}`));
      await page.goto(server.url);
      return { page, log };
    },
    close: () => Promise.all([browser.close(), server.close()]),
  };
}

/** The counters that Dawn has added, in a log with DUMP_SHADERS. @param {string[]} log */
export const countersIn = (log) => log.join('\n').match(/OpName %\S+ "tint_loop_idx/g)?.length ?? 0;
