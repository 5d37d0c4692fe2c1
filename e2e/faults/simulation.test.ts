import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const RUNNER = join(import.meta.dirname, 'simulation/run.ts');

/** In a process of its own, because it replaces modules and the sources of chance. */
function simulate(...args) {
  return new Promise((resolve, reject) => {
    execFile(process.execPath, [RUNNER, ...args], { timeout: 540_000 }, (error, stdout) =>
      stdout ? resolve(JSON.parse(stdout)) : reject(error),
    );
  });
}

test('200 seeds settle, and any one replays exactly', { timeout: 600_000 }, async () => {
  const { seeds, failures, tally, lastDigest } = await simulate('1', '200');
  expect([seeds, failures]).toEqual([200, []]);
  const serverFaults = ['request lost', 'request late', 'reply lost', 'busy', 'slow'];
  const expected = [
    ...['dropped', 'repeated', 'reordered'].map((fault) => `relay message ${fault}`),
    ...serverFaults.flatMap((fault) => [`mint ${fault}`, `git ${fault}`]),
    'connection dropped',
    'connection silent',
    'new challenge',
    'crash',
    'crash at a commit',
    'sleep',
    'clock set',
    'job: paid',
    'job: paid twice over',
    'job: awarded late',
    'job: agent fails',
    'job: paid with a tip',
    'job: paid in two parts',
    'job: forgeries first',
    'turn: paid',
    'turn: paid after the next is asked for',
    'turn: agent fails',
    'withdrawal',
    'platform fee paid',
    'old backup restored',
  ];
  expect(expected.filter((what) => !(tally[what] >= 10))).toEqual([]);
  expect(tally['job: unsold']).toBeLessThan(tally['job: paid'] / 2);
  expect((await simulate('200')).lastDigest).toBe(lastDigest);
});

test.each([
  ['408', 'keeps a fee in doubt through its recount'],
  ['833', 'pays no fee twice'],
  ['897', 'sends no second result'],
  ['1943', 'declines no late award that it has already delivered'],
  ['4408', 'does no job that it has already declined'],
])('in seed %s a restored backup %s', async (seed) => {
  expect(await simulate(seed)).toMatchObject({ failures: [], tally: { 'old backup restored': 1 } });
});

test('a seed with failed turns replays exactly', async () => {
  const [alone, afterAnother] = [await simulate('1135'), await simulate('1134', '1135')];
  expect(alone).toMatchObject({
    failures: [],
    lastDigest: afterAnother.lastDigest,
    tally: { 'turn: agent fails': 3 },
  });
});

test('it catches a planted double credit', { timeout: 600_000 }, async () => {
  const { failures } = await simulate('1', '300', '--plant');
  const breaches = failures.flatMap((failure) => failure.breaches).join('\n');
  expect(breaches).toMatch(/has 2 credits/);
  expect(breaches).toMatch(/the wallet holds \d+ sats, and the mint owes/);
});

test.each([
  ['no-credit-by-hand', /is booked at 0 sats/],
  ['one-stop-for-all-mints', /a withdrawal from a sound mint gave: Spending has stopped/],
  ['late-award-ignores-cap', /unpaid work passed the cap/],
  ['restored-seat-works-again', /was done again/],
  ['turn-before-payment', /began before the turn before it was paid/],
])('it catches %s when that fault is put back', { timeout: 600_000 }, async (fault, breach) => {
  const { failures } = await simulate('1', '300', '--put-back', fault);
  expect(failures.flatMap(({ breaches }) => breaches).join('\n')).toMatch(breach);
});
