// ../run node bench/time.js FILE...: times the installed package in Chromium, on these shaders and
// under TensorFlow.js. Prints the seconds as JSON, for bench/through_js.py at the root.

import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

import { DUMP_SHADERS } from '../test/support/browser.js';
import { resolve } from '../test/support/project.js';
import { countersIn, openSite } from '../test/support/site.js';
import { openTfjs } from '../test/support/tfjs.js';

const PAGES = 7;
const ROUNDS = 15;
/** What `wrapDevice` asks for. @type {import('loopguard').HardenOptions} */
const FOR_DAWN = { for: 'dawn' };

/**
 * In a page: the time to load, and for each round that of a call on each shader.
 * @param {{ shaders: string[], options: import('loopguard').HardenOptions, rounds: number }} job
 */
async function timeCalls({ shaders, options, rounds }) {
  const since = (/** @type {number} */ start) => (performance.now() - start) / 1000;
  const start = performance.now();
  const { harden, init } = await import('loopguard');
  await init();
  const load = since(start);
  const time = (/** @type {string} */ code) => {
    const start = performance.now();
    harden(code, options);
    return since(start);
  };
  return { load, rounds: Array.from({ length: rounds }, () => shaders.map(time)) };
}

/** Each operation's counters, without and with `wrapDevice`. */
async function countCounters() {
  const site = await openSite({}, DUMP_SHADERS);
  /** @type {Record<string, number[]>} */
  const counters = {};
  for (const wrapped of [false, true]) {
    const { names, run } = await openTfjs(site, wrapped);
    for (const name of names) (counters[name] ??= []).push(countersIn((await run(name)).log));
  }
  await site.close();
  return counters;
}

/** Each operation's times, without and with `wrapDevice`. @param {Awaited<ReturnType<typeof openSite>>} site */
async function timeOperations(site) {
  const pages = [await openTfjs(site, false), await openTfjs(site, true)];
  /** @type {Record<string, number[][]>} */
  const times = {};
  for (const name of pages[0].names) {
    times[name] = [[], []];
    for (const { run } of pages) await run(name); // Compiles its shaders.
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, { run }] of pages.entries()) times[name][index].push((await run(name)).seconds);
    }
  }
  return times;
}

const shaders = process.argv.slice(2).map((file) => readFileSync(file, 'utf8'));
const wasm = readFileSync(resolve('loopguard/loopguard.wasm'));
const starts = [];
for (let count = 0; count < PAGES; count++) {
  // A browser of its own has no compiled code to reuse.
  const site = await openSite();
  starts.push(await (await site.open()).page.evaluate(timeCalls, { shaders, options: FOR_DAWN, rounds: 1 }));
  await site.close();
}
const site = await openSite();
const { page } = await site.open();
const results = {
  browser: site.version,
  bytes: wasm.length,
  gzipped: gzipSync(wasm).length,
  starts,
  harden: await page.evaluate(timeCalls, { shaders, options: { report: false }, rounds: 100 }),
  forDawn: await page.evaluate(timeCalls, { shaders, options: FOR_DAWN, rounds: 100 }),
  operations: await timeOperations(site),
  counters: await countCounters(),
};
await site.close();
console.log(JSON.stringify(results));
