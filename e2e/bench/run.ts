// npm run bench [-- PART [WORK] | real REPO COMMAND]. These are measurements, not tests: a missed target is reported.
import { cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { installReference } from '../support/reference/install.ts';
import { inLoopbackNamespace } from '../support/reference/namespace.ts';
import { testImage } from '../support/test-image.ts';
import { clusterFigures } from './cluster.ts';
import { figure, median, table, verdict } from './figures.ts';
import { realProject } from './real.ts';
import { windowFigures } from './window.ts';

const [part, only, ...more] = process.argv.slice(2);
const here = (file: string) => join(import.meta.dirname, file);

const AGAINST_REFERENCE = [
  ['claim', 'Offer to claim', 'ms', 1.5],
  ['afterDelivery', 'Offer to claim, right after a delivery', 'ms', 1.5],
  ['small', 'Award to result, small from-scratch job', 'ms', 2],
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

async function besideReference(file: string, name: string) {
  await installReference();
  const samples = await inLoopbackNamespace(here(file), name, {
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

async function sandboxes() {
  const input = { image: await testImage() };
  const { none, builtin, container } = await inLoopbackNamespace(
    here('own-seat.ts'),
    'sandboxCost',
    input,
  );
  const row = (mode, ms, target) => [
    mode,
    `${figure(ms)} ms`,
    `${figure(ms - none)} ms`,
    `${target} ms, ${verdict(ms - none <= target)}`,
  ];
  return table(
    ['Sandbox', 'Award to result', 'Added', 'Target'],
    [
      ['None', `${figure(none)} ms`, '', ''],
      row('Built-in', builtin, 100),
      row('Container path', container, 1000),
    ],
  );
}

const GROWTH = {
  history: 'Start with 10,000 stored offers',
  repository: 'A further contribution to 2,000 files',
  transcript: 'A job with 1,000 transcript updates',
  proofs: 'A payment into a wallet of 28 proofs',
};

async function growth() {
  const measured = await inLoopbackNamespace(here('own-seat.ts'), 'growth');
  const cell = ({ ms, mib }) => `${figure(ms)} ms, ${figure(mib)} MiB`;
  const rows = Object.entries(GROWTH).map(([key, work]) => {
    const [usual, tenfold] = measured[key];
    return [
      work,
      cell(usual),
      cell(tenfold),
      verdict(tenfold.ms <= usual.ms * 10 && tenfold.mib <= usual.mib * 10),
    ];
  });
  return table(['Work', 'Usual size', 'Ten times', 'No faster than the work'], rows);
}

async function endurance() {
  const input = { checkpoints: [100, 500, 1000], budgetMb: 5 };
  const measured = await inLoopbackNamespace(here('own-seat.ts'), 'endurance', input);
  const rows = measured.map(({ jobs, mib, files, workMib, storeMib }) => [
    figure(jobs),
    `${figure(mib)} MiB`,
    files,
    `${figure(workMib)} MiB`,
    `${figure(storeMib)} MiB`,
  ]);
  return table(
    ['Jobs', 'Resident memory', 'Open files', `Kept work (budget ${input.budgetMb} MB)`, 'Records'],
    rows,
  );
}

const reference = () => besideReference('against-reference.ts', 'againstReference');
const plain = () => besideReference('plain-relay.ts', 'onPlainRelay');

async function cluster() {
  await installReference();
  return clusterFigures();
}

const PARTS = {
  reference,
  plain,
  sandboxes,
  cluster,
  growth,
  endurance,
  window: () => windowFigures(only),
};

const NAMED = { ...PARTS, real: () => realProject(only, ...more) };

if (part && !NAMED[part]) throw new Error(`Name a part: ${Object.keys(NAMED).join(', ')}.`);
console.log(
  `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.versions.node}`,
);
for (const measure of part ? [NAMED[part]] : Object.values(PARTS))
  console.log(`\n${await measure()}`);
