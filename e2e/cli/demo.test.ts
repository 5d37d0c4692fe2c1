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
