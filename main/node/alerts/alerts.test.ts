import { expect, test } from 'vitest';
import { Alerts } from './alerts.ts';

const MINUTE = 60_000;
const SECRET = 'the secret words of a private task';

function watchedSeat({ told = {}, daily_summary = false } = {}) {
  const seat = {
    now: new Date(2031, 4, 17, 8, 0).getTime(),
    code: 'earning',
    state: 'running',
    reachable: true,
    on: true,
    sent: [],
    told,
  };
  const alerts = new Alerts({
    clock: { now: () => seat.now },
    settings: () => (seat.on ? { daily_summary, summary_hour: 9 } : undefined),
    overview: () => ({
      state: seat.state,
      seat: { status: { earning: { code: seat.code, sentence: SECRET } } },
    }),
    yesterday: () => ({ jobs: 3, keptSats: 1200 }),
    send: async ({ title, body }) => seat.reachable && seat.sent.push(`${title}: ${body}`) > 0,
    told,
    saveTold: (saved) => (seat.told = saved),
  });
  /** Gives what was sent after this long. */
  const after = async (ms, options?) => {
    seat.now += ms;
    await alerts.sendWhatIsDue(options);
    return seat.sent.splice(0);
  };
  return { seat, after, note: (kind) => alerts.note({ kind, sentence: SECRET }) };
}

test('trouble is told once it has lasted two minutes, once, and so is its end', async () => {
  const { seat, after } = watchedSeat();
  seat.code = 'relay_down';
  expect([await after(0), await after(MINUTE)]).toEqual([[], []]);
  expect(await after(MINUTE)).toEqual([
    'Boxseat has stopped earning: It cannot reach the relay. See the app, or "boxseat status".',
  ]);
  seat.code = 'starting';
  expect(await after(10 * MINUTE)).toEqual([]);
  seat.code = 'earning';
  expect(await after(0)).toEqual(['Boxseat is earning again: The seat is open for work.']);
  expect(await after(MINUTE)).toEqual([]);
});

test.each(['paused', 'draining', 'outside_hours'])('%s is no trouble', async (code) => {
  const { seat, after } = watchedSeat();
  seat.code = code;
  expect([await after(0), await after(10 * MINUTE)]).toEqual([[], []]);
});

test('a start that fails is told as the process ends, but not again by the next', async () => {
  const first = watchedSeat();
  first.seat.state = 'failed';
  expect(await first.after(0, { ending: true })).toEqual([
    expect.stringContaining('could not start'),
  ]);
  const next = watchedSeat({ told: first.seat.told });
  next.seat.state = 'failed';
  expect(await next.after(0, { ending: true })).toEqual([]);
});

test('a flood of offers is counted, and waits out a webhook that is down', async () => {
  const { seat, after, note } = watchedSeat();
  note('approval');
  note('payment');
  expect(await after(0)).toEqual([expect.stringContaining('1 new offer.')]);
  for (let times = 0; times < 50; times++) note('approval');
  expect(await after(1000)).toEqual([]);
  note('failure');
  seat.reachable = false;
  await after(MINUTE);
  seat.reachable = true;
  const sent = await after(MINUTE);
  expect(sent).toEqual([
    expect.stringContaining('50 new offers'),
    expect.stringContaining('Failed: 1 job.'),
  ]);
  expect(sent.join()).not.toContain(SECRET);
});

test('the summary comes once a day, from its hour on', async () => {
  const { after } = watchedSeat({ daily_summary: true });
  const summary =
    'Boxseat daily summary: Yesterday: 3 paid jobs, 1,200 sats kept. The seat is open for work.';
  expect(await after(59 * MINUTE)).toEqual([]);
  expect(await after(MINUTE)).toEqual([summary]);
  expect(await after(23 * 60 * MINUTE)).toEqual([]);
  expect(await after(60 * MINUTE)).toEqual([summary]);
});

test('what happened while alerts were off is never sent', async () => {
  const { seat, after, note } = watchedSeat();
  seat.on = false;
  note('failure');
  seat.on = true;
  expect(await after(0)).toEqual([]);
});
