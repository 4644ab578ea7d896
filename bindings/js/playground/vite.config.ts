import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

const at = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  root: at('.'),
  base: './', // So that it can be served from any path.
  resolve: { alias: { loopguard: at('../dist/index.js') } },
  build: { outDir: at('../../../build/playground'), emptyOutDir: true, license: { fileName: 'licenses.md' } },
});
