import { join } from 'node:path';
import { runDesktop } from './desktop/app.ts';
import { restoreExtraAuthorities } from './desktop/certificates.ts';
import { runSmokeTest } from './desktop/smoke-test.ts';

restoreExtraAuthorities();
const run = process.argv.includes('--smoke-test') ? runSmokeTest : runDesktop;

// Not awaited: Electron becomes ready only once this module has finished loading.
void run({
  outDir: join(import.meta.dirname, '..'),
  openLocalSeat: async (options) =>
    (await import('./node/local-node.ts')).openLocalSeat({
      ...options,
      startPractice: async (home) =>
        (await import('./practice/market.ts')).startPracticeMarket(home),
    }),
});
