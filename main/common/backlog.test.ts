import { expect, test } from 'vitest';
import { fakeClock } from '../../e2e/support/fake-clock.ts';
import { Backlog } from './backlog.ts';

test.each([
  ['catches up with a trickle without pausing again', 5, 0],
  ['pauses again while a burst is being read', 500, 499],
])('a backlog %s', async (_, items, left) => {
  const clock = fakeClock();
  const backlog = new Backlog(clock, 20, ([_oneItem]) => {});
  for (let item = 0; item < items; item++) backlog.add(item);
  await clock.advance(19);
  expect(backlog.size).toBe(items);
  await clock.advance(2);
  expect(backlog.size).toBe(left);
});
