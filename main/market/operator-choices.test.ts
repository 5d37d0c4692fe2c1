import { expect, test } from 'vitest';
import { seatBench } from '../../e2e/fixtures/seat.fixture.ts';

const timelineOf = ({ seat }, offer) =>
  seat.offer(offer.id).timeline.map(({ sentence }) => sentence);

test('Claim is refused while the seat is paused, and does not run on Resume', async () => {
  const bench = await seatBench({ seller: { approve_first: true } });
  const offer = bench.buyer.post();
  await bench.reaches(offer, 'needs_approval');
  bench.seat.setHold('paused', true);
  expect(() => bench.seat.approve(offer.id)).toThrow('Nothing was claimed. The seat is paused.');
  await bench.reaches(offer, 'paused');
  bench.seat.setHold('paused', false);
  await bench.reaches(offer, 'needs_approval');
});

test('an approval that was refused is not kept for later', async () => {
  const bench = await seatBench({ seller: { approve_first: true } });
  const { seller } = bench.config;
  seller.blocked_buyers.push(bench.buyer.pubkey);
  const offer = bench.buyer.post();
  await bench.reaches(offer, 'buyer_blocked');
  expect(() => bench.seat.approve(offer.id)).toThrow('You blocked this buyer.');
  seller.blocked_buyers.pop();
  bench.seat.settingsChanged();
  await bench.reaches(offer, 'needs_approval');
});

test('an offer that awaits approval outlasts the age limit, until approval is switched off', async () => {
  const bench = await seatBench({ seller: { approve_first: true } });
  const offer = bench.buyer.post();
  await bench.reaches(offer, 'needs_approval');
  bench.config.seller.max_offer_age_secs = -1;
  bench.seat.setHold('paused', true);
  await bench.reaches(offer, 'paused');
  bench.seat.setHold('paused', false);
  await bench.reaches(offer, 'needs_approval');
  await bench.reaches(bench.buyer.post(), 'too_old');
  bench.config.seller.approve_first = false;
  bench.seat.settingsChanged();
  await bench.reaches(offer, 'too_old');
});

test('the timeline of an offer that is not claimed has each decision', async () => {
  const bench = await seatBench({ seller: { approve_first: true } });
  const [asked, unwanted] = [bench.buyer.post(), bench.newBuyer().post()];
  await bench.reaches(asked, 'needs_approval');
  await bench.reaches(unwanted, 'buyer_not_named');
  bench.seat.skip(asked.id);
  expect(timelineOf(bench, asked)).toEqual([
    'The buyer posted it.',
    'It waits for your approval.',
    'You skipped it.',
  ]);
  expect(timelineOf(bench, unwanted).at(-1)).toMatch(/^This buyer is not on your list/);
});

test('a rejected delivery is not one of today’s jobs', async () => {
  const bench = await seatBench();
  await bench.reaches(bench.buyer.post(), 'claimed');
  const jobsAs = (state: string) => {
    bench.store.run('UPDATE turns SET state = ?, delivered_at = ?', state, bench.clock.now());
    return bench.seat.status().today.jobs;
  };
  expect(['delivered', 'paid', 'rejected'].map(jobsAs)).toEqual([1, 1, 0]);
});
