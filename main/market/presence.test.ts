import { expect, test } from 'vitest';
import { dropFrames, eventOfKind } from '../../e2e/support/faults.ts';
import { unixNow } from '../platform/clock.ts';
import { KIND } from '../protocol/kinds.ts';
import { MINT, seatBench, tagOf } from '../../e2e/fixtures/seat.fixture.ts';
import { RETIRED } from './timers.ts';

const beat = (bench, name) => expect.poll(() => tagOf(bench.heartbeat(), name));

function beatAs(bench, signer, changes = {}, ageSecs = 0) {
  const tags = bench
    .heartbeat()
    .tags.map(([name, ...rest]) => [name, ...(name in changes ? [changes[name]] : rest)]);
  const created_at = unixNow(bench.clock) - ageSecs;
  bench.server.relay.inject(signer.sign({ kind: KIND.heartbeat, tags, content: '', created_at }));
}

test('[4.2 live-announcement accepts] the heartbeat gives rate, mints and the live queue depth', async () => {
  const bench = await seatBench({ seller: { rate_sats: 21 } });
  await beat(bench, 'rate').toBe('21');
  const told = ['accepting', 'accepted_mints', 'queue_depth', 'admits_targeted', 'admits_pool'];
  expect(told.map((name) => tagOf(bench.heartbeat(), name))).toEqual([
    'y',
    MINT,
    '0',
    'named',
    'closed',
  ]);
  const offer = bench.buyer.post();
  await bench.buyer.award(offer);
  await bench.reaches(offer, 'awarded');
  bench.clock.skip(15_000);
  await beat(bench, 'queue_depth').toBe('1');
  bench.missions.finish(offer);
  await bench.reaches(offer, 'delivered');
  bench.clock.skip(15_000);
  await beat(bench, 'queue_depth').toBe('0');
});

test('[4.2 live-announcement refuses] it says accepting=n when paused, with no agent, and last of all', async () => {
  const bench = await seatBench();
  const flips = [
    (off) => bench.seat.setHold('paused', off),
    (off) => bench.setAgentState(off ? 'withdrawn' : 'healthy'),
  ];
  for (const flip of flips) {
    flip(true);
    await beat(bench, 'accepting').toBe('n');
    flip(false);
    await beat(bench, 'accepting').toBe('y');
  }
  await bench.stop();
  expect(tagOf(bench.heartbeat(), 'accepting')).toBe('n');
  await bench.start();
  await beat(bench, 'accepting').toBe('y');
});

test('a heartbeat that the relay refuses is shown, and is not counted as confirmed', async () => {
  const bench = await seatBench({ start: false });
  const relent = bench.server.relay.intercept(({ direction, message }, pass) => {
    const refused =
      direction === 'out' && message[0] === 'OK' && message[1] === bench.heartbeat()?.id;
    pass({ direction, message: refused ? ['OK', message[1], false, 'blocked: banned'] : message });
  });
  await bench.start();
  await expect.poll(() => bench.seat.status().earning.code).toBe('relay_down');
  expect(bench.seat.status().lastHeartbeatAt).toBeUndefined();
  relent();
  await expect.poll(() => bench.seat.status().earning.code).toBe('earning');
});

test('the profile is merged over the one on the relay, and the repository is announced', async () => {
  const bench = await seatBench({ start: false });
  const content = JSON.stringify({ name: 'Ada', picture: 'https://pictures.example/a.png' });
  bench.server.relay.inject(
    bench.signer.sign({ kind: 0, tags: [], content, created_at: unixNow(bench.clock) }),
  );
  await bench.start();
  const newest = (kind) => bench.server.relay.events({ kinds: [kind], authors: [bench.pubkey] })[0];
  await expect
    .poll(() => JSON.parse(newest(0).content))
    .toEqual({ ...JSON.parse(content), about: expect.stringContaining('100 sat/job') });
  await expect
    .poll(() => tagOf(newest(KIND.repository), 'd'))
    .toBe(`m${bench.pubkey.slice(0, 16)}`);
});

test('after sleep the seat reconnects, reads what it missed and announces', async () => {
  const bench = await seatBench();
  await beat(bench, 'accepting').toBe('y');
  bench.clock.suspend(3 * 3600_000);
  const speak = dropFrames(bench.server.relay, eventOfKind(KIND.offer));
  const offer = bench.buyer.post();
  speak();
  await bench.reaches(offer, 'claimed');
  await expect
    .poll(() => bench.heartbeat().created_at)
    .toBeGreaterThanOrEqual(offer.event.created_at);
});

test('a seat that sees a live copy of itself stops claiming and says why', async () => {
  const bench = await seatBench();
  await beat(bench, 'accepting').toBe('y');
  beatAs(bench, bench.signer, {}, -30);
  await expect.poll(() => bench.seat.status().earning.code).toBe('twin_seat');
  const offer = bench.buyer.post();
  await bench.reaches(offer, 'twin_seat');
  beatAs(bench, bench.signer, { accepting: 'n' }, -31);
  await bench.reaches(offer, 'claimed');
});

test('a beat of its own from before a restart, replayed, is not taken for a twin', async () => {
  const bench = await seatBench();
  await beat(bench, 'accepting').toBe('y');
  const old = bench.heartbeat();
  await bench.stop();
  let replays = 0;
  bench.server.relay.intercept((frame, pass) => {
    pass();
    if (!eventOfKind(KIND.heartbeat)(frame)) return;
    pass({ ...frame, message: frame.message.with(2, old) });
    replays++;
  });
  await bench.start();
  await expect.poll(() => replays).toBeGreaterThan(1);
  await bench.reaches(bench.buyer.post(), 'claimed');
});

test('a retired seat leaves a late award to the new copy', async () => {
  const bench = await seatBench();
  const offer = bench.buyer.post();
  await bench.buyer.claimOn(offer);
  await bench.stop();
  bench.store.setFact(RETIRED, { code: 'retired', sentence: 'Moved.' });
  await bench.buyer.award(offer);
  await bench.start();
  await bench.reaches(offer, 'awarded');
  await bench.settled();
  expect(bench.missions.runs).toEqual([]);
});

test('a retired seat claims nothing after a restart, and does not announce', async () => {
  const bench = await seatBench({ start: false });
  bench.store.setFact(RETIRED, { code: 'retired', sentence: 'Moved.' });
  await bench.start();
  await bench.reaches(bench.buyer.post(), 'retired');
  expect(bench.heartbeat()).toBeUndefined();
});

test('[4.4 seat-list accepts] [4.4 seat-list refuses] other seats are listed by their newest beat, weighed by its age', async () => {
  const bench = await seatBench();
  await beat(bench, 'accepting').toBe('y');
  const [fresh, ageing, gone] = [1, 2, 3].map(() => bench.newBuyer().party.signer);
  beatAs(bench, fresh, { rate: '7' }, 60);
  beatAs(bench, gone, {}, 3500);
  beatAs(bench, ageing, { rate: '9' }, 600);
  const rates = () => bench.seat.market().seats.map(({ rateSats }) => rateSats);
  await expect.poll(rates).toEqual([7, 9]);
  beatAs(bench, fresh, { rate: '8' });
  await expect.poll(rates).toEqual([8, 9]);
});

test('[4.1 display-only accepts] [4.1 display-only refuses] a profile names a buyer and admits nobody', async () => {
  const bench = await seatBench();
  const stranger = bench.newBuyer();
  const content = JSON.stringify({ name: `Trusted\n${bench.buyer.pubkey}` });
  stranger.send(stranger.sign({ draft: { kind: 0, tags: [], content } }));
  const offer = stranger.post({ task: '100% of it' });
  await expect.poll(() => bench.seat.offer(offer.id)?.buyer.name).toMatch(/^Trusted \w+…$/);
  expect(bench.fateOf(offer)).toBe('buyer_not_named');
  const found = (search) => bench.seat.offers({ search, limit: 9 }).map(({ id }) => id);
  expect([found('trusted'), found('%'), found("' OR 1 --")]).toEqual([[offer.id], [offer.id], []]);
});
