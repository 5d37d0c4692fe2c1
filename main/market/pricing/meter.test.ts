import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  addMission,
  beginCall,
  DAY_MS,
  endCall,
  HOUR_MS,
  pricingBench,
  spend,
} from '../../../e2e/fixtures/pricing.fixture.ts';
import { Store } from '../../home/store/store.ts';
import { Problem } from '../../platform/problem.ts';
import { openProfitBooks } from './books.ts';

const UNLISTED = { start: { model: 'home-made' } };
const windowAt = (used, resetsAt) => ({
  replyHeaders: {
    'anthropic-ratelimit-unified-5h-utilization': String(used),
    'anthropic-ratelimit-unified-5h-reset': String(resetsAt / 1000),
  },
});

describe('the stop-loss', () => {
  test('asks for an end near the cap, and refuses the call after the one that passes it', async () => {
    const bench = pricingBench({ pricing: { stop_loss: 2 } });
    const job = bench.award({ sats: 1000 });
    const seen = [];
    for (let call = 0; call < 9; call++) {
      const { refusal, notice } = await spend(bench.meter, job, 0.3);
      seen.push(refusal?.code ?? (notice ? 'finish' : 'go'));
    }
    expect(seen.join(' ')).toBe('go go go go finish finish finish cost_cap cost_cap');
    expect(bench.views.missionCost(job)).toMatchObject({
      modelCostUsd: 2.1,
      priceUsd: 1,
      capUsd: 2,
    });
    expect((await beginCall(bench.meter, job)).refusal.sentence).not.toMatch(/\d/);
  });

  test('lets only one of many parallel calls pass the cap', async () => {
    const bench = pricingBench({ pricing: { stop_loss: 1 } });
    const job = bench.award({ sats: 1000 });
    const call = async () => {
      const admission = await beginCall(bench.meter, job);
      await nextTurn();
      if (!admission.refusal) endCall(admission, 0.6);
    };
    await Promise.all(Array.from({ length: 8 }, call));
    expect(bench.views.missionCost(job)).toMatchObject({ calls: 2, modelCostUsd: 1.2 });
  });

  test('leaves calls parallel while they cannot reach the cap', async () => {
    const bench = pricingBench({ pricing: { stop_loss: 1 } });
    const job = bench.award({ sats: 1_000_000 });
    await Promise.all([1, 2, 3].map(() => beginCall(bench.meter, job)));
    expect(bench.views.missionCost(job).calls).toBe(3);
  });

  test('holds for a model with no price, whose cost still shows as unknown', async () => {
    const bench = pricingBench({ pricing: { stop_loss: 1 } });
    const job = bench.award({ sats: 1000 });
    await spend(bench.meter, job, 41, UNLISTED);
    expect((await beginCall(bench.meter, job)).refusal.code).toBe('cost_cap');
    expect(bench.views.missionCost(job).modelCostUsd).toBeUndefined();
  });

  test("keeps the rate of the claim, and gives a free job the cap of the seat's price", () => {
    const bench = pricingBench({ pricing: { stop_loss: 2 }, seller: { rate_sats: 500 } });
    const jobs = [bench.award({ sats: 1000 }), bench.award({ sats: 0 })];
    bench.config.pricing.usd_per_btc = 50_000;
    expect(jobs.map((job) => bench.views.missionCost(job).capUsd)).toEqual([2, 1]);
  });

  test("does not apply to the operator's own missions, nor where it is not set", async () => {
    const [guarded, plain] = [pricingBench({ pricing: { stop_loss: 1 } }), pricingBench()];
    addMission(guarded.store, 'mine');
    for (const [{ meter }, job] of [
      [guarded, 'mine'],
      [plain, plain.award()],
    ]) {
      await spend(meter, job, 500);
      expect(await beginCall(meter, job)).toEqual({ record: expect.any(Function) });
    }
  });
});

test('a call that a crash cuts off is in the books at once, and counts towards the cap', async () => {
  const bench = pricingBench({ pricing: { stop_loss: 1 } }, { onDisk: true });
  const job = bench.award({ sats: 1000 });
  await spend(bench.meter, job, 0.5);
  await beginCall(bench.meter, job, { requestBytes: 2400 });
  const store = new Store(bench.file, { readOnly: true });
  const { entries } = openProfitBooks({ ...bench, store, config: () => bench.config }).books();
  store.close();
  expect(entries).toMatchObject([{ modelCostUsd: 1.1, calls: 2, estimatedCalls: 1 }]);
  bench.open();
  expect((await beginCall(bench.meter, job)).refusal.code).toBe('cost_cap');
});

test('a call that the provider refuses costs nothing', async () => {
  const bench = pricingBench();
  await spend(bench.meter, 'maxplayer-probe-1', 0, { status: 529 });
  expect(bench.views.books().entries).toEqual([]);
});

test('an unknown price stays unknown until the operator gives one', async () => {
  const bench = pricingBench();
  const job = bench.award();
  await spend(bench.meter, job, 2, { ...UNLISTED, model: 'Home-Made-2026-01-31' });
  expect(bench.views.books()).toMatchObject({
    totals: { modelCostUsd: undefined, profitUsd: undefined, unknownCosts: 1 },
    warnings: [{ code: 'unknown_price' }],
  });
  bench.config.pricing.models['home-made'] = { input: 0, output: 100 };
  bench.pricing.applySettings();
  expect(bench.views.books().totals).toMatchObject({
    modelCostUsd: expect.closeTo(0.2),
    unknownCosts: 0,
  });
});

test.each([
  [
    { costUsd: 0.25, model: 'plain', tokens: { input: 9, output: 0, cacheRead: 0, cacheWrite: 0 } },
    0.25,
  ],
  [{ model: 'plain', tokens: { input: 500, output: 0, cacheRead: 0, cacheWrite: 0 } }, 0.5],
  [{ model: 'plain' }, undefined],
])('an agent beside the proxy that reports %j cost %s', async (turn, usd) => {
  const bench = pricingBench();
  const jobId = bench.award();
  await bench.meter.reported({ jobId, agentId: 'cursor', ...turn });
  bench.pricing.applySettings();
  expect(bench.views.missionCost(jobId).modelCostUsd).toBe(usd);
});

test('a disk that is full for ten seconds fails neither a call nor a turn, and loses no cost', async () => {
  const bench = pricingBench();
  const { meter, store, clock, views } = bench;
  const jobId = bench.award();
  // A pause with jitter would leave this clock between two milliseconds.
  const jitter = vi.spyOn(Math, 'random').mockReturnValue(0);
  onTestFinished(() => jitter.mockRestore());
  const full = vi.spyOn(store, 'transaction').mockImplementation(() => {
    throw new Problem('disk_unwritable', 'The disk is full.');
  });
  await meter.reported({ jobId, agentId: 'cursor', costUsd: 0.25 });
  const call = spend(meter, jobId, 1);
  await expect.poll(() => full.mock.calls.length).toBe(2);
  await clock.advance(10_000);
  full.mockRestore();
  await expect
    .poll(() => clock.advance(10_000).then(() => views.missionCost(jobId).modelCostUsd))
    .toBe(1.25);
  await call;
});

describe('a subscription', () => {
  test('is recognised by its usage windows, and costs only its overage by the call', async () => {
    const bench = pricingBench();
    const job = bench.award();
    const { replyHeaders } = windowAt(0.1, bench.clock.now() + HOUR_MS);
    await spend(bench.meter, job, 5, { replyHeaders });
    expect(bench.views.missionCost(job)).toMatchObject({
      modelCostUsd: 0,
      billing: 'subscription',
    });
    const overage = { ...replyHeaders, 'anthropic-ratelimit-unified-overage-in-use': 'true' };
    await spend(bench.meter, job, 2, { replyHeaders: overage });
    await spend(bench.meter, job, 1);
    expect(bench.views.missionCost(job)).toMatchObject({ modelCostUsd: 3, billing: 'metered' });
  });

  test('is booked by the day, also for the days that the seat was off', async () => {
    const bench = pricingBench({ agents: { claude: { monthly_usd: 365.25 / 12 } } });
    bench.pricing.applySettings();
    await bench.clock.advance(3 * DAY_MS);
    bench.config.agents.claude.monthly_usd *= 2;
    bench.pricing.applySettings();
    bench.pricing.applySettings();
    expect(bench.views.books().entries.map(({ modelCostUsd }) => modelCostUsd)).toEqual([
      2, 1, 1, 1,
    ]);
  });

  test('stops selling one job short of the reserve, until the window renews', async () => {
    const bench = pricingBench({
      agents: { claude: { billing: 'subscription', reserve_percent: 30 } },
    });
    const resetsAt = bench.clock.now() + HOUR_MS;
    const reached = () => bench.pricing.bills.reserveReached('claude')?.sentence;
    const jobFrom = async (...shares) => {
      const job = bench.award();
      for (const used of shares) await spend(bench.meter, job, 1, windowAt(used, resetsAt));
      bench.end(job, 'paid');
    };
    await jobFrom(0.4, 0.52);
    expect(reached()).toBeUndefined();
    const second = bench.award();
    expect(reached()).toContain('52% of its 5-hour allowance');
    bench.end(second, 'failed');
    await jobFrom(0.52, 0.64);
    expect(reached()).toContain('the 30% that you keep');
    await bench.clock.advance(HOUR_MS);
    expect(reached()).toBeUndefined();
  });

  test("has its windows read from Codex's headers too", async () => {
    const bench = pricingBench();
    const replyHeaders = {
      'x-codex-primary-used-percent': '42',
      'x-codex-primary-reset-after-seconds': '600',
      'x-codex-secondary-used-percent': 'many',
    };
    await spend(bench.meter, bench.award(), 0, { status: 429, replyHeaders });
    expect(bench.pricing.bills.view('claude').windows).toEqual([
      { name: '5-hour', used: 0.42, resetsAt: bench.clock.now() + 600_000 },
    ]);
  });
});

test('the daily limit counts selling alone, less what was paid, and ends at midnight', async () => {
  const bench = pricingBench({ pricing: { daily_loss_limit_usd: 5 } });
  const reached = () => bench.pricing.lossLimitReached()?.code;
  addMission(bench.store, 'mine');
  await spend(bench.meter, 'mine', 50);
  await bench.job({ costUsd: 4, state: 'failed' });
  expect(reached()).toBeUndefined();
  const owed = await bench.job({ sats: 2000, costUsd: 1, state: 'delivered' });
  expect(reached()).toBe('loss_limit');
  bench.end(owed, 'paid');
  expect(reached()).toBeUndefined();
  await spend(bench.meter, 'maxplayer-probe-1', 2);
  expect(reached()).toBe('loss_limit');
  await bench.clock.advance(12 * HOUR_MS);
  expect(reached()).toBeUndefined();
});
