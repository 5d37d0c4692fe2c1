import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

// The fallback runtime is Electron 41, and the command line runs on Node 22.13.
const nodeTarget = 'node22.13';
const chromeTarget = 'chrome146';
// The notices of every package that a bundle holds.
const license = { fileName: 'THIRD-PARTY-LICENSES.md' };

export default defineConfig({
  main: {
    // ws probes for two optional native add-ons, which a bundle cannot hold.
    define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
    build: {
      target: nodeTarget,
      license,
      externalizeDeps: false,
      rolldownOptions: {
        input: { index: 'main/index.ts', cli: 'main/cli.ts' },
        external: ['bufferutil', 'utf-8-validate'],
        // V8 keeps each file's text, at two bytes a character if any of them needs two.
        output: { charset: 'ascii', comments: false },
      },
    },
  },
  preload: {
    build: {
      target: nodeTarget,
      externalizeDeps: false,
      // A sandboxed preload cannot be an ES module.
      rolldownOptions: { input: 'preload/index.ts', output: { format: 'cjs' } },
    },
  },
  renderer: {
    root: 'renderer',
    plugins: [react()],
    build: {
      target: chromeTarget,
      license,
      minify: true,
      rolldownOptions: { input: 'renderer/index.html' },
    },
  },
});
