// main/index.ts, but with a hosted market on loopback, whose addresses come in --hosted=JSON.
import { join } from 'node:path';
import { runDesktop } from '../../main/desktop/app.ts';

const hosted = JSON.parse(
  process.argv.findLast((word) => word.startsWith('--hosted='))?.slice(9) ?? '',
);

void runDesktop({
  outDir: join(import.meta.dirname, '../../out'),
  openLocalSeat: async (options) =>
    (await import('../../main/node/local-node.ts')).openLocalSeat({
      ...options,
      hosted,
      startPractice: async (home) =>
        (await import('../../main/practice/market.ts')).startPracticeMarket(home),
    }),
});
