import { expect, test } from 'vitest';
import { eventOfKind, holdFrames } from '../../e2e/support/faults.ts';
import { Problem } from '../platform/problem.ts';
import { buildAccept, buildAward } from '../protocol/buyer/decisions.ts';
import { KIND } from '../protocol/kinds.ts';
import { Offers } from './offers.ts';
import { MINT, seatBench } from '../../e2e/fixtures/seat.fixture.ts';

const RIVAL = { id: 'ee'.repeat(32), seller: 'dd'.repeat(32) };
const contribution = (bench) => ({
  owner: bench.buyer.pubkey,
  cloneUrl: 'https://127.0.0.1:9/base.git',
  baseBranch: 'main',
  baseOid: 'ab'.repeat(20),
});

test('[11.1 award-first refuses] a claim alone starts nothing, and neither does an accept', async () => {
  const bench = await seatBench();
  const offer = bench.buyer.post();
  const claim = await bench.buyer.claimOn(offer);
  bench.buyer.send(bench.buyer.sign(buildAccept(offer, claim)));
  await bench.settled();
  expect([claim.mints, bench.fateOf(offer), bench.missions.orders]).toEqual([
    [MINT],
    'claimed',
    [],
  ]);
});

test('[11.1 award-first accepts] the award starts one mission, however often it comes', async () => {
  const bench = await seatBench();
  const offer = bench.buyer.post();
  await bench.buyer.award(offer);
  bench.clock.skip(1000);
  await bench.buyer.award(offer);
  await bench.settled();
  expect(bench.missions.runs).toEqual([offer.id]);
  expect(bench.notices).toMatchObject([
    { kind: 'award', sentence: expect.stringContaining('100 sats') },
  ]);
});

test("[6.3 own-claim refuses] an award from anyone but the offer's author changes nothing", async () => {
  const bench = await seatBench();
  const offer = bench.buyer.post();
  const award = buildAward(offer, await bench.buyer.claimOn(offer));
  bench.buyer.send(bench.newBuyer().sign(award));
  bench.buyer.send({ ...bench.buyer.sign(award), sig: '00'.repeat(64) });
  await bench.settled();
  expect([bench.fateOf(offer), bench.missions.orders]).toEqual(['claimed', []]);
  expect(Object.values(bench.seat.violationCounts())).toEqual([1]);
});

test('[6.3 own-claim accepts] a forged copy does not shadow the real award', async () => {
  const bench = await seatBench();
  const offer = bench.buyer.post();
  const award = bench.buyer.sign(buildAward(offer, await bench.buyer.claimOn(offer)));
  bench.server.relay.intercept((frame, pass) => {
    if (eventOfKind(KIND.award)(frame))
      pass({ ...frame, message: frame.message.with(2, { ...award, sig: '00'.repeat(64) }) });
    pass();
  });
  bench.buyer.send(award);
  await bench.reaches(offer, 'awarded');
});

test("[5 release refuses] a rival's award frees the slot, with no work done", async () => {
  const bench = await seatBench({ seller: { slots: 1 } });
  const offer = bench.buyer.post({ target: undefined });
  await bench.buyer.claimOn(offer);
  bench.buyer.send(bench.buyer.sign(buildAward(offer, RIVAL)));
  await bench.reaches(offer, 'lost');
  await expect
    .poll(() => bench.buyer.feedbackOn(offer))
    .toEqual([expect.stringMatching(/^claim_released/)]);
  expect([bench.seat.status().slots.free, bench.missions.orders]).toEqual([1, []]);
});

test('[5 release accepts] an unawarded claim is released, and a late award is still honoured', async () => {
  const bench = await seatBench({ seller: { slots: 1 } });
  const offer = bench.buyer.post();
  await bench.buyer.claimOn(offer);
  bench.clock.skip(301_000);
  await bench.reaches(offer, 'released');
  expect(bench.seat.status().slots.free).toBe(1);
  await bench.buyer.award(offer);
  await expect.poll(() => bench.missions.runs).toEqual([offer.id]);
  expect(bench.seat.status().slots.free).toBe(0);
});

test('offers skipped for capacity are claimed, best price first, as slots free', async () => {
  const bench = await seatBench({ seller: { slots: 1 } });
  const { buyer } = bench;
  const [first, cheap, dear] = [buyer.post(), buyer.post(), buyer.post({ amount: 500 })];
  await expect.poll(() => buyer.feedbackOn(dear)).toEqual(['refusal at_capacity']);
  for (const offer of [first, dear, cheap]) {
    await buyer.award(offer);
    bench.missions.finish(offer);
    await bench.reaches(offer, 'delivered');
  }
  expect(bench.missions.runs).toEqual([first.id, dear.id, cheap.id]);
});

test('an offer that was awarded while the seat was away is not claimed, whichever is read first', async () => {
  const bench = await seatBench({ start: false });
  const offer = bench.buyer.post({ target: undefined });
  bench.buyer.send(bench.buyer.sign(buildAward(offer, RIVAL)));
  const isDecision = ({ direction, message }) =>
    direction === 'in' && message[2]?.kinds?.includes(KIND.award);
  const release = holdFrames(bench.server.relay, isDecision);
  await bench.start();
  expect(bench.fateOf(offer)).toBe('catching_up');
  release();
  await bench.reaches(offer, 'already_awarded');
  expect(bench.buyer.fromSeat(KIND.claim, offer)).toEqual([]);
});

test('with its agent withdrawn the seat waits, and claims when it is back', async () => {
  const bench = await seatBench();
  bench.setAgentState('withdrawn');
  const offer = bench.buyer.post();
  await bench.reaches(offer, 'agent_unavailable');
  bench.setAgentState('healthy');
  await bench.reaches(offer, 'claimed');
});

test('approve-first claims nothing until the operator does, and a skip is final', async () => {
  const bench = await seatBench({ seller: { approve_first: true } });
  const [wanted, unwanted] = [bench.buyer.post(), bench.buyer.post()];
  await bench.reaches(unwanted, 'needs_approval');
  bench.seat.approve(wanted.id);
  bench.seat.skip(unwanted.id);
  expect([bench.fateOf(wanted), bench.fateOf(unwanted)]).toEqual(['claimed', 'skipped_by_you']);
});

test('allowing a buyer claims the offer that was skipped', async () => {
  const bench = await seatBench();
  const stranger = bench.newBuyer();
  const offer = stranger.post();
  await bench.reaches(offer, 'buyer_not_named');
  bench.config.seller.accept_offers_only_from.push(stranger.pubkey);
  bench.seat.settingsChanged();
  await bench.reaches(offer, 'claimed');
});

test('new settings bring no recheck at offers for other sellers', async () => {
  const bench = await seatBench();
  const skipped = bench.newBuyer().post();
  await bench.reaches(skipped, 'buyer_not_named');
  await bench.reaches(bench.buyer.post({ target: RIVAL.seller }), 'other_seller');
  expect(new Offers(bench.store).stillOpenIds(0, 0)).toEqual([skipped.id]);
});

test("the unpaid cap holds a buyer's next offer until they pay", async () => {
  const bench = await seatBench({ seller: { max_unpaid_sats_named: 150 } });
  const { offer } = await bench.delivered();
  const next = bench.buyer.post();
  await bench.reaches(next, 'unpaid_cap');
  expect(bench.seat.debtors()).toMatchObject([{ pubkey: bench.buyer.pubkey, unpaidSats: 100 }]);
  bench.credit({ offerId: offer.id, faceSats: 100 });
  await bench.reaches(next, 'claimed');
});

test('a ref that a buyer binds is refused when another job holds it', async () => {
  const bench = await seatBench();
  const binding = { repo: 'https://127.0.0.1:9/theirs.git', branch: 'answer' };
  const [first, second] = [bench.buyer.post({ binding }), bench.buyer.post({ binding })];
  await bench.reaches(second, 'ref_taken');
  await bench.buyer.award(first);
  bench.missions.finish(first);
  expect((await bench.buyer.resultOf(first)).delivery).toMatchObject(binding);
});

test('[V2.16 fetch-first accepts] the base is fetched before the claim, for an admitted buyer only', async () => {
  const bench = await seatBench();
  const terms = { lane: 'v2-public', contribution: contribution(bench) };
  await bench.reaches(bench.newBuyer().post(terms), 'buyer_not_named');
  expect(bench.fetched).toEqual([]);
  await bench.buyer.claimOn(bench.buyer.post(terms));
  expect(bench.fetched).toMatchObject([{ base: { oid: 'ab'.repeat(20) } }]);
});

test('[V2.16 fetch-first refuses] what cannot be fetched is not claimed', async () => {
  const prefetch = () => Promise.reject(new Problem('base_missing', 'The base is not there.'));
  const bench = await seatBench({ parts: { delivery: { prefetch, checkRemote: async () => {} } } });
  const offer = bench.buyer.post({ lane: 'v2-public', contribution: contribution(bench) });
  await bench.reaches(offer, 'base_missing');
  expect([bench.buyer.fromSeat(KIND.claim, offer), bench.seat.status().slots.free]).toEqual([
    [],
    3,
  ]);
});

test('an offer whose checks environment this computer lacks is not claimed', async () => {
  const whyUnavailable = (kind) => ({ code: `no ${kind}`, sentence: '' });
  const bench = await seatBench({ parts: { checks: { whyUnavailable } } });
  const terms = { lane: 'v2-public', contribution: contribution(bench), checksEnv: 'nix-flake' };
  await bench.reaches(bench.buyer.post(terms), 'no nix-flake');
});

test.each(['wrap', 'offer'])(
  '[V2.10 either-order accepts] a private task, %s first',
  async (first) => {
    const bench = await seatBench();
    const offer = bench.buyer.draftOffer({ lane: 'v2-private-targeted', task: 'The secret plan' });
    const [earlier, later] =
      first === 'wrap' ? [offer.taskWrap, offer.event] : [offer.event, offer.taskWrap];
    bench.buyer.send(earlier);
    await bench.settled();
    bench.buyer.send(later);
    await bench.buyer.award(offer);
    await expect
      .poll(() => bench.missions.orders)
      .toMatchObject([{ task: 'The secret plan', confidential: true }]);
    expect(JSON.stringify([bench.logged, bench.notices])).not.toContain('secret plan');
  },
);

test("[V2.10 either-order refuses] another offer's task does not complete an offer", async () => {
  const bench = await seatBench();
  const [offer, other] = [1, 2].map(() => bench.buyer.draftOffer({ lane: 'v2-private-targeted' }));
  bench.buyer.send(other.taskWrap);
  bench.buyer.send(offer.event);
  await bench.settled();
  expect(bench.fateOf(offer)).toBe('awaiting_task');
});
