import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { lacks, skipBecause } from '../support/needs.ts';
import { cannotRunReference, installReference } from '../support/reference/install.ts';
import { assertLoopbackOnly, inLoopbackNamespace } from '../support/reference/namespace.ts';
import { testImage } from '../support/test-image.ts';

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

function cannotRunContainers() {
  if (process.getuid?.() !== 0) return skipBecause('Podman needs root inside a network namespace.');
  return lacks({ podman: 'podman', runc: 'runc' });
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

  test.skipIf(lacks({ bwrap: 'bubblewrap' }))(
    'pays for an inline answer to an open offer, at a mint that takes a fee',
    async () => {
      expect(await inLoopbackNamespace(scenarios, 'askBoxseat')).toEqual({
        kind: 'inline',
        sats: 99,
      });
    },
  );

  test.skipIf(cannotRunContainers())(
    'pays for deliveries made from inside a container',
    async () => {
      const sandbox = {
        mode: 'docker',
        engine: 'podman',
        image: await testImage(),
        container_delivery: true,
      };
      const trade = await inLoopbackNamespace(scenarios, 'hireBoxseat', { sandbox });
      expectBothPaid(trade);
      expect(trade.balance.total_sats).toBe(157);
      expect(trade.log).toContain('Delivery path: container.');
    },
  );

  test.skipIf(lacks({ nix: 'nix-bin' }))(
    'pays the reference seller over the practice relay and git host',
    async () => expectBothPaid(await inLoopbackNamespace(scenarios, 'hireReferenceSeller')),
  );
});
