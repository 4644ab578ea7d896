// Chromium with WebGPU on a software driver, and a plain web server for it.

import { execFileSync } from 'node:child_process';

import { chromium } from 'playwright-core';
import { preview } from 'vite';

/** With this flag, each shader that Dawn compiles arrives as a console message. */
export const DUMP_SHADERS = '--enable-dawn-features=dump_shaders,disable_symbol_renaming,disable_blob_cache';

/** These give a page a clock that ticks every 5 µs. */
const ISOLATED = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

/** @param {string[]} flags */
export function launch(...flags) {
  return chromium.launch({
    executablePath: execFileSync('bash', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
    args: ['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader', ...flags],
  });
}

/** Serves a folder's files as they are. @param {string} folder */
export async function serve(folder) {
  const server = await preview({
    configFile: false,
    root: folder,
    appType: 'mpa',
    logLevel: 'error',
    build: { outDir: folder },
    preview: { host: '127.0.0.1', port: 0, headers: ISOLATED },
  });
  return { url: String(server.resolvedUrls?.local[0]), close: () => server.close() };
}
