import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.ts';
import { sweepTrade } from './sweep.ts';

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('a private trade', { timeout: 1_200_000 }, () => {
  test('it settles once after a SIGKILL at every fifth point', async () => {
    expect(await sweepTrade('v2-private-targeted', { stride: 5 })).toBeGreaterThanOrEqual(5);
  });
});
