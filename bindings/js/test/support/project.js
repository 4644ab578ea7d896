// The project outside the checkout in which ../../run has installed the packed file.

import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

if (!process.env.LOOPGUARD_PROJECT) throw new Error('there is no project; use ./dev js');

export const PROJECT = process.env.LOOPGUARD_PROJECT;
export const ROOT = fileURLToPath(new URL('../../../..', import.meta.url));
export const resolve = createRequire(join(PROJECT, 'index.js')).resolve;

/** Imports a package as the project's own code would. @param {string} name */
export const load = (name) => import(pathToFileURL(resolve(name)).href);

/** A new folder in the project, with these files. @param {Record<string, string>} files */
export function folderWith(files) {
  const folder = mkdtempSync(join(PROJECT, 'app-'));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}
