import { expect, test } from 'vitest';
import { fakeClock } from '../../e2e/support/fake-clock.ts';
import { Backlog } from './backlog.ts';

function oneItemASlice(pauseMs, clock = fakeClock()) {
  const slicesAt = [];
  const start = clock.now();
  const backlog = new Backlog(clock, pauseMs, ([_oneItem]) => slicesAt.push(clock.now() - start));
  return { clock, backlog, slicesAt };
}

test('a backlog gathers items for one pause, then catches up without another', async () => {
  const { clock, backlog, slicesAt } = oneItemASlice(20);
  for (let item = 0; item < 4; item++) backlog.add(item);
  await clock.advance(100);
  expect(slicesAt).toEqual([20, 21, 22, 23]);
  expect(backlog.size).toBe(0);
});

test.each([1, 5, 500])(
  'a burst that is read at %i a millisecond goes first, but for one slice in each pause',
  async (rate) => {
    const { clock, backlog, slicesAt } = oneItemASlice(20);
    for (let ms = 0; ms < 70; ms++) {
      for (let item = 0; item < rate; item++) backlog.add(`${ms}.${item}`);
      await clock.advance(1);
    }
    expect(slicesAt).toEqual([20, 40, 60]);
    await clock.advance(2);
    expect(slicesAt.slice(3)).toEqual([71, 72]);
  },
);

test('late timers do not stretch the pause', async () => {
  const clock = fakeClock();
  const busy = { now: () => clock.now(), after: (ms, action) => clock.after(ms + 9, action) };
  const { backlog, slicesAt } = oneItemASlice(20, busy);
  for (let ms = 0; ms < 70; ms++) {
    backlog.add(ms);
    await clock.advance(1);
  }
  expect(slicesAt).toEqual([29, 49, 69]);
});
