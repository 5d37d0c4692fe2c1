import { expect, test } from 'vitest';
import { dropFrames, eventOfKind, silence } from '../../e2e/support/faults.ts';
import { unixNow } from '../platform/clock.ts';
import { buildAward, paymentText } from '../protocol/buyer/decisions.ts';
import { KIND } from '../protocol/kinds.ts';
import { makeWrap, reviewMessage } from '../protocol/wrap.ts';
import { MINT, seatBench } from '../../e2e/fixtures/seat.fixture.ts';

/** In steps too small to pass for sleep, which would make the seat read everything anew. */
const inTime = ({ clock }, read) => expect.poll(() => (clock.skip(1500), read()), { interval: 5 });

test('a payment with an old date, lost on its way to us, is still found', async () => {
  const bench = await seatBench();
  const { offer } = await bench.delivered();
  const text = paymentText({ id: offer.id, mint: MINT, unit: 'sat', proofs: [] });
  const mend = dropFrames(bench.server.relay, eventOfKind(KIND.wrap));
  bench.buyer.send(
    makeWrap(bench.buyer.party.signer, bench.pubkey, text, unixNow(bench.clock) - 700),
  );
  mend();
  await inTime(bench, () => bench.payments).toHaveLength(1);
});

test('with the relay gone, a claim gives up its slot at the deadline', async () => {
  const bench = await seatBench();
  const offer = bench.buyer.post();
  await bench.buyer.claimOn(offer);
  silence(bench.server.relay);
  bench.clock.skip(3600_000);
  await bench.reaches(offer, 'released');
  expect(bench.seat.status().slots.free).toBe(3);
});

test('a job whose end cannot be recorded frees its slot, and is tried again', async () => {
  const bench = await seatBench();
  const offer = bench.buyer.post();
  await bench.buyer.award(offer);
  await bench.reaches(offer, 'awarded');
  bench.store.run(`CREATE TRIGGER jam BEFORE UPDATE ON turns BEGIN SELECT raise(FAIL, 'jam'); END`);
  bench.missions.finish(offer);
  await expect.poll(() => bench.logged).toContain('jam');
  await expect.poll(() => bench.seat.status().slots.free).toBe(3);
  bench.store.run('DROP TRIGGER jam');
  await inTime(bench, () => bench.fateOf(offer)).toBe('delivered');
});

test('a read that fails in a timer is logged, and the seat goes on', async () => {
  const bench = await seatBench();
  bench.store.run('ALTER TABLE offers RENAME TO mislaid');
  bench.setAgentState('healthy');
  await expect.poll(() => bench.logged).toContain('no such table: offers');
  bench.store.run('ALTER TABLE mislaid RENAME TO offers');
  await bench.buyer.claimOn(bench.buyer.post());
});

test('what came while the disk was stuck is read, whatever lifts the hold', async () => {
  const bench = await seatBench();
  bench.store.get('PRAGMA query_only = ON');
  const offer = bench.buyer.draftOffer();
  const event = bench.buyer.party.signer.sign({
    ...offer.event,
    created_at: offer.event.created_at - 600,
  });
  bench.buyer.send(event);
  await expect.poll(() => bench.seat.status().earning.code).toBe('disk_unwritable');
  bench.store.get('PRAGMA query_only = OFF');
  bench.seat.settingsChanged();
  await bench.buyer.claimOn(event);
});

test("a stranger's events are not kept with our trade", async () => {
  const bench = await seatBench();
  const offer = bench.buyer.post();
  const stranger = bench.newBuyer();
  stranger.send(stranger.sign(buildAward(offer, await bench.buyer.claimOn(offer))));
  await expect.poll(() => bench.seat.violationCounts()).not.toEqual({});
  expect(bench.seat.offer(offer.id).events.map(({ kind }) => kind)).toEqual([
    KIND.offer,
    KIND.claim,
  ]);
});

test('a review wrap cannot smuggle in an offer that the relay never took', async () => {
  const bench = await seatBench();
  const offer = bench.buyer.draftOffer();
  const stranger = bench.newBuyer();
  stranger.send(stranger.wrap(reviewMessage(offer.event)));
  await bench.settled();
  expect(bench.seat.offer(offer.id)).toBeUndefined();
});

test('tasks that no offer follows are kept only up to a limit, and the newest still binds', async () => {
  const bench = await seatBench();
  bench.store.run(
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1500)
     INSERT INTO early_envelopes SELECT i, '', ? FROM n`,
    bench.clock.now(),
  );
  await bench.buyer.claimOn(bench.buyer.post({ lane: 'v2-private-targeted' }));
  expect(bench.store.get('SELECT count(*) AS n FROM early_envelopes').n).toBe(999);
});

test('a claim made with the clock an hour ahead gives up its slot in time', async () => {
  const bench = await seatBench();
  const offer = bench.buyer.post();
  await bench.buyer.claimOn(offer);
  bench.store.run('UPDATE turns SET claimed_at = claimed_at + 3600000');
  const claimedAt = () => bench.store.get('SELECT claimed_at AS at FROM trades').at;
  await expect.poll(() => claimedAt() <= bench.clock.now()).toBe(true);
  bench.clock.skip(301_000);
  await bench.reaches(offer, 'released');
});
