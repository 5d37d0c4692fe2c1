import { expect, test } from 'vitest';
import { MINT, PUSHED, seatBench, tagOf } from '../../../e2e/fixtures/seat.fixture.ts';
import { v2Faults } from '../../../e2e/support/v2-tag-table.ts';
import { unixNow } from '../../platform/clock.ts';
import { buildAccept, buildReject, paymentText } from '../../protocol/buyer/decisions.ts';
import { buildClose, buildFollowUp } from '../../protocol/buyer/follow-up.ts';
import { KIND } from '../../protocol/kinds.ts';
import { readTradeEvent } from '../../protocol/trade-event.ts';

const HOUR_MS = 3_600_000;

/** A session whose first turn is delivered, and paid unless the test says otherwise. */
async function parked(bench, { paid = true, ...terms } = {}) {
  const { buyer, clock, pubkey: seller } = bench;
  const { offer, claim, result } = await bench.delivered({ lane: 'v2-public', ...terms });
  const turnOf = ({ id }) => bench.seat.offer(offer.id).turns.find((turn) => turn.id === id);
  let drafts = 0;
  const session = {
    offer,
    claim,
    result,
    view: () => bench.seat.offer(offer.id).session,
    pay: ({ id }) => bench.credit({ offerId: id, faceSats: offer.amount }),
    /** Its state, with the code of the reason if it has no turn. */
    reaches(followUp, fate) {
      const fateOf = ({ state, reason, missionId } = {}) =>
        missionId ? state : `${state} ${reason?.code}`;
      return expect.poll(() => fateOf(turnOf(followUp))).toBe(fate);
    },
    draft({ secs = 3600, ...given } = {}) {
      const usual = { seller, awardId: result.awardId, resultId: result.id, turn: 2 };
      const asked = { ...usual, deadline: unixNow(clock) + secs, text: `Again ${++drafts}` };
      const outgoing = buildFollowUp(buyer.party, offer, { ...asked, ...given });
      const event = buyer.sign(outgoing);
      return { id: event.id, event, wrap: outgoing.envelope && buyer.wrap(outgoing.envelope.text) };
    },
    ask(given = {}) {
      const followUp = session.draft(given);
      for (const event of [followUp.wrap, followUp.event]) if (event) buyer.send(event);
      return followUp;
    },
    close: () => buyer.send(buyer.sign(buildClose(offer, seller))),
    answersTo: (followUp) => buyer.feedbackOn(followUp),
    async answered(followUp, answer) {
      await expect.poll(() => buyer.feedbackOn(followUp)).toEqual([answer]);
      expect(v2Faults(buyer.fromSeat(KIND.feedback, followUp)[0], offer.event)).toEqual([]);
    },
    async resultOf(followUp) {
      bench.missions.finish(followUp);
      await expect.poll(() => buyer.fromSeat(KIND.result, followUp)).toHaveLength(1);
      return readTradeEvent(buyer.fromSeat(KIND.result, followUp)[0], offer).value;
    },
  };
  if (paid && !offer.free) session.pay(offer);
  return session;
}

test('[V2.25 session-tag accepts] [V2.25 session-tag refuses] a claim offers a session only where one can be kept', async () => {
  const bench = await seatBench({ seller: { slots: 9 } });
  const { buyer, clock } = bench;
  const offers = async (terms) => (await buyer.claimOn(buyer.post(terms))).session;
  const binding = { repo: 'https://git.example/app.git', branch: 'work' };
  expect({
    public: await offers({ lane: 'v2-public' }),
    private: await offers({ lane: 'v2-private-targeted' }),
    v1: await offers({ lane: 'v1' }),
    hurried: await offers({ lane: 'v2-public', deadline: unixNow(clock) + 700 }),
    bound: await offers({ lane: 'v2-public', binding }),
  }).toEqual({ public: true, private: true, v1: false, hurried: false, bound: false });

  bench.config.seller.sessions = false;
  const session = await parked(bench);
  const followUp = session.ask();
  await bench.settled();
  expect([session.claim.session, session.view()]).toEqual([false, undefined]);
  expect([bench.missions.orders.length, session.answersTo(followUp)]).toEqual([1, []]);
});

test('[V2.27 paid-first accepts] [V2.27 paid-first refuses] a turn starts only once the one before is paid, or accepted if free', async () => {
  const bench = await seatBench({ seller: { accept_free_jobs: true } });
  const { buyer } = bench;
  const [paid, free] = [
    await parked(bench, { paid: false }),
    await parked(bench, { free: true, amount: 0 }),
  ];
  const [second, freeSecond] = [paid.ask({ text: 'More' }), free.ask()];
  buyer.send(buyer.sign(buildAccept(paid.offer, paid.claim)));
  await bench.reaches(paid.offer, 'accepted');
  await paid.reaches(second, 'waiting awaiting_payment');
  await free.reaches(freeSecond, 'waiting awaiting_payment');
  expect(bench.missions.orders).toHaveLength(2);

  paid.pay(paid.offer);
  await paid.reaches(second, 'awarded');
  expect(bench.missions.orders[2]).toMatchObject({
    task: 'More',
    jobHash: bench.missions.orders[0].jobHash,
    destination: { ref: `refs/heads/maxplayer/${paid.offer.id.slice(0, 8)}-t2` },
    session: { agentDeadline: bench.missions.orders[2].offerDeadline - 300_000 },
  });
  buyer.send(buyer.sign(buildAccept(free.offer, free.claim)));
  const result = await free.resultOf(freeSecond);
  expect(result).toMatchObject({ followUpId: freeSecond.id, creq: undefined });
  const third = free.ask({ turn: 3 });
  await free.reaches(third, 'waiting awaiting_payment');
  buyer.send(buyer.sign(buildAccept(free.offer, free.claim, result)));
  await free.reaches(third, 'awarded');
});

test('[V2.27 next-turn accepts] [V2.27 next-turn refuses] only the buyer’s first follow-up for the next turn counts', async () => {
  const bench = await seatBench();
  const session = await parked(bench);
  const stranger = bench.newBuyer();
  stranger.send(stranger.sign({ draft: session.draft().event }));
  const [elsewhere, ahead, blank] = [{ seller: stranger.pubkey }, { turn: 3 }, { text: ' \n' }].map(
    (given) => session.ask(given),
  );
  await session.reaches(ahead, 'dropped wrong_turn');
  await session.reaches(blank, 'dropped blank_task');
  const [first, second] = [session.ask(), session.ask()];
  await session.reaches(second, 'dropped turn_taken');
  expect(bench.missions.orders.map(({ turnId }) => turnId)).toEqual([undefined, first.id]);

  const reason = { code: 'agent_error', sentence: 'It broke.' };
  bench.missions.finish(first, { kind: 'failed', code: 'execution_failed', reason });
  await session.answered(first, 'error execution_failed');
  const retry = session.ask();
  expect(await session.resultOf(retry)).toMatchObject({ followUpId: retry.id, mints: [MINT] });
  expect([elsewhere, ahead, blank, second].flatMap(session.answersTo)).toEqual([]);
});

test('[V2.26 either-order accepts] [V2.26 either-order refuses] a private message may come before or after its follow-up, and must fit it', async () => {
  const bench = await seatBench();
  const session = await parked(bench, { lane: 'v2-private-targeted' });
  const misfit = session.ask({ awardId: 'ee'.repeat(32) });
  await session.reaches(misfit, 'dropped content_mismatch');
  const second = session.draft({ text: 'Secret words' });
  bench.buyer.send(second.event);
  await session.reaches(second, 'waiting awaiting_task');
  bench.buyer.send(second.wrap);
  await session.resultOf(second);
  session.pay(second);
  await session.reaches(session.ask({ turn: 3 }), 'awarded');
  expect(bench.missions.orders[1]).toMatchObject({ task: 'Secret words', confidential: true });
  expect(JSON.stringify([bench.logged, bench.notices])).not.toContain('Secret');
});

test('[V2.29 turn-payment accepts] [V2.29 turn-payment refuses] a payment pays the turn whose id it names', async () => {
  const bench = await seatBench();
  const { buyer } = bench;
  const session = await parked(bench);
  const second = session.ask();
  const send = (id) => {
    const proofs = [{ amount: 100, id: '00'.repeat(8), secret: id, C: `02${id}` }];
    buyer.send(buyer.wrap(paymentText({ id, mint: MINT, unit: 'sat', proofs })));
    return bench.settled();
  };
  await session.reaches(second, 'awarded');
  await send(second.id);
  await session.resultOf(second);
  await send(second.id);
  expect(bench.payments.map(({ verdict }) => verdict.held?.code ?? verdict.offerId)).toEqual([
    'not_delivered',
    second.id,
  ]);
  expect(bench.seat.debtors()).toMatchObject([{ paidJobs: 1, unpaidSats: 100 }]);
  session.pay(second);
  expect([bench.seat.debtors(), bench.seat.status().today]).toEqual([[], { jobs: 2, sats: 200 }]);
});

test('[V2.29 turn-errors accepts] [V2.29 turn-errors refuses] a turn that is too large or too late is refused, and frees its number', async () => {
  const bench = await seatBench();
  const session = await parked(bench);
  await session.answered(session.ask({ text: 'x'.repeat(16_385) }), 'refusal turn_too_large');
  await session.answered(session.ask({ secs: 700 }), 'error at_capacity');
  const past = session.ask({ secs: -1 });
  await session.reaches(past, 'dropped deadline_passed');
  await session.reaches(session.ask({ text: 'x'.repeat(16_384), secs: 780 }), 'awarded');
  expect(session.answersTo(past)).toEqual([]);
});

test('a buyer cannot fill the disk with follow-ups that come to nothing', async () => {
  const bench = await seatBench();
  const session = await parked(bench);
  for (let sent = 0; sent < 110; sent++) session.ask({ turn: 9 });
  await bench.settled();
  expect(bench.seat.offer(session.offer.id).turns).toHaveLength(101);
});

test('a waiting follow-up gets a free slot before an offer that pays more', async () => {
  const bench = await seatBench({ seller: { slots: 1 } });
  const session = await parked(bench);
  const busy = bench.buyer.post();
  await bench.buyer.award(busy);
  const rich = bench.buyer.post({ amount: 9000 });
  await bench.reaches(rich, 'at_capacity');
  const followUp = session.ask();
  await session.reaches(followUp, 'waiting at_capacity');
  bench.missions.finish(busy);
  await session.reaches(followUp, 'awarded');
  expect(bench.fateOf(rich)).toBe('at_capacity');
});

test('a pause, working hours and a stop keep a follow-up waiting, until too little time is left', async () => {
  const bench = await seatBench();
  const session = await parked(bench);
  bench.seat.setHold('paused', true);
  const late = session.ask({ secs: 780 });
  await session.reaches(late, 'waiting paused');
  expect(bench.seat.status().earning.sentence).toBe(
    'The seat is paused. A reply waits in 1 session.',
  );
  bench.clock.skip(70_000);
  await session.answered(late, 'error at_capacity');
  expect(bench.buyer.fromSeat(KIND.feedback, late)[0].content).not.toMatch(/pause/);

  const hour = (new Date(bench.clock.now()).getHours() + 6) % 24;
  bench.config.seller.working_hours = `${hour}:00-${hour}:30`;
  bench.seat.settingsChanged();
  bench.seat.setHold('paused', false);
  const followUp = session.ask();
  await session.reaches(followUp, 'waiting outside_hours');
  await bench.stop();
  bench.config.seller.working_hours = undefined;
  await bench.start();
  await session.reaches(followUp, 'awarded');
});

test('a follow-up does not start if its session was closed while the seat was stopped', async () => {
  const bench = await seatBench();
  const session = await parked(bench, { paid: false });
  const followUp = session.ask();
  await session.reaches(followUp, 'waiting awaiting_payment');
  await bench.stop();
  session.pay(session.offer);
  session.close();
  const starting = bench.start();
  bench.setAgentState('healthy');
  await starting;
  await session.reaches(followUp, 'refused closed');
});

test('the margin and the cap on unpaid work apply to each turn', async () => {
  const bench = await seatBench({ seller: { max_unpaid_sats_named: 150 } });
  const session = await parked(bench);
  const { offer: unpaid } = await bench.delivered();
  const followUp = session.ask();
  await session.reaches(followUp, 'waiting unpaid_cap');
  Object.assign(bench.config.pricing, {
    usd_per_btc: 1000,
    usual_job_usd: 1,
    min_margin_percent: 10,
  });
  bench.seat.settingsChanged();
  session.pay(unpaid);
  await session.answered(followUp, 'refusal turn_too_large');
  await session.reaches(followUp, 'refused below_margin');
});

test('[V2.27 session-end accepts] a close waits for the running turn, and gets no reply', async () => {
  const bench = await seatBench();
  const session = await parked(bench);
  const followUp = session.ask();
  await session.reaches(followUp, 'awarded');
  const close = session.close();
  await expect.poll(session.view).toMatchObject({ state: 'ended', reason: { code: 'closed' } });
  expect(tagOf((await session.resultOf(followUp)).event, 'commit')).toBe(PUSHED.commit);
  expect([session.answersTo(close), v2Faults(close, session.offer.event)]).toEqual([[], []]);
});

test('[V2.27 session-end refuses] an ended session says so to eight follow-ups, whatever ended it', async () => {
  const bench = await seatBench();
  const { buyer, seat } = bench;
  const [mine, rejected, idle] = [
    await parked(bench, { lane: 'v2-private-targeted' }),
    await parked(bench, { paid: false }),
    await parked(bench),
  ];
  seat.endSession(mine.offer.id);
  const asked = Array.from({ length: 9 }, () => mine.ask());
  await mine.reaches(asked[8], 'refused ended_by_you');
  await mine.answered(asked[7], 'refusal session_expired');
  expect(mine.answersTo(asked[8])).toEqual([]);

  const reject = { code: 'checks_failed', text: 'No.' };
  buyer.send(buyer.sign(buildReject(buyer.party, rejected.offer, rejected.result, reject)));
  await bench.reaches(rejected.offer, 'rejected');
  await rejected.answered(rejected.ask(), 'refusal session_expired');

  bench.clock.skip(5.9 * HOUR_MS);
  await bench.settled();
  expect([idle.view().state, seat.status().parkedSessions]).toEqual(['parked', 1]);
  bench.clock.skip(0.2 * HOUR_MS);
  await expect.poll(idle.view).toMatchObject({ state: 'ended', reason: { code: 'session_idle' } });

  const blocked = await parked(bench);
  bench.config.seller.blocked_buyers = [buyer.pubkey];
  seat.settingsChanged();
  expect(blocked.view()).toMatchObject({ state: 'ended', reason: { code: 'buyer_blocked' } });
  await blocked.answered(blocked.ask(), 'refusal session_expired');
});

test('turns that cost their buyer nothing do not go on for ever', async () => {
  const bench = await seatBench({ seller: { accept_free_jobs: true } });
  const { buyer } = bench;
  const fail = async (session, code) => {
    const [followUp, reason] = [session.ask(), { code, sentence: 'It broke.' }];
    bench.missions.finish(followUp, { kind: 'failed', code: 'delivery_failed', reason });
    await session.reaches(followUp, 'failed');
  };
  const [failing, stuck] = [await parked(bench), await parked(bench)];
  for (let tries = 0; tries < 3; tries++) await fail(failing, 'agent_error');
  await failing.reaches(failing.ask(), 'refused turns_failed');
  await fail(stuck, 'ref_taken');
  await stuck.reaches(stuck.ask(), 'refused ref_taken');

  const free = { free: true, amount: 0 };
  const [long, unwanted] = [await parked(bench, free), await parked(bench, free)];
  for (let turn = 2, { result } = long; turn <= 10; turn++) {
    buyer.send(buyer.sign(buildAccept(long.offer, long.claim, result)));
    result = await long.resultOf(long.ask({ turn }));
  }
  await long.reaches(long.ask({ turn: 11 }), 'refused free_turns');
  bench.config.seller.accept_free_jobs = false;
  await unwanted.reaches(unwanted.ask(), 'refused kind_off');

  const unpaid = await parked(bench, { paid: false });
  const patient = unpaid.ask({ secs: 10 ** 9 });
  await unpaid.reaches(patient, 'waiting awaiting_payment');
  bench.clock.skip(6.1 * HOUR_MS);
  await unpaid.reaches(patient, 'dropped session_idle');
  bench.clock.skip(60_000);
  await expect.poll(() => unpaid.view().state).toBe('ended');
});

test("no offer may bind the branch of another job's later turn", async () => {
  const bench = await seatBench();
  const bound = (branch) =>
    bench.buyer.post({ lane: 'v2-public', binding: { repo: 'https://git.example/a.git', branch } });
  for (const branch of ['maxplayer/0123abcd-t2', 'maxplayer/0123abcd-t2/x', 'maxplayer'])
    await bench.reaches(bound(branch), 'bad_binding');
  await bench.reaches(bound('maxplayer/0123abcd-tests'), 'claimed');
});
