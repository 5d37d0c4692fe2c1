import { expect, test } from 'vitest';
import { fakeClock } from '../../../e2e/support/fake-clock.ts';
import { Pacer, PRIORITY } from './pacer.ts';

function pacing(throttled) {
  const clock = fakeClock(1e12);
  const pacer = new Pacer(clock, throttled);
  const sent = [];
  const ask = (kind, times = 1) => {
    for (let n = 0; n < times; n++) {
      const turn = pacer.turn(PRIORITY[kind], new AbortController().signal);
      void turn.then(() => sent.push({ kind, at: clock.now() - 1e12 }));
    }
  };
  return { clock, pacer, sent, ask };
}

test('no minute holds more than 60 events, and no five seconds more than 30', async () => {
  const { clock, sent, ask } = pacing(true);
  ask('claim', 200);
  await clock.advance(300_000);
  const busiest = (ms) =>
    Math.max(
      ...sent.map(({ at }) => sent.filter((next) => next.at >= at && next.at <= at + ms).length),
    );
  expect([sent.length, busiest(60_000), busiest(5000)]).toEqual([200, 60, 30]);
});

test('a result does not wait behind a queue of refusals', async () => {
  const { clock, sent, ask } = pacing(true);
  ask('note', 100);
  await clock.advance(20_000);
  ask('result');
  await clock.advance(0);
  expect(sent.at(-1)).toEqual({ kind: 'result', at: 20_000 });
});

test('a loopback relay is unthrottled until it asks us to slow down', async () => {
  const { clock, pacer, sent, ask } = pacing(false);
  ask('claim', 100);
  await clock.advance(70_000);
  pacer.slowDown(3000);
  ask('claim');
  await clock.advance(5000);
  expect([sent[99].at, sent[100].at]).toEqual([0, 73_000]);
});

test('a pause does not grow when the clock is set back', async () => {
  const { clock, pacer, sent, ask } = pacing(false);
  pacer.slowDown(3000);
  clock.suspend(-3600_000);
  ask('result');
  await clock.advance(3000);
  expect(sent).toHaveLength(1);
});
