// npm run bench [-- PART [WORK]]. These are measurements, not tests: a missed target is reported.
import { cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { installReference } from '../support/reference/install.ts';
import { inLoopbackNamespace } from '../support/reference/namespace.ts';
import { figure, median, table, verdict } from './figures.ts';

const [part, only] = process.argv.slice(2);
const here = (file: string) => join(import.meta.dirname, file);

const AGAINST_REFERENCE = [
  ['claim', 'Offer to claim', 'ms', 1],
  ['small', 'Award to result, small from-scratch job', 'ms', 0.8],
  [
    'contribution',
    'Award to result, a further contribution to a 5,000-file, 20 MB repository',
    'ms',
    0.2,
  ],
  [
    'flood',
    'Offer to claim, right behind 2,000 offers from a buyer who is not admitted',
    'ms',
    0.6,
  ],
  ['start', 'Start to first heartbeat', 'ms', 1.5],
  ['memory', 'Resident memory after 15 paid jobs', 'MiB', 4],
];

async function reference() {
  await installReference();
  const samples = await inLoopbackNamespace(here('against-reference.ts'), 'againstReference', {
    only,
  });
  const rows = AGAINST_REFERENCE.filter(([key]) => samples[key]).map(
    ([key, work, unit, target]) => {
      const [theirs, ours] = [median(samples[key].reference), median(samples[key].ours)];
      const ratio = ours / theirs;
      return [
        work,
        `${figure(theirs)} ${unit}`,
        `${figure(ours)} ${unit}`,
        ratio.toFixed(2),
        `${target}, ${verdict(ratio <= target)}`,
      ];
    },
  );
  return table(['Work', 'Reference', 'Boxseat', 'Ratio', 'Target'], rows);
}

const PARTS = { reference };

if (part && !PARTS[part]) throw new Error(`Name a part: ${Object.keys(PARTS).join(', ')}.`);
console.log(
  `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.versions.node}`,
);
for (const measure of part ? [PARTS[part]] : Object.values(PARTS))
  console.log(`\n${await measure()}`);
