import { expect, test } from 'vitest';
import { PLAIN_PRICES, spend } from '../../../e2e/fixtures/pricing.fixture.ts';
import { seatBench } from '../../../e2e/fixtures/seat.fixture.ts';
import { testKey } from '../../../e2e/support/practice.ts';
import { RelayConnection } from '../relay/connection.ts';
import { buildAward } from '../../protocol/buyer/decisions.ts';
import { KIND } from '../../protocol/kinds.ts';
import { readFunnel } from './funnel.ts';

const CODEX = { id: 'codex', name: 'codex', family: 'codex', state: 'healthy' };

async function pricedSeat(pricing = {}, { agents = {}, ...options } = {}) {
  const bench = await seatBench({ ...options, start: false });
  Object.assign(
    bench.config.pricing,
    { usd_per_btc: 100_000, usual_job_usd: 1, models: PLAIN_PRICES },
    pricing,
  );
  bench.config.agents = agents;
  if (agents.codex) bench.agents.push(CODEX);
  await bench.start();
  return bench;
}

async function agentFor(bench, terms) {
  const offer = bench.buyer.post({ amount: 5000, ...terms });
  return (await bench.buyer.claimOn(offer)).agents[0];
}

test('an offer below the margin is skipped with its sums, which its buyer is not told', async () => {
  const bench = await pricedSeat({ min_margin_percent: 20 });
  const [cheap, dear] = [1500, 1600].map((amount) => bench.buyer.post({ amount }));
  await bench.reaches(dear, 'claimed');
  expect(bench.seat.offer(dear.id).outlook.profitUsd).toBeCloseTo(1.599 * 0.855 - 1, 6);
  expect(bench.seat.offer(cheap.id)).toMatchObject({
    outlook: { profitUsd: expect.closeTo(0.28) },
    decision: {
      code: 'below_margin',
      sentence:
        'Its expected profit is $0.28, below your margin of 20% of $1.50: $1.50 kept after fees, 86% likely to be finished and paid, less $1.00 of model cost ($0.17 to $2.18 to finish, from your starting figure).',
    },
  });
  await expect.poll(() => bench.buyer.feedbackOn(cheap)).toEqual(['refusal below_rate']);
  expect(bench.buyer.fromSeat(KIND.feedback, cheap)[0].content).not.toMatch(/\d/);
  bench.seat.approve(cheap.id);
  expect(bench.fateOf(cheap)).toBe('claimed');
});

test('the agent with the best expected profit is taken, but the first one with no [pricing]', async () => {
  const bench = await pricedSeat({}, { agents: { codex: { usual_job_usd: 0.2 } } });
  expect(await agentFor(bench)).toBe('codex');
  delete bench.config.pricing.usd_per_btc;
  expect(await agentFor(bench)).toBe('claude');
});

test('waiting offers go by expected profit, not by price', async () => {
  const agents = { claude: { usual_job_usd: 4 }, codex: { usual_job_usd: 0.2 } };
  const bench = await pricedSeat({}, { agents, seller: { slots: 1 } });
  bench.seat.setHold('paused', true);
  const dearer = bench.buyer.post({ amount: 6000, wants: { agent: 'claude', capabilities: [] } });
  const better = bench.buyer.post({ amount: 3000 });
  await bench.reaches(better, 'paused');
  bench.seat.setHold('paused', false);
  await bench.reaches(better, 'claimed');
  await bench.reaches(dearer, 'at_capacity');
});

test('at its reserve a subscription gives way to another agent, and alone it holds the seat', async () => {
  const agents = { claude: { billing: 'subscription', reserve_percent: 30 }, codex: {} };
  const bench = await pricedSeat({}, { agents });
  expect(await agentFor(bench)).toBe('claude');
  const replyHeaders = { 'anthropic-ratelimit-unified-7d-utilization': '0.68' };
  await spend(bench.pricing.meter, 'maxplayer-probe-1', 1, { replyHeaders });
  expect(await agentFor(bench)).toBe('codex');
  await bench.reaches(
    bench.buyer.post({ wants: { agent: 'claude', capabilities: [] } }),
    'usage_reserve',
  );
  bench.agents.pop();
  await expect.poll(() => bench.seat.status().earning.code).toBe('usage_reserve');
});

test('the funnel says where each offer stopped, and who won a lost one and when', async () => {
  const bench = await pricedSeat({ min_margin_percent: 0 });
  const { buyer, clock, store } = bench;
  for (const amount of [1, 2, 500]) buyer.post({ amount });
  const { offer: paid } = await bench.delivered({ amount: 5000 });
  bench.credit({ offerId: paid.id, faceSats: 5000 });
  await bench.delivered({ amount: 5000 });
  const lost = buyer.post({ amount: 5000, target: undefined });
  const rival = testKey();
  const { kind, tags, content } = (await buyer.claimOn(lost)).event;
  const claim = buyer.send(
    rival.signer.sign({ kind, tags, content, created_at: lost.event.created_at + 7 }),
  );
  buyer.send(buyer.sign(buildAward(lost, { id: claim.id, seller: rival.pubkey })));
  await bench.reaches(lost, 'lost');

  const relay = new RelayConnection({
    url: bench.server.relayUrl,
    signer: bench.signer,
    clock,
    log: { info() {}, warn() {} },
  });
  relay.start();
  const funnel = () => readFunnel({ store, clock, relay });
  await expect
    .poll(async () => (await funnel()).lost)
    .toMatchObject([{ offerId: lost.id, winner: rival.pubkey, winnerSecs: 7 }]);
  await relay.stop();
  const { stages } = await funnel();
  expect(
    stages.map(({ name, offers, drops }) => [
      name,
      offers,
      ...drops.map((drop) => `${drop.code} ${drop.offers}`),
    ]),
  ).toEqual([
    ['seen', 6],
    ['claimed', 3, 'below_rate 2', 'below_margin 1'],
    ['won', 2, 'lost 1'],
    ['delivered', 2],
    ['paid', 1, 'delivered 1'],
  ]);
});
