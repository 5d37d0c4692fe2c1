import { expect, test } from 'vitest';
import { COMMIT, MINT, PUSHED, seatBench } from '../../e2e/fixtures/seat.fixture.ts';
import { unixNow } from '../platform/clock.ts';
import { buildAccept, buildReceipt, buildReject } from '../protocol/buyer/decisions.ts';
import { buildVerdict } from '../protocol/buyer/verdict.ts';
import { sealContent } from '../protocol/content.ts';
import { KIND } from '../protocol/kinds.ts';
import { readTradeEvent } from '../protocol/trade-event.ts';

const UNREADABLE = { errorCode: 'unsupported_input' };
const MENDED = { ...PUSHED, commit: 'd1'.repeat(20) };

async function reviewedSeat() {
  const bench = await seatBench({ seller: { slots: 10, accept_media_jobs: true } });
  const { server, service, clock, missions, buyer } = bench;
  return {
    bench,
    judge: async ({ offer, result }, outcome) => {
      clock.skip(1000);
      const { draft } = buildVerdict(offer, result, outcome);
      const verdict = service.signer.sign({ ...draft, created_at: unixNow(clock) });
      server.relay.inject(verdict);
      await expect
        .poll(() => bench.seat.offer(offer.id).events.map(({ id }) => id))
        .toContain(verdict.id);
    },
    repairs: () => missions.orders.filter((order) => order.repairs),
    finishRepair: ({ offer }, outcome) => missions.finish({ id: `${offer.id}-repair` }, outcome),
    results: ({ offer }) => buyer.fromSeat(KIND.result, offer),
    told: () =>
      bench.notices.filter(({ kind }) => kind === 'failure').map(({ sentence }) => sentence),
    story: ({ offer }) => bench.seat.offer(offer.id).timeline.at(-1).sentence,
  };
}

test('[V2.31 one-repair accepts] a repair outlasts a restart, replaces the held result, and is the only one', async () => {
  const { bench, judge, repairs, finishRepair, results, told } = await reviewedSeat();
  const trade = await bench.delivered({ lane: 'v2-public' });
  await judge(trade, UNREADABLE);
  await bench.stop();
  await bench.start();
  expect(bench.seat.status().slots.free).toBe(9);
  finishRepair(trade, MENDED);
  await expect.poll(() => results(trade)).toHaveLength(2);
  const result = readTradeEvent(results(trade)[0], trade.offer).value;
  expect(result.delivery).toMatchObject({
    commit: MENDED.commit,
    branch: `${trade.result.delivery.branch}-r`,
  });
  await judge(trade, UNREADABLE);
  expect([bench.fateOf(trade.offer), told()]).toEqual(['delivered', []]);
  await judge({ ...trade, result }, UNREADABLE);
  expect([bench.fateOf(trade.offer), repairs().length, told().length]).toEqual([
    'held_in_review',
    1,
    1,
  ]);
});

test('[V2.31 one-repair refuses] none after an unsafe rating, for an error that is not ours, on a bound branch, or of an image that was asked for', async () => {
  const { bench, judge, repairs, told } = await reviewedSeat();
  const lane = 'v2-public';
  const unsafe = await bench.delivered({ lane });
  await judge(unsafe, { unsafe: 0.8 });
  expect(told()).toEqual([expect.stringContaining('80% likely to be unsafe')]);
  await judge(unsafe, UNREADABLE);
  await judge(await bench.delivered({ lane }), { errorCode: 'provider_timeout' });
  const binding = { repo: 'https://git.example/a/b.git', branch: 'theirs' };
  await judge(await bench.delivered({ lane, binding }), UNREADABLE);
  await judge(await bench.delivered({ lane, output: 'image/png' }), UNREADABLE);
  await bench.settled();
  expect([repairs(), told().length]).toEqual([[], 5]);
  expect(bench.missions.orders.map((order) => order.wantsBinary)).toEqual([
    false,
    false,
    false,
    true,
  ]);
});

test('[V2.31 one-repair refuses] a repair is not sent if it fails, the buyer settles, or an unsafe rating comes meanwhile', async () => {
  const { bench, judge, finishRepair, results, story, told } = await reviewedSeat();
  const { buyer } = bench;
  const trades = [];
  for (let n = 0; n < 3; n++) trades.push(await bench.delivered({ lane: 'v2-public' }));
  for (const trade of trades) await judge(trade, UNREADABLE);
  const [failing, settled, unsafe] = trades;
  buyer.send(buyer.sign(buildAccept(settled.offer, settled.claim)));
  await bench.reaches(settled.offer, 'accepted');
  await judge(unsafe, { unsafe: 0.9 });
  const reason = { code: 'not_mended', sentence: 'Nothing changed.' };
  finishRepair(failing, { kind: 'failed', code: 'execution_failed', reason });
  for (const trade of [settled, unsafe]) finishRepair(trade, MENDED);
  await expect
    .poll(() => trades.map(story))
    .toEqual(
      ['could not be repaired', 'was dropped', 'was dropped'].map((words) =>
        expect.stringContaining(words),
      ),
    );
  await bench.settled();
  expect(trades.map((trade) => results(trade).length)).toEqual([1, 1, 1]);
  expect([bench.fateOf(failing.offer), told().length]).toEqual(['held_in_review', 2]);
  expect(buyer.feedbackOn(failing.offer).join()).not.toContain('error');
  expect(bench.seat.status().slots.free).toBe(10);
});

test('a repair waits out a pause and is none for a buyer who is no longer admitted, and the held result can still be rated or paid', async () => {
  const { bench, judge, repairs, finishRepair, results, told } = await reviewedSeat();
  const { buyer, missions, seat } = bench;
  const [trade, late] = [
    await bench.delivered({ lane: 'v2-public' }),
    await bench.delivered({ lane: 'v2-public' }),
  ];
  seat.setHold('paused', true);
  await judge(trade, UNREADABLE);
  await bench.settled();
  expect(missions.runs).toHaveLength(2);
  bench.clock.skip(20 * 60_000);
  seat.setHold('paused', false);
  finishRepair(trade, MENDED);
  bench.clock.skip(61_000);
  await expect.poll(() => results(trade)).toHaveLength(2);
  expect(repairs()[0].deadline).toBeGreaterThan(bench.clock.now());

  await judge(trade, { unsafe: 0.7 });
  expect([bench.fateOf(trade.offer), told().length]).toEqual(['held_in_review', 1]);
  buyer.send(buyer.sign(buildReceipt(buyer.party.signer, trade.offer, { ...trade, mint: MINT })));
  const kept = () =>
    bench.store.get('SELECT result FROM turns WHERE id = ?', trade.offer.id).result;
  await expect.poll(() => JSON.parse(kept())).toEqual({ commit: COMMIT });

  bench.config.seller.accept_offers_only_from = [];
  await judge(late, UNREADABLE);
  await bench.settled();
  expect(repairs()).toHaveLength(1);
});

test("a private rejection is put into words, with its explanation in either order, and no other's", async () => {
  const bench = await seatBench();
  const { buyer } = bench;
  const CAUSE = 'The buyer rejected it: the declared checks failed.';
  async function rejection(arrive) {
    const { offer, result } = await bench.delivered({ lane: 'v2-private-targeted' });
    const reject = buildReject(buyer.party, offer, result, {
      code: 'checks_failed',
      text: 'Two tests are red',
    });
    const sent = { event: buyer.sign(reject), wrap: buyer.wrap(reject.envelope.text) };
    for (const each of arrive(sent, offer, result)) buyer.send(each);
    await bench.reaches(offer, 'rejected');
    await bench.settled();
    return bench.seat.offer(offer.id).trade.reason.sentence;
  }
  const whole = `${CAUSE} They say: "Two tests are red"`;
  expect(await rejection(({ event, wrap }) => [wrap, event])).toBe(whole);
  expect(await rejection(({ event, wrap }) => [event, wrap])).toBe(whole);
  const withAnother = ({ event }, offer, result) => {
    const message = {
      type: 'rejection',
      offer_id: offer.id,
      award_id: result.awardId,
      text: 'Other',
    };
    return [
      event,
      buyer.wrap(sealContent(buyer.party, offer, bench.pubkey, message).envelope.text),
    ];
  };
  expect(await rejection(withAnother)).toBe(CAUSE);
  expect(JSON.stringify([bench.logged, bench.notices])).not.toContain('Two tests');
});
