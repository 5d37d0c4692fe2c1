import { expect, test } from 'vitest';
import { dropFrames, eventOfKind } from '../../e2e/support/faults.ts';
import { KIND } from '../protocol/kinds.ts';
import { seatBench } from '../../e2e/fixtures/seat.fixture.ts';

const outboxSize = ({ store }) => store.get('SELECT count(*) AS n FROM outbox').n;

async function resultStuckInOutbox(bench, lose) {
  const offer = bench.buyer.post();
  await bench.buyer.award(offer);
  await bench.reaches(offer, 'awarded');
  const mend = dropFrames(bench.server.relay, lose);
  bench.missions.finish(offer);
  await bench.reaches(offer, 'delivered');
  await bench.stop();
  mend();
  return offer;
}

test('a restart resumes an awarded job, and neither reruns nor reclaims a delivered one', async () => {
  const bench = await seatBench();
  const done = await bench.delivered();
  const running = bench.buyer.post();
  await bench.buyer.award(running);
  await bench.reaches(running, 'awarded');
  await bench.stop();
  bench.missions.runs.length = 0;
  await bench.start();
  expect([bench.missions.runs, bench.missions.orders.length]).toEqual([[running.id], 2]);
  expect(bench.buyer.fromSeat(KIND.claim, done.offer)).toHaveLength(1);
});

test('an award that came while the seat was away starts the job, and the claim is not released', async () => {
  const bench = await seatBench();
  const offer = bench.buyer.post();
  await bench.buyer.claimOn(offer);
  await bench.stop();
  await bench.buyer.award(offer);
  bench.clock.skip(1000_000);
  await bench.start();
  await bench.reaches(offer, 'awarded');
  expect(bench.buyer.feedbackOn(offer).join()).not.toContain('claim_released');
});

test('a result that went stale in the outbox is signed anew', async () => {
  const bench = await seatBench();
  const offer = await resultStuckInOutbox(bench, eventOfKind(KIND.result, 'in'));
  bench.clock.skip(3600_000);
  await bench.start();
  const { event } = await bench.buyer.resultOf(offer);
  expect(bench.clock.now() / 1000 - event.created_at).toBeLessThan(900);
});

test('a stale result that the relay has after all is not sent as a second one', async () => {
  const bench = await seatBench();
  const offer = await resultStuckInOutbox(bench, ({ message }) => message[0] === 'OK');
  expect(outboxSize(bench)).toBeGreaterThan(0);
  bench.clock.skip(3600_000);
  await bench.start();
  await expect.poll(() => outboxSize(bench)).toBe(0);
  expect(bench.buyer.fromSeat(KIND.result, offer)).toHaveLength(1);
});

test('a relay that rate-limits still gets every claim', async () => {
  const bench = await seatBench({ seller: { slots: 64 }, serverOptions: { rateLimits: true } });
  const offers = Array.from({ length: 60 }, () => bench.buyer.post());
  const unclaimed = () =>
    offers.filter((offer) => bench.buyer.fromSeat(KIND.claim, offer).length === 0);
  await expect.poll(() => bench.logged.join()).toContain('slow down');
  await expect.poll(() => (bench.clock.skip(500), unclaimed().length)).toBe(0);
});

test('when a subscription goes silent, the poll finds the offer', async () => {
  const bench = await seatBench();
  const speak = dropFrames(bench.server.relay, eventOfKind(KIND.offer));
  const offer = bench.buyer.post();
  speak();
  await expect.poll(() => (bench.clock.skip(500), bench.fateOf(offer))).toBe('claimed');
});

test('with a store that cannot be written the seat claims nothing, says so, and recovers', async () => {
  const bench = await seatBench();
  bench.store.get('PRAGMA query_only = ON');
  const offer = bench.buyer.post();
  await expect.poll(() => bench.seat.status().earning.code).toBe('disk_unwritable');
  expect([bench.buyer.fromSeat(KIND.claim, offer), bench.seat.status().slots.free]).toEqual([
    [],
    3,
  ]);
  bench.store.get('PRAGMA query_only = OFF');
  await bench.buyer.claimOn(offer);
});

test('with a nearly full disk the seat takes no work', async () => {
  const bench = await seatBench({ parts: { freeDiskBytes: () => 1e6 } });
  await bench.reaches(bench.buyer.post(), 'disk_unwritable');
});

test("an admitted buyer's offer is decided ahead of a flood, and the flood is still recorded", async () => {
  const bench = await seatBench();
  const stranger = bench.newBuyer();
  const flood = Array.from({ length: 600 }, () => stranger.draftOffer());
  bench.server.relay.injectAll(flood.map(({ event }) => event));
  const offer = bench.buyer.post();
  await bench.reaches(flood.at(-1), 'buyer_not_named');
  expect(bench.seat.offer(offer.id).seq).toBeLessThan(bench.seat.offer(flood.at(-1).id).seq);
});

test('old offers are forgotten, and trades are kept', async () => {
  const bench = await seatBench();
  const { offer } = await bench.delivered();
  const skipped = bench.newBuyer().post();
  await bench.reaches(skipped, 'buyer_not_named');
  bench.clock.skip(8 * 86_400_000);
  await bench.reaches(skipped, undefined);
  expect(bench.seat.offer(offer.id).events.map(({ kind }) => kind)).toContain(KIND.result);
});
