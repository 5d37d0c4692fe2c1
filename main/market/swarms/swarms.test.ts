import { expect, test } from 'vitest';
import { seatBench, tagOf } from '../../../e2e/fixtures/seat.fixture.ts';
import { membershipFaults } from '../../../e2e/support/swarm-tag-table.ts';
import { unixNow } from '../../platform/clock.ts';
import { buildFollowUp } from '../../protocol/buyer/follow-up.ts';
import { buildDecision, buildSwarm, buildSwarmJob } from '../../protocol/buyer/swarms.ts';
import { KIND } from '../../protocol/kinds.ts';
import { buildMembership, taskMark } from '../../protocol/swarms.ts';
import { noteAllowed } from './records.ts';

const DAY_MS = 86_400_000;

async function withSwarm(listing = {}, options = {}) {
  const bench = await seatBench(options);
  const { clock, config, pubkey: seller } = bench;
  const owner = bench.newBuyer();
  const swarm = `${owner.pubkey}:docs`;
  const publish = (outgoing, edit) => owner.send(owner.sign(outgoing, edit));
  const list = (more, edit) =>
    publish(
      buildSwarm({ swarm, name: 'Docs', about: '', isOpen: true, ...listing, ...more }),
      edit,
    );
  const setAllowed = (buyer, allowed) => {
    const others = config.seller.accept_offers_only_from.filter((key) => key !== buyer);
    config.seller.accept_offers_only_from = allowed ? [...others, buyer] : others;
  };
  const view = () => bench.seat.swarms.list().find(({ id }) => id === swarm);
  list();
  return {
    bench,
    owner,
    swarm,
    list,
    view,
    isAllowed: () => config.seller.accept_offers_only_from.includes(owner.pubkey),
    join: (terms) => bench.seat.swarms.join({ swarm, minutes: 30, ...terms }, setAllowed),
    leave: (id = swarm) => bench.seat.swarms.leave(id, setAllowed),
    stands: (code) => expect.poll(() => view()?.standing.code).toBe(code),
    onRelay: () => bench.server.relay.events({ kinds: [KIND.membership], '#d': [swarm] })[0],
    decide: (decision, edit) => publish(buildDecision({ seller, ...decision }), edit),
    startJob: (id = 'j1') => {
      const starts = unixNow(clock);
      const job = { swarm, id, title: 'Index', starts, ends: starts + 3 * 86_400, budgetSats: 900 };
      publish(buildSwarmJob({ ...job, status: 'in_progress' }));
    },
  };
}

test('[V2.32 membership accepts] joining allows the buyer, a change keeps its date, and leaving undoes both', async () => {
  const { bench, owner, swarm, list, join, leave, stands, onRelay, isAllowed } = await withSwarm();
  const published = async (status, minutes) => {
    await expect
      .poll(() => ['status', 'minutes'].map((name) => tagOf(onRelay(), name)))
      .toEqual([status, minutes]);
    expect(membershipFaults(onRelay(), owner.pubkey, 'docs')).toEqual([]);
    return onRelay();
  };
  expect(await bench.seat.swarms.findOpen()).toMatchObject([
    { id: swarm, name: 'Docs', joined: false },
  ]);
  await join({ note: 'Weekdays' });
  const first = await published('joined', '30');
  expect([isAllowed(), first.content]).toEqual([true, 'Weekdays']);
  expect(
    membershipFaults({ ...first, tags: [...first.tags, ['job', 'x']] }, owner.pubkey, 'docs'),
  ).toEqual(['tags']);
  await stands('pending');
  await join();
  await stands('pending');
  expect(onRelay().id).toBe(first.id);
  await join({ minutes: 480 });
  expect(tagOf(await published('joined', '480'), 'since')).toBe(tagOf(first, 'since'));

  const second = `${owner.pubkey}:more`;
  list({ swarm: second });
  await join({ swarm: second });
  expect(leave()).toEqual({ buyerStillAllowed: true });
  await published('left', '480');
  expect(leave(second)).toEqual({ buyerStillAllowed: false });
  expect(leave).toThrow('not in that swarm');

  bench.config.seller.accept_offers_only_from.push(owner.pubkey);
  await join();
  expect(leave()).toEqual({ buyerStillAllowed: true });
});

test('[V2.32 membership refuses] a closed, unknown or malformed swarm, a blocked buyer, or a seat with no sandbox', async () => {
  let isSafe = true;
  const { bench, owner, swarm, list, join, isAllowed } = await withSwarm(
    {},
    { parts: { safeForStrangers: () => isSafe } },
  );
  const named = (slug) => ({ swarm: `${owner.pubkey}:${slug}` });
  const refusal = (terms) => join(terms).catch(({ code }) => code);
  list({ ...named('shut'), isOpen: false });
  list(named('twice'), (tags) => [...tags, ['status', 'closed']]);
  list(named('Capital'));
  expect((await bench.seat.swarms.findOpen()).map(({ id }) => id)).toEqual([swarm]);
  expect(await refusal(named('shut'))).toBe('swarm_closed');
  expect(await refusal(named('twice'))).toBe('repeated_tag');
  expect(await refusal(named('none'))).toBe('unknown_swarm');
  expect(await refusal({ swarm: 'docs' })).toBe('unknown_swarm');
  expect(await refusal({ note: 'é'.repeat(2049) })).toBe('note_too_long');
  isSafe = false;
  expect(await refusal()).toBe('unsandboxed');
  bench.config.seller.blocked_buyers = [owner.pubkey];
  expect(await refusal()).toBe('buyer_blocked');
  expect([isAllowed(), bench.seat.swarms.list(), await bench.seat.swarms.findOpen()]).toEqual([
    false,
    [],
    [],
  ]);
});

test("[V2.32 decision accepts] [V2.32 decision refuses] only the buyer's own word on this seat counts, and one denial outweighs", async () => {
  const { bench, owner, swarm, join, stands, decide, view, startJob } = await withSwarm();
  await join();
  const other = bench.newBuyer();
  other.send(other.sign(buildDecision({ seller: bench.pubkey, accepted: true })));
  decide({ swarm: `${owner.pubkey}:elsewhere`, accepted: false });
  decide({ swarm: `${other.pubkey}:theirs`, accepted: true });
  await expect.poll(() => bench.seat.violationCounts()).toEqual({ 'V2.32': 1 });
  expect(view().decision).toBe('pending');
  decide({ swarm, accepted: true });
  await stands('ready');
  startJob();
  await stands('working');
  bench.clock.skip(2000);
  await join({ minutes: 45 });
  await stands('missed');
  decide({ accepted: false });
  await stands('denied');
});

test("a swarm's buyer is not served without a sandbox, until the operator allows them by name", async () => {
  let isSafe = true;
  const { bench, owner, join, leave } = await withSwarm(
    {},
    { parts: { safeForStrangers: () => isSafe } },
  );
  await join();
  const claimed = owner.post();
  await owner.claimOn(claimed);
  isSafe = false;
  await owner.award(claimed);
  await bench.reaches(claimed, 'failed');
  expect(bench.missions.runs).toEqual([]);
  await bench.reaches(owner.post(), 'unsandboxed');
  noteAllowed(bench.store, owner.pubkey, false);
  await bench.reaches(owner.post(), 'claimed');
  expect(leave()).toEqual({ buyerStillAllowed: true });
});

test('a change outlasts a stop and a long outage, and a membership made elsewhere is found', async () => {
  const { bench, owner, join, leave, stands, onRelay } = await withSwarm();
  await join();
  await stands('pending');
  await bench.stop();
  leave();
  expect(tagOf(onRelay(), 'status')).toBe('joined');
  bench.clock.skip(3_600_000);
  await bench.start();
  await stands('left');
  expect(tagOf(onRelay(), 'status')).toBe('left');

  const now = unixNow(bench.clock);
  const { draft } = buildMembership({
    swarm: `${owner.pubkey}:old`,
    since: now,
    minutes: 9,
    joined: true,
    note: '',
  });
  bench.server.relay.inject(bench.signer.sign({ ...draft, created_at: now }));
  await bench.seat.swarms.findOpen();
  expect(bench.seat.swarms.list()[0]).toMatchObject({
    name: 'old',
    minutesPerDay: 9,
    standing: { code: 'buyer_not_named' },
  });
});

test.for([false, true])(
  "[V2.32 minutes accepts] [V2.32 minutes refuses] tasks count from award to result, until the day's minutes are used (private: %s)",
  async (privateTasks) => {
    const { bench, owner, join, decide, startJob, stands, view } = await withSwarm({
      privateTasks,
    });
    const { clock, missions } = bench;
    const toNextDay = () => clock.skip(DAY_MS - (clock.now() % DAY_MS) + 1000);
    const task = (text) =>
      privateTasks
        ? owner.post({ lane: 'v2-private-targeted', task: text })
        : owner.post({ lane: 'v2-public', task: `${taskMark(owner.pubkey, 'j1')} ${text}` });
    await join({ minutes: 10 });
    await stands('pending');
    toNextDay();
    decide({ accepted: true });
    startJob();
    await stands('working');

    const [first, ordinary] = [task('One'), owner.post({ lane: 'v2-public' })];
    await owner.claimOn(first);
    expect(bench.seat.offer(first.id).title).toBe('One');
    clock.skip(120_000);
    for (const offer of [first, ordinary]) {
      await owner.award(offer);
      await bench.reaches(offer, 'awarded');
    }
    expect(missions.orders.map(({ wantsAnswer }) => wantsAnswer)).toEqual([true, false]);
    clock.skip(600_000);
    for (const offer of [first, ordinary]) missions.finish(offer);
    await bench.reaches(ordinary, 'delivered');
    await stands('minutes_used');
    expect(view()).toMatchObject({ tasks: 1, paidSats: 0, unpaidSats: 100 });
    expect(view().minutesToday).toBeLessThan(12);

    const second = task('Two');
    await bench.reaches(second, 'swarm_minutes_used');
    await expect.poll(() => owner.feedbackOn(second)).toEqual(['refusal at_capacity']);

    bench.credit({ offerId: first.id, faceSats: 100 });
    const [result] = owner.fromSeat(KIND.result, first);
    const [{ id: awardId }] = bench.server.relay.events({ kinds: [KIND.award], '#e': [first.id] });
    const turn = { seller: bench.pubkey, awardId, resultId: result.id, turn: 2, text: 'More' };
    const followUp = buildFollowUp(owner.party, first, { ...turn, deadline: unixNow(clock) + 900 });
    if (followUp.envelope) owner.send(owner.wrap(followUp.envelope.text));
    owner.send(owner.sign(followUp));
    await expect
      .poll(() => bench.seat.offer(first.id).turns[1])
      .toMatchObject({ state: 'waiting', reason: { code: 'swarm_minutes_used' } });
    toNextDay();
    expect(view().minutesToday).toBe(0);
    await bench.reaches(task('Three'), 'claimed');
  },
);
