import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.ts';
import { sweepTrade } from './sweep.ts';

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))("a session's turn", { timeout: 1_200_000 }, () => {
  test('it settles once, on the turn before it, after a SIGKILL at every third point', async () => {
    const kills = await sweepTrade('v2-private-targeted', { stride: 3, turns: true });
    expect(kills).toBeGreaterThanOrEqual(7);
  });
});
