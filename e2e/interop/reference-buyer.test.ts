import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { lacks, skipBecause } from '../support/needs.ts';
import { cannotRunReference, installReference } from '../support/reference/install.ts';
import { assertLoopbackOnly, inLoopbackNamespace } from '../support/reference/namespace.ts';
import { testImage } from '../support/test-image.ts';

const scenarios = join(import.meta.dirname, 'reference-buyer.fixture.ts');
const SENTINEL = 'MAXPLAYER_EXECUTION_SENTINEL';

const decisions = ['accept', 'award', 'receipt'];

/** What a paid trade shows: we read each of the buyer's events, and it took each of ours. */
const CONFIRMED = [
  '2.1 offer-namespace',
  '2.1 offer-version',
  '2.1 step-namespace',
  '2.1 step-version',
  '2.2 offer-tags',
  '2.2 step-tags',
  '4.3 remote-from-result',
  '5 one-root',
  '6.1 price',
  '6.1 pins',
  '6.2 payment-request',
  '6.3 one-claim',
  '6.3 own-claim',
  '6.4 git-result',
  '6.5 accept-reader',
  '6.8 both-signatures',
  '6.8 delivery-kind',
  '8.1 parent-count',
  '8.2 delivered-sentinel',
]
  .map((rule) => `[${rule} accepts]`)
  .join('');

function expectBothPaid({ fromScratch, contribution, baseOid }) {
  expect(fromScratch).toEqual({
    decisions,
    sats: 100,
    files: [SENTINEL, 'slugify.mjs', 'slugify.test.mjs'],
    parents: '',
  });
  expect(contribution).toEqual({
    decisions,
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
    `${CONFIRMED} hires Boxseat in its default sandbox, from scratch and for a contribution, and both are redeemed`,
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
