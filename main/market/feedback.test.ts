import { expect, test } from 'vitest';
import { KIND } from '../protocol/kinds.ts';
import { seatBench, tagOf } from '../../e2e/fixtures/seat.fixture.ts';

const withVersion = (version) => (tags) =>
  tags.map((tag) => (tag[0] === 'v' ? ['v', version] : tag));

test('[6.7 report accepts] [7.1 codes-sent accepts] each refusal reaches the buyer with its code', async () => {
  const wallet = { cannotCoverMintFee: (sats) => sats === 101, onCredit() {} };
  const bench = await seatBench({ seller: { slots: 1 }, parts: { wallet } });
  const { buyer } = bench;
  buyer.post();
  const offers = [{ amount: 99 }, { amount: 101 }, { edit: withVersion('9') }, {}].map((terms) =>
    buyer.post(terms),
  );
  await expect
    .poll(() => offers.flatMap((offer) => buyer.feedbackOn(offer)))
    .toEqual(
      ['below_rate', 'mint_incompatible', 'unsupported_version', 'at_capacity'].map(
        (code) => `refusal ${code}`,
      ),
    );
});

test.each(['execution_failed', 'delivery_failed', 'no_sentinel'])(
  '[7.2 statuses-sent accepts] work is reported as progress, and %s as an error',
  async (code) => {
    const bench = await seatBench();
    const offer = bench.buyer.post();
    await bench.buyer.award(offer);
    await expect
      .poll(() => bench.buyer.feedbackOn(offer))
      .toEqual([expect.stringMatching(/^progress/)]);
    bench.missions.finish(offer, {
      kind: 'failed',
      code,
      reason: { code: 'x', sentence: 'It broke.' },
    });
    await expect.poll(() => bench.buyer.feedbackOn(offer)).toContain(`error ${code}`);
    expect([bench.fateOf(offer), bench.seat.status().slots.free]).toEqual(['failed', 3]);
  },
);

test('[7.2 statuses-sent refuses] [7.1 codes-sent refuses] a delivered job reports no error and no second claim', async () => {
  const bench = await seatBench();
  const { offer } = await bench.delivered();
  await bench.settled();
  const statuses = bench.buyer
    .fromSeat(KIND.feedback, offer)
    .map((event) => tagOf(event, 'status'));
  expect(statuses.filter((status) => status !== 'progress')).toEqual([]);
});

test('[6.7 report refuses] a refusal goes once, and only to an admitted buyer who addressed us', async () => {
  const bench = await seatBench();
  const cheap = { amount: 1 };
  const told = bench.buyer.post(cheap);
  const untold = [bench.buyer.post({ ...cheap, target: undefined }), bench.newBuyer().post(cheap)];
  await expect.poll(() => bench.buyer.feedbackOn(told)).toHaveLength(1);
  bench.clock.skip(1000);
  bench.config.seller.rate_sats = 200;
  bench.seat.settingsChanged();
  await expect.poll(() => bench.seat.offer(told.id).decision.sentence).toContain('200 sats');
  await bench.stop();
  expect([told, ...untold].map((offer) => bench.buyer.feedbackOn(offer).length)).toEqual([1, 0, 0]);
});

test('offers that cannot be parsed are counted and shown with their reason', async () => {
  const bench = await seatBench();
  const offer = bench.buyer.post({ edit: (tags) => tags.filter(([name]) => name !== 'amount') });
  await bench.settled();
  expect(bench.seat.status().unreadableOffers).toBe(1);
  expect(bench.seat.offers({ verdict: 'unreadable', limit: 9 })).toMatchObject([
    { id: offer.id, decision: { sentence: expect.stringContaining('amount') } },
  ]);
  expect(bench.seat.violations('2.2')).toMatchObject([{ event: { id: offer.id } }]);
});
