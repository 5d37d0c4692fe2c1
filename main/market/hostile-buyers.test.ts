import { expect, test } from 'vitest';
import { seatBench } from '../../e2e/fixtures/seat.fixture.ts';
import { Problem } from '../platform/problem.ts';
import { buildAward } from '../protocol/buyer/decisions.ts';

const OPEN = { accept_open_targeted: true, max_unpaid_sats: 300 };
const LAPSE_MS = 301_000;

async function claimed(bench, buyer, length) {
  const offers = Array.from({ length }, () => buyer.post());
  for (const offer of offers) await buyer.claimOn(offer);
  return offers;
}

async function letLapse(bench, offers) {
  bench.clock.skip(LAPSE_MS);
  for (const offer of offers) await bench.reaches(offer, 'released');
}

test('late awards are honoured only up to the cap, and the buyer is told of the rest', async () => {
  const bench = await seatBench({ seller: { ...OPEN, slots: 4, max_unpaid_sats: 400 } });
  const stranger = bench.newBuyer();
  const offers = await claimed(bench, stranger, 4);
  await letLapse(bench, offers);
  bench.config.seller.max_unpaid_sats = 200;
  for (const offer of offers) await stranger.award(offer);
  await bench.reaches(offers[3], 'failed');
  expect(offers.map((offer) => bench.fateOf(offer))).toEqual([
    'awarded',
    'awarded',
    'failed',
    'failed',
  ]);
  expect(bench.missions.orders).toHaveLength(2);
  await expect.poll(() => stranger.feedbackOn(offers[3])).toContain('error execution_failed');
});

test('fresh keys share one cap, which does not hold a named buyer', async () => {
  const bench = await seatBench({ seller: { ...OPEN, max_unpaid_sats: 100, slots: 9 } });
  for (let key = 0; key < 3; key++) await claimed(bench, bench.newBuyer(), 1);
  await bench.reaches(bench.newBuyer().post(), 'strangers_cap');
  await bench.reaches(bench.buyer.post(), 'claimed');
});

test('a stranger who lets claims lapse gets one at a time, then none, then a new chance', async () => {
  const bench = await seatBench({ seller: { ...OPEN, max_offer_age_secs: 86_400 } });
  const stranger = bench.newBuyer();
  await letLapse(bench, await claimed(bench, stranger, 2));
  const third = await claimed(bench, stranger, 1);
  const fourth = stranger.post({ deadline: third[0].deadline + 86_400 });
  await bench.reaches(fourth, 'lapsed_claims');
  await letLapse(bench, third);
  await expect.poll(() => bench.seat.offer(fourth.id).decision.sentence).toContain('3 claims');
  bench.clock.skip(3_600_000);
  await bench.reaches(fourth, 'claimed');
});

test("a stranger's jobs that failed count against their cap for a day", async () => {
  const bench = await seatBench({ seller: { ...OPEN, max_unpaid_sats: 100 } });
  const stranger = bench.newBuyer();
  const [offer] = await claimed(bench, stranger, 1);
  await stranger.award(offer);
  await bench.reaches(offer, 'awarded');
  const reason = { code: 'timed_out', sentence: 'It ran out of time.' };
  bench.missions.finish(offer, { kind: 'failed', code: 'execution_failed', reason });
  await bench.reaches(offer, 'failed');
  await bench.reaches(stranger.post(), 'unpaid_cap');
  bench.clock.skip(86_401_000);
  await bench.reaches(stranger.post({ deadline: offer.deadline + 2 * 86_400 }), 'claimed');
});

test('an award to a claim that nobody could have made counts as a lapse', async () => {
  const bench = await seatBench({ seller: OPEN });
  const stranger = bench.newBuyer();
  for (const offer of await claimed(bench, stranger, 3)) {
    const madeUp = { ...(await stranger.claimOn(offer)), id: 'f'.repeat(64) };
    stranger.send(stranger.sign(buildAward(offer, madeUp)));
    await bench.reaches(offer, 'lost');
  }
  await bench.reaches(stranger.post(), 'lapsed_claims');
});

test("a named buyer gets the slot of a stranger's idle claim, ahead of a better price", async () => {
  const bench = await seatBench({ seller: { ...OPEN, slots: 1, max_unpaid_sats: 0 } });
  const [idle] = await claimed(bench, bench.newBuyer(), 1);
  const richer = bench.newBuyer().post({ amount: 900 });
  const named = bench.buyer.post();
  await bench.reaches(named, 'at_capacity');
  bench.clock.skip(16_000);
  await bench.reaches(named, 'claimed');
  expect([idle, richer].map((offer) => bench.fateOf(offer))).toEqual(['released', 'at_capacity']);
});

test('a buyer who is blocked after a claim loses it, and their award starts nothing', async () => {
  const bench = await seatBench();
  const [offer] = await claimed(bench, bench.buyer, 1);
  const award = bench.buyer.sign(buildAward(offer, await bench.buyer.claimOn(offer)));
  bench.config.seller.blocked_buyers = [bench.buyer.pubkey];
  bench.seat.settingsChanged();
  expect(bench.fateOf(offer)).toBe('released');
  bench.buyer.send(award);
  await bench.reaches(offer, 'failed');
  expect([bench.missions.orders, bench.seat.status().slots.free]).toEqual([[], 3]);
});

test.each([
  ['checkRemote', 'remote_denied', 'remote_down'],
  ['checkMints', 'mint_unreachable', 'mint_down'],
])('while %s gives %s the seat holds, says why, and resumes unasked', async (check, code, hold) => {
  const bench = await seatBench({ start: false });
  bench[check] = () => Promise.reject(new Problem(code, 'The cause.'));
  await bench.start();
  await expect.poll(() => bench.seat.status().earning.code).toBe(hold);
  expect(bench.seat.status().earning.sentence).toMatch(/takes no work.* The cause\.$/);
  const offer = bench.buyer.post();
  await bench.reaches(offer, hold);
  bench[check] = async () => {};
  bench.clock.skip(10_000);
  await bench.reaches(offer, 'claimed');
});
