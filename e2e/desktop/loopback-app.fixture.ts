// main/index.ts, but with a hosted market on loopback, whose addresses come in --hosted=JSON.
import { join } from 'node:path';
import { runDesktop } from '../../main/desktop/app.ts';

void runDesktop({
  outDir: join(import.meta.dirname, '../../out'),
  startPractice: async (home) =>
    (await import('../../main/practice/market.ts')).startPracticeMarket(home),
  hosted: JSON.parse(process.argv.findLast((word) => word.startsWith('--hosted='))?.slice(9) ?? ''),
});
