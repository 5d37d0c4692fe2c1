import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.ts';
import { cannotRunReference, installReference } from '../support/reference/install.ts';
import { assertLoopbackOnly, inLoopbackNamespace } from '../support/reference/namespace.ts';

const scenarios = join(import.meta.dirname, 'reference-buyer.fixture.ts');
const SENTINEL = 'MAXPLAYER_EXECUTION_SENTINEL';

function expectBothPaid({ fromScratch, contribution, baseOid }) {
  expect(fromScratch).toEqual({
    sats: 100,
    files: [SENTINEL, 'slugify.mjs', 'slugify.test.mjs'],
    parents: '',
  });
  expect(contribution).toEqual({
    sats: 57,
    files: [SENTINEL, 'NOTES.md', 'README.md', 'src/main.js'],
    parents: baseOid,
  });
}

describe.skipIf(cannotRunReference())('the reference buyer', { timeout: 400_000 }, () => {
  beforeAll(installReference, 600_000);

  test('is never started outside a loopback-only namespace', () => {
    expect(assertLoopbackOnly).toThrow('not a loopback-only network namespace');
  });

  test.skipIf(lacks({ bwrap: 'bubblewrap' }))(
    'hires Boxseat in its default sandbox, from scratch and for a contribution, and both are redeemed',
    async () => {
      const trade = await inLoopbackNamespace(scenarios, 'hireBoxseat', {});
      expectBothPaid(trade);
      expect(trade).toMatchObject({ balance: { total_sats: 157 }, exitCode: 0 });
      expect(trade.log).toContain('Delivery path: host. The sandbox mode is builtin');
    },
  );

  test.skipIf(lacks({ nix: 'nix-bin' }))(
    'pays the reference seller over the practice relay and git host',
    async () => expectBothPaid(await inLoopbackNamespace(scenarios, 'hireReferenceSeller')),
  );
});
