import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.ts';
import { sweepTrade } from './sweep.ts';

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('a v1 trade', { timeout: 1_200_000 }, () => {
  test('it settles once after a SIGKILL on either side of each durable step', async () => {
    expect(await sweepTrade('v1')).toBeGreaterThanOrEqual(24);
  });
});
