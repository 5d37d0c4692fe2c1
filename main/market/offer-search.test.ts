import { npubEncode } from 'nostr-tools/nip19';
import { expect, test } from 'vitest';
import { seatBench } from '../../e2e/fixtures/seat.fixture.ts';

test('a search through many offers finds each match once, in order, and lets others run', async () => {
  const { seat, store } = await seatBench();
  store.run(`WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT 5000)
    INSERT INTO offers (id, buyer, title, amount, targeted, created_at, deadline, verdict, decision, body)
    SELECT n, 'b', 'Task ' || n || '.', 1, 0, unixepoch(), 0, 'skipped', '{}', '{}' FROM numbers`);

  let turns = 0;
  const countTurn = () => (pending = setImmediate(() => turns++ < 100 && countTurn()));
  let pending = setImmediate(countTurn);
  const everyHundredth = await seat.searchOffers({ search: '00.', limit: 500 });
  clearImmediate(pending);
  expect(everyHundredth.map(({ id }) => Number(id))).toEqual(
    Array.from({ length: 50 }, (_, n) => 5000 - n * 100),
  );
  expect(turns).toBeGreaterThan(2);

  const page = await seat.searchOffers({ search: '999.', before: 4999, limit: 2 });
  expect(page.map(({ id }) => id)).toEqual(['3999', '2999']);
});

test('words are found anywhere in a task and in any order, and a key as it is shown', async () => {
  const bench = await seatBench();
  const stranger = bench.newBuyer();
  const wanted = stranger.post({ task: 'Fix the parser\n\nIt drops leap seconds.' });
  await bench.reaches(bench.buyer.post({ task: 'Fix the docs' }), 'claimed');
  await bench.reaches(wanted, 'buyer_not_named');
  const found = (query) => bench.seat.offers({ ...query, limit: 9 }).map(({ id }) => id);
  const key = stranger.pubkey;
  for (const search of ['LEAP fix', `${key.slice(0, 6)}…${key.slice(-6)} fix`, npubEncode(key)])
    expect(found({ search }), search).toEqual([wanted.id]);
  expect(found({ search: 'leap docs' })).toEqual([]);
  expect([found({ state: 'claimed' }).length, found({ state: 'failed' })]).toEqual([1, []]);
});
