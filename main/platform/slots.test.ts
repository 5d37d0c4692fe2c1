import { expect, test } from 'vitest';
import { Slots } from './slots.ts';

const never = new AbortController().signal;

test('a holder takes one slot however often it asks', () => {
  const slots = new Slots(2);
  expect([slots.tryTake('a'), slots.tryTake('a'), slots.free]).toEqual([true, true, 1]);
});

test('a freed slot goes to whoever waits, before anyone who hears of it', async () => {
  const slots = new Slots(1);
  slots.tryTake('a');
  const waiting = slots.take('b', never);
  const tries = [];
  slots.onChange(() => tries.push(slots.tryTake('c')));
  slots.release('a');
  await waiting;
  expect(tries).toEqual([false]);
});

test('a waiter that gives up holds nothing', async () => {
  const slots = new Slots(1);
  slots.tryTake('a');
  const stop = new AbortController();
  const waiting = slots.take('b', stop.signal);
  stop.abort(new Error('gave up'));
  await expect(waiting).rejects.toThrow('gave up');
  slots.release('a');
  expect(slots.free).toBe(1);
});
