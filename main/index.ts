import { join } from 'node:path';
import { runDesktop } from './desktop/app.ts';

// Not awaited: Electron becomes ready only once this module has finished loading.
void runDesktop({
  outDir: join(import.meta.dirname, '..'),
  startPractice: async (home) => (await import('./practice/market.ts')).startPracticeMarket(home),
});
