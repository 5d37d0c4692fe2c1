import { expect, test } from 'vitest';
import { boxseat } from '../support/command-line.ts';

test('demo --json prints one value, and tells the story on stderr', async () => {
  const { code, json, stderr } = await boxseat(['demo', '--wire', 'v2-private', '--json']);
  const commit = expect.stringMatching(/^[0-9a-f]{40}$/);
  expect([code, json()]).toEqual([0, { paid_sats: 100, commit, wire: 'v2-private' }]);
  expect(stderr).toContain('play money');
});

test('an unknown wire is a usage error that names the wires', async () => {
  const { code, stderr } = await boxseat(['demo', '--wire', 'v3']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('v1, v2-public, v2-private')]);
});

test('demo --turns is a session with a question, paid turn by turn', async () => {
  const { code, json, stderr } = await boxseat(['demo', '--turns', '3', '--json']);
  expect([code, json()]).toMatchObject([0, { paid_sats: 300, turns: 3, wire: 'v2-public' }]);
  expect(stderr).toMatch(/The agent asks: How many[^]*Turn 3: Paid 100 sats/);
});

test.each([
  [['--turns', '11'], 'from 1 to 10'],
  [['--turns', '2', '--wire', 'v1'], 'Wire v1 has no sessions'],
])('demo %j is a usage error', async (flags, words) => {
  const { code, stderr } = await boxseat(['demo', ...flags]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(words)]);
});
