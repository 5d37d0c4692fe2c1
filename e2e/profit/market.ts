// A made-up market with a seed. Its figures were chosen before any strategy was run on it.
import { createHash } from 'node:crypto';

export const USD_PER_BTC = 100_000;

const BUYERS = 60;
const NEVER_PAY = 0.15;
const OTHERS_PAY = 0.98;
const REPOSITORIES = 25;
const KINDS = [
  { kind: 'answer', share: 0.25, medianUsd: 0.15, fails: 0.03 },
  { kind: 'new', share: 0.35, medianUsd: 0.8, fails: 0.06 },
  { kind: 'change', share: 0.4, medianUsd: 1.5, fails: 0.12 },
];

/** How much of a job's true size a buyer sees when they name their price. */
export const MARKETS = {
  'Buyers price by the work': { insight: 1 },
  'Buyers price blindly': { insight: 0 },
};

function chanceFrom(seed) {
  let draws = 0;
  const uniform = () =>
    (createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() + 0.5) / 2 ** 32;
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return {
    uniform,
    /** Log-normal, with a median of 1. */
    factor: (deviation) => Math.exp(deviation * normal()),
    pick: (items) => {
      let left = uniform() * items.reduce((total, { share }) => total + share, 0);
      return items.find(({ share }) => (left -= share) <= 0) ?? items.at(-1);
    },
  };
}

/** Each job's fate is drawn here, so that every strategy meets the same one. */
export function makeJobs(seed, { insight }, count = 2000) {
  const { uniform, factor, pick } = chanceFrom(seed);
  const buyers = Array.from({ length: BUYERS }, (_, rank) => ({
    key: String(rank).padStart(64, '0'),
    share: 1 / (rank + 3),
    pays: uniform() < NEVER_PAY ? 0 : OTHERS_PAY,
    generosity: 2 * factor(0.5),
  }));
  const repositories = Array.from({ length: REPOSITORIES }, (_, rank) => ({
    url: `https://git.example/${rank}.git`,
    share: 1 / (rank + 2),
    difficulty: factor(0.6),
  }));
  return Array.from({ length: count }, () => {
    const { kind, medianUsd, fails } = pick(KINDS);
    const buyer = pick(buyers);
    const repository = kind === 'change' ? pick(repositories) : undefined;
    const taskBytes = Math.ceil(600 * factor(1));
    const visibleUsd = medianUsd * (taskBytes / 600) ** 0.4 * (repository?.difficulty ?? 1);
    const runaway = uniform() < 0.02 ? 8 : 1;
    const priceUsd = visibleUsd ** insight * buyer.generosity * factor(0.7);
    return {
      kind,
      taskBytes,
      repository: repository?.url,
      buyer: buyer.key,
      priceSats: Math.max(10, Number(((priceUsd * 1e8) / USD_PER_BTC).toPrecision(2))),
      costUsd: visibleUsd * factor(0.8) * runaway,
      fails: uniform() < fails,
      pays: uniform() < buyer.pays,
    };
  });
}
