import { expect, test } from 'vitest';
import { makeJobs, MARKETS } from '../../../e2e/profit/market.ts';
import { compareStrategies, UNPAID_CAPS } from '../../../e2e/profit/strategies.ts';
import { fitEstimator } from './estimator.ts';

const JOB = { kind: 'new', taskBytes: 500, buyer: 'regular', priceSats: 10_000 };
const TERMS = {
  usdPerBtc: 100_000,
  rateSats: 100,
  owesPlatformFee: true,
  mintFeeSats: 2,
  isMetered: () => true,
};
const past = (times, job) =>
  Array(times).fill({ ...JOB, agentId: 'a', costUsd: 1, end: 'paid', ...job });

function outlook(history, { agentId = 'a', model, ...job } = {}, terms = {}) {
  return fitEstimator(history, () => 1).outlook(
    { ...JOB, ...job },
    { agentId, model },
    { ...TERMS, ...terms },
  );
}

test("with no history, the operator's figure is the mean, and both fees come off the price", () => {
  expect(outlook([])).toMatchObject({
    priceUsd: 10,
    keptUsd: 8.998,
    paidChance: 0.95 * 0.9,
    cost: { lowUsd: expect.closeTo(0.17), meanUsd: 1, highUsd: expect.closeTo(2.18) },
    profitUsd: expect.closeTo(8.998 * 0.855 - 1, 6),
  });
});

test('with no figure either there is no estimate, except that a subscription costs nothing more', () => {
  const estimator = fitEstimator([], () => undefined);
  expect(estimator.outlook(JOB, { agentId: 'a' }, TERMS)).toBeUndefined();
  expect(
    estimator.outlook(JOB, { agentId: 'a' }, { ...TERMS, isMetered: () => false }).spentUsd,
  ).toBe(0);
});

test('ten jobs outweigh a figure that is far too low', () => {
  const { lowUsd, highUsd } = outlook(past(10, { costUsd: 14.4 })).cost;
  expect([lowUsd > 4, lowUsd < 14.4, highUsd > 14.4]).toEqual([true, true, true]);
});

test.each([
  { agentId: 'b' },
  { model: 'large' },
  { kind: 'change' },
  { taskBytes: 20_000 },
  { repository: 'https://git.example/big' },
])('it learns that %j makes a job dear', (trait) => {
  const history = [...past(20, {}), ...past(20, { ...trait, costUsd: 10 })];
  expect(outlook(history, trait).cost.meanUsd / outlook(history).cost.meanUsd).toBeGreaterThan(4);
});

test('a buyer who does not pay is marked down at once, and a good regular does not vouch for strangers', () => {
  const history = [...past(200, {}), ...past(2, { buyer: 'thief', end: 'unpaid' })];
  const chances = ['regular', 'stranger', 'thief'].map(
    (buyer) => outlook(history, { buyer }).paidChance,
  );
  expect(chances).toEqual([expect.closeTo(1), expect.closeTo(0.76), expect.closeTo(0.25)]);
  expect(outlook(past(3, { end: 'pending' })).paidChance).toBeGreaterThan(0.855);
});

test('a cap lowers both the cost and the chance of pay', () => {
  // The cap is at the median, so half the jobs end under it, and spend 15.87% of the mean.
  const capUsd = Math.exp(-0.5);
  const capped = outlook([], {}, { stopLoss: capUsd / 10 });
  expect(capped.paidChance).toBeCloseTo(0.855 / 2, 3);
  expect(capped.spentUsd).toBeCloseTo(0.1587 + capUsd / 2, 3);
});

test('a job that was stopped at its cap raises the estimate, and one that broke early does not lower it', () => {
  const mean = (job) =>
    outlook([...past(10, {}), ...past(10, { end: 'failed', ...job })]).cost.meanUsd;
  const plain = outlook(past(10, {})).cost.meanUsd;
  expect(mean({ failure: 'cost_cap' })).toBeGreaterThan(plain);
  expect(mean({ failure: 'signed_out', costUsd: 0.001 })).toBe(plain);
});

test.each(Object.keys(MARKETS))(
  'on 2,000 jobs it comes within a tenth of the best fixed price: %s',
  (name) => {
    const jobs = makeJobs(1, MARKETS[name]);
    const { fixedUsd, estimatesUsd, inRange } = compareStrategies(jobs, UNPAID_CAPS.Default);
    expect(estimatesUsd / fixedUsd).toBeGreaterThan(0.9);
    expect(inRange).toBeCloseTo(0.8, 1);
  },
);
