import { expect, test } from 'vitest';
import { seatBench } from '../../e2e/fixtures/seat.fixture.ts';
import { Problem } from '../platform/problem.ts';

const busy = () => Promise.reject(new Problem('remote_busy', 'The git host is busy (HTTP 503).'));

async function benchFetching(prefetch) {
  const calls = [];
  const delivery = {
    prefetch: (...args) => prefetch(calls.push(args)),
    checkRemote: async () => {},
  };
  const bench = await seatBench({ seller: { slots: 1 }, parts: { delivery } });
  const contribution = {
    owner: bench.buyer.pubkey,
    cloneUrl: `${bench.server.gitBase}a/b.git`,
    baseBranch: 'main',
    baseOid: 'ab'.repeat(20),
  };
  const post = (terms) => bench.buyer.post({ lane: 'v2-public', contribution, ...terms });
  return { bench, calls, post, freeSlots: () => bench.seat.status().slots.free };
}

test('a base that fails once is fetched again, under the rules of its lane, and claimed', async () => {
  const { bench, calls, post } = await benchFetching((nth) => (nth === 1 ? busy() : undefined));
  await bench.buyer.claimOn(post());
  expect(calls.map(([, , rules]) => rules)).toEqual([{ isPrivate: false }, { isPrivate: false }]);
});

test('a host that stays down is asked until the offer closes, and holds no slot meanwhile', async () => {
  const { bench, calls, post, freeSlots } = await benchFetching(busy);
  const offer = post({ deadline: Math.floor(bench.clock.now() / 1000) + 400 });
  await bench.reaches(offer, 'fetch_retry');
  expect(bench.seat.offer(offer.id).decision.sentence).toContain('HTTP 503');
  expect(freeSlots()).toBe(1);
  for (let minutes = 0; minutes < 5; minutes++) {
    const before = calls.length;
    bench.clock.skip(60_000);
    await expect.poll(() => calls.length).toBeGreaterThan(before);
  }
  bench.clock.skip(120_000);
  await bench.reaches(offer, 'deadline_passed');
});

test('a host that packs in silence gives the slot to other work, and its job is claimed afterwards', async () => {
  const packing = Promise.withResolvers();
  const { bench, calls, post, freeSlots } = await benchFetching(() => packing.promise);
  const slow = post();
  await bench.reaches(slow, 'fetching');
  expect(freeSlots()).toBe(0);
  expect(calls[0][1].deadline - bench.clock.now()).toBeGreaterThan(600_000);
  bench.clock.skip(15_000);
  const other = bench.buyer.post();
  await bench.buyer.award(other);
  packing.resolve();
  await bench.reaches(slow, 'at_capacity');
  bench.missions.finish(other);
  await bench.buyer.claimOn(slow);
  expect(calls).toHaveLength(1);
});
