import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { describe, expect, test } from 'vitest';
import {
  addMission,
  DAY_MS,
  HOUR_MS,
  pricingBench,
  spend,
} from '../../../e2e/fixtures/pricing.fixture.ts';
import { folderOf } from '../../../e2e/stored/stored.ts';
import { testConfig } from '../../../e2e/support/config.ts';
import { tempDir } from '../../../e2e/support/temp.ts';
import { Store } from '../../home/store/store.ts';
import { systemClock } from '../../platform/clock.ts';
import { openProfitBooks } from './books.ts';

const near = (usd) => expect.closeTo(usd, 6);
const NO_RATE = { pricing: { usd_per_btc: undefined } };

test('paid, failed and unpaid jobs, own missions and probes all count, and every breakdown adds up', async () => {
  const bench = pricingBench();
  const cheap = await bench.job({ sats: 100, costUsd: 14.4 });
  const failed = await bench.job({ costUsd: 21.6, state: 'failed', buyer: 'other' });
  const unpaid = await bench.job({ costUsd: 1, state: 'delivered' });
  await bench.clock.advance(DAY_MS);
  await bench.job({ sats: 30_000, costUsd: 2 });
  await bench.job({ costUsd: 30, state: 'delivered' });
  addMission(bench.store, 'mine');
  for (const job of ['mine', 'maxplayer-probe-1', 'maxplayer-probe-2'])
    await spend(bench.meter, job, 0.5);

  const report = bench.views.report(7);
  expect(report.totals).toEqual({
    jobs: 6,
    revenueSats: 30_100,
    feeSats: 3012,
    keptSats: 27_088,
    revenueUsd: near(30.1),
    feesUsd: near(3.012),
    modelCostUsd: near(70.5),
    profitUsd: near(27.088 - 70.5),
    unknownCosts: 0,
  });
  for (const groups of [report.days, report.byAgent, report.byKind]) {
    expect(groups.reduce((total, { profitUsd }) => total + profitUsd, 0)).toBeCloseTo(
      27.088 - 70.5,
      6,
    );
  }
  expect(report.days.map(({ revenueSats }) => revenueSats)).toEqual([0, 0, 0, 0, 0, 100, 30_000]);
  expect(report.byBuyer.map(({ key, jobs }) => [key, jobs])).toEqual([
    ['buyer', 4],
    ['other', 1],
  ]);
  expect(report.worstLosses.map(({ missionId, outcome }) => [missionId, outcome])).toEqual([
    [failed, 'failed'],
    [cheap, 'paid'],
    [unpaid, 'unpaid'],
  ]);
});

test('a job keeps the rate of its payment, and the CSV keeps a title from being a formula', async () => {
  const bench = pricingBench();
  const job = await bench.job({ title: '=cmd|"x"', costUsd: 1, state: 'delivered' });
  bench.config.pricing.usd_per_btc = 200_000;
  bench.end(job, 'paid');
  bench.config.pricing.usd_per_btc = 50_000;
  const [header, line] = bench.views.csv().split('\r\n');
  expect(header).toContain(
    'kept_sats,usd_per_btc,rate_of,revenue_usd,fees_usd,model_cost_usd,profit_usd',
  );
  expect(line).toMatch(/^"2026-06-15",.*,"'=cmd\|""x""",.*,899,200000,"job",2,0.202,1,0.798,true$/);
});

describe('the warning on Home', () => {
  test.each([
    [{}, 100, /^losing_money .* kept 89 sats after fees.* \$14\.40: a loss of \$14\.31/],
    [NO_RATE, 100, /^losing_money .* worth more than \$16,179,775/],
    [NO_RATE, 20_000, /^no_rate .* worth more than \$80,004/],
    [{}, 20_000, /^$/],
  ])('with %j, for a job of %i sats that cost $14.40', async (settings, sats, words) => {
    const bench = pricingBench(settings);
    await bench.job({ sats, costUsd: 14.4 });
    expect(
      bench.views
        .glance()
        .warnings.map(({ code, sentence }) => `${code} ${sentence}`)
        .join(),
    ).toMatch(words);
  });

  test('is silent about a probe, own work and a payment that may yet come', async () => {
    const bench = pricingBench(NO_RATE);
    addMission(bench.store, 'mine');
    await spend(bench.meter, 'mine', 9);
    await spend(bench.meter, 'maxplayer-probe-1', 0.05);
    await bench.job({ costUsd: 3, state: 'delivered' });
    expect(bench.views.glance().warnings).toEqual([]);
    await bench.clock.advance(2 * HOUR_MS);
    expect(bench.views.glance().warnings[0].sentence).toMatch(/kept 0 sats.*a loss of \$3\.05\.$/);
  });
});

test('estimates are judged against finished jobs', async () => {
  const bench = pricingBench({ pricing: { usual_job_usd: 1 } });
  const jobs = [0.5, 2, 9, 9].map((usd) => [bench.award(), usd]);
  for (const [job, usd] of jobs) await spend(bench.meter, job, usd);
  for (const [job] of jobs.slice(0, 3)) bench.end(job, 'paid');
  expect(bench.views.report().accuracy).toEqual({
    jobs: 3,
    withinRange: 2,
    estimatedUsd: 3,
    actualUsd: 11.5,
    usualFactor: 2,
  });
});

test('"what if" counts real jobs as they turned out, suggests a price, and changes nothing', async () => {
  const bench = pricingBench();
  for (const sats of [100, 500, 5000, 8000]) await bench.job({ sats, costUsd: 1 });
  bench.addOffer({ sats: 50, verdict: 'skipped', code: 'below_rate' });
  bench.addOffer({ sats: 9000, verdict: 'skipped', code: 'buyer_blocked' });
  const before = structuredClone(bench.config);
  const { offers, current, asked, suggested, caution } = await bench.views.whatIf({ rateSats: 0 });
  expect(current).toMatchObject({
    rateSats: 100,
    claimed: 4,
    known: 4,
    profitUsd: near(12.236 - 4),
  });
  expect([offers, asked.claimed, asked.profitUsd < current.profitUsd]).toEqual([5, 5, true]);
  expect(suggested).toMatchObject({ rateSats: 5000, claimed: 2, profitUsd: near(11.698 - 2) });
  expect(caution).toContain('5 offers and 4 past jobs, which is too few');
  expect((await bench.views.whatIf({ rateSats: 0, marginPercent: 0 })).asked.claimed).toBe(2);
  expect((await bench.views.whatIf({ rateSats: 0, agentId: 'absent' })).suggested).toBeUndefined();
  expect(bench.config).toEqual(before);
});

test('"what if" never counts a failed job as paid, though its cost is unknown', async () => {
  const bench = pricingBench({ pricing: { usual_job_usd: 1 } });
  const jobId = bench.award({ sats: 5000 });
  await bench.meter.reported({ jobId, agentId: 'claude', model: 'plain' });
  bench.end(jobId, 'failed');
  const { current } = await bench.views.whatIf({ rateSats: 0 });
  expect(current).toMatchObject({ known: 1, keptUsd: 0, modelCostUsd: near(1) });
  // No price would help, so none is asked for.
  expect(bench.views.books().warnings).toEqual([
    { code: 'unknown_cost', sentence: expect.stringContaining('"claude" did not say') },
  ]);
});

test("a usual job is priced from the model, then the operator's figure, then the seat's own jobs", async () => {
  const bench = pricingBench({
    pricing: { models: { plain: { input: 3, output: 15, cache_read: 0.3, cache_write: 3.75 } } },
  });
  const usual = async () =>
    (await bench.views.usualJobs()).map(({ basis, cost }) => [basis, cost.meanUsd])[0];
  expect(await usual()).toEqual(['table', near(0.945)]);
  bench.config.pricing.usual_job_usd = 2;
  expect(await usual()).toEqual(['operator', near(2)]);
  for (let job = 0; job < 5; job++) await bench.job({ costUsd: 20 });
  expect(await usual()).toEqual(['history', near(0.3)]);
});

describe('a store of format 1', () => {
  function upgraded(change) {
    const file = join(tempDir(), 'boxseat.sqlite');
    const old = new DatabaseSync(file);
    old.exec(`BEGIN; ${readFileSync(join(folderOf(1), 'store.sql'), 'utf8')} ${change}; COMMIT`);
    old.close();
    return new Store(file);
  }

  test('shows what is known of its jobs, and the rest as unknown', () => {
    const store = upgraded(
      `UPDATE missions SET facts = json_set(facts, '$.usage.costUsd', 14.4) WHERE rowid = 1`,
    );
    const { entries, totals } = openProfitBooks({
      store,
      clock: systemClock,
      config: testConfig,
    }).books();
    store.close();
    expect(entries.filter(({ offerId }) => offerId)).toMatchObject([
      {
        outcome: 'paid',
        keptSats: 100,
        tokens: 324,
        modelCostUsd: undefined,
        revenueUsd: undefined,
      },
      { outcome: 'paid', keptSats: 100, tokens: 301, modelCostUsd: 14.4, profitUsd: undefined },
    ]);
    expect(totals).toMatchObject({ revenueSats: 200, modelCostUsd: 14.4, profitUsd: undefined });
  });

  test.each([
    [
      [300, 69],
      [300, 64],
    ],
    [
      [367, 2],
      [364, 0],
    ],
  ])(
    'books platform fees of %j as %j, once 364 of them have left the wallet',
    ([first, second], booked) => {
      const store =
        upgraded(`UPDATE wallet_credits SET platform_fee_sats = iif(id = 1, ${first}, ${second});
      INSERT INTO wallet_credits VALUES (NULL, 'still owed', 99, 0, '', 100, 0, 10);
      INSERT INTO wallet_transfers (kind, state, mint, sats, fee_sats, at, terms)
        VALUES ('fee', 'done', '', 362, 2, 0, '{"clearsSats":369}')`);
      const fees = store.all('SELECT platform_fee_sats AS sats FROM wallet_credits ORDER BY id');
      store.close();
      expect(fees.map(({ sats }) => sats)).toEqual([...booked, 10]);
    },
  );
});
