// The Vite plugin: hardens imported .wgsl files while building, so the page loads no WebAssembly.

import { createFilter, type FilterPattern, type Plugin, type Rollup } from 'vite';

import { harden, type HardenOptions, init, LoopguardError } from './index.js';

export interface PluginOptions extends Omit<HardenOptions, 'name' | 'report'> {
  /** Globs or expressions that pick among the .wgsl files; all by default. */
  include?: FilterPattern;
  /** The files to import unchanged, such as parts that are no shader on their own. */
  exclude?: FilterPattern;
}

/** A page often joins its files, so a function may have callers that we do not see. */
const DEFAULTS: HardenOptions = { for: 'dawn', keepSource: true, openModule: true };

/** Vite has made a module of a `?raw` import by the time that plugins see it. */
const RAW_PREFIX = 'export default ';

function asViteError(error: LoopguardError, path: string): Rollup.RollupError {
  const [{ message, file, line, column }] = error.diagnostics;
  const [, source = '', caret] = error.message.split('\n');
  if (line === 0 || !caret) return { message, id: path };
  // Vite's columns count from 0, and its overlay shows only a frame with a gutter.
  const frame = `${line} | ${source}\n${' '.repeat(String(line).length)} | ${caret}\n`;
  return { message, id: path, loc: { file: file || path, line, column: column - 1 }, frame };
}

export default function loopguard({ include, exclude, ...options }: PluginOptions = {}): Plugin {
  const isPicked = createFilter(include, exclude);
  return {
    name: 'loopguard',
    enforce: 'pre',
    config: () => ({
      // A worker is bundled on its own, with none of the page's plugins.
      worker: { plugins: () => [loopguard({ include, exclude, ...options })] },
      // Before Vite 8, the development server would move our code away from its WebAssembly.
      optimizeDeps: { exclude: ['loopguard'] },
    }),
    async transform(loaded, id) {
      const [path = id, query] = id.split('?');
      const flags = new URLSearchParams(query);
      if (!/\.wgsl$/i.test(path) || flags.has('url') || flags.has('inline')) return null;
      let code = flags.has('raw') ? (JSON.parse(loaded.slice(RAW_PREFIX.length)) as string) : loaded;
      code = code.replace(/^\uFEFF/, ''); // Browsers refuse a byte-order mark.
      if (isPicked(path)) {
        await init();
        try {
          code = harden(code, { ...DEFAULTS, ...options, name: path, report: false }).output;
        } catch (error) {
          if (!(error instanceof LoopguardError)) throw error;
          this.error(asViteError(error, path));
        }
      }
      return { code: RAW_PREFIX + JSON.stringify(code), map: { mappings: '' }, moduleType: 'js' };
    },
  };
}
