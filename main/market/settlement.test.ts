import { expect, test } from 'vitest';
import { buildAccept, buildReject, paymentText } from '../protocol/buyer/decisions.ts';
import { buildVerdict } from '../protocol/buyer/verdict.ts';
import { KIND } from '../protocol/kinds.ts';
import { makeWrap, reviewMessage } from '../protocol/wrap.ts';
import { MINT, seatBench } from '../../e2e/fixtures/seat.fixture.ts';

const proof = (amount) => ({
  amount,
  id: '00'.repeat(8),
  secret: `s${amount}`,
  C: `02${'11'.repeat(32)}`,
});

async function verdictOn(bench, offer, changes = {}, payer = bench.buyer) {
  const payload = {
    id: offer.id,
    mint: MINT,
    unit: 'sat',
    proofs: [64, 32, 4].map(proof),
    ...changes,
  };
  const earlier = bench.payments.length;
  payer.send(payer.wrap(paymentText(payload)));
  const received = () => bench.payments[earlier];
  await expect.poll(received).toBeDefined();
  return received().verdict.held?.code ?? received().verdict.offerId;
}

const rejection = (buyer, offer, result) =>
  buildReject(buyer.party, offer, result, { code: 'verify_no_sentinel', text: 'No.' });

test('[V2.14 payment-match accepts] a payment is judged by the terms of the claim, not by later settings', async () => {
  const bench = await seatBench();
  const { offer } = await bench.delivered();
  Object.assign(bench.config, { accepted_mints: ['https://127.0.0.1:10'] });
  bench.config.seller.rate_sats = 5000;
  expect(await verdictOn(bench, offer, { mint: `${MINT}/` })).toBe(offer.id);
  expect(await verdictOn(bench, offer, { mint: 'https://127.0.0.1:10' })).toBe('wrong_mint');
});

test('[V2.14 payment-match refuses] a payment that matches no job is kept, with why', async () => {
  const bench = await seatBench();
  const { offer } = await bench.delivered();
  const undelivered = bench.buyer.post();
  await bench.buyer.claimOn(undelivered);
  expect([
    await verdictOn(bench, { id: 'ab'.repeat(32) }),
    await verdictOn(bench, offer, {}, bench.newBuyer()),
    await verdictOn(bench, undelivered),
    await verdictOn(bench, offer, { unit: 'usd' }),
    await verdictOn(bench, offer, { proofs: [proof(64)] }),
  ]).toEqual(['unknown_job', 'wrong_payer', 'not_delivered', 'wrong_unit', 'wrong_amount']);
});

test('[6.6 reject-author accepts] a rejected job is shown as such, and is still credited if paid', async () => {
  const bench = await seatBench();
  const { offer, result } = await bench.delivered();
  bench.buyer.send(bench.buyer.sign(rejection(bench.buyer, offer, result)));
  await bench.reaches(offer, 'rejected');
  expect(await verdictOn(bench, offer)).toBe(offer.id);
  bench.credit({ offerId: offer.id, faceSats: 100 });
  expect([bench.fateOf(offer), bench.seat.status().today]).toEqual([
    'paid',
    { jobs: 1, sats: 100 },
  ]);
});

test("[6.6 reject-author refuses] a stranger's reject changes nothing", async () => {
  const bench = await seatBench();
  const { offer, result } = await bench.delivered();
  bench.buyer.send(bench.newBuyer().sign(rejection(bench.buyer, offer, result)));
  await bench.settled();
  expect(bench.fateOf(offer)).toBe('delivered');
});

test('an accept and a reject of the same second give one state in either order', async () => {
  const bench = await seatBench();
  const fates = [];
  for (const order of [(events) => events, (events) => events.reverse()]) {
    const { offer, claim, result } = await bench.delivered();
    const drafts = [buildAccept(offer, claim), rejection(bench.buyer, offer, result)];
    bench.server.relay.inject(...order(drafts.map((draft) => bench.buyer.sign(draft))));
    await bench.settled();
    fates.push(bench.fateOf(offer));
  }
  expect(fates).toEqual(['rejected', 'rejected']);
});

test('malformed wraps do no harm, and the payment behind them is read', async () => {
  const bench = await seatBench();
  const { offer } = await bench.delivered();
  for (const content of ['', 'not base64', `A${'g'.repeat(131)}`]) {
    bench.buyer.send(
      bench.buyer.sign({ draft: { kind: KIND.wrap, tags: [['p', bench.pubkey]], content } }),
    );
  }
  for (const text of ['null', '{"proofs":7}', '[']) bench.buyer.send(bench.buyer.wrap(text));
  expect([await verdictOn(bench, offer), bench.payments.length]).toEqual([offer.id, 1]);
});

function review(bench, signer, { offer, result }, unsafe) {
  const created_at = Math.floor(bench.clock.now() / 1000);
  const verdict = signer.sign({ ...buildVerdict(offer, result, { unsafe }).draft, created_at });
  const wrapped = () => makeWrap(signer, bench.pubkey, reviewMessage(verdict), created_at);
  bench.buyer.send(offer.lane === 'v2-public' ? verdict : wrapped());
}

test.each(['v2-public', 'v2-private-targeted'])(
  '[V2.22 held-state accepts] %s: delivered, held in review, accepted and paid are told apart',
  async (lane) => {
    const bench = await seatBench();
    const trade = await bench.delivered({ lane });
    await bench.reaches(trade.offer, 'delivered');
    review(bench, bench.service.signer, trade, 0.9);
    await bench.reaches(trade.offer, 'held_in_review');
    bench.buyer.send(bench.buyer.sign(buildAccept(trade.offer, trade.claim)));
    await bench.reaches(trade.offer, 'accepted');
    bench.credit({ offerId: trade.offer.id, faceSats: 100 });
    expect(bench.fateOf(trade.offer)).toBe('paid');
  },
);

test('[V2.22 held-state refuses] a verdict that the service did not sign holds nothing', async () => {
  const bench = await seatBench();
  const trade = await bench.delivered({ lane: 'v2-private-targeted' });
  review(bench, bench.buyer.party.signer, trade, 0.9);
  await bench.settled();
  expect(bench.fateOf(trade.offer)).toBe('delivered');
});
