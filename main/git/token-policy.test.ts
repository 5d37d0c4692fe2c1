import { expect, test } from 'vitest';
import { fakeClock } from '../../e2e/support/fake-clock.ts';
import { failRequests, recordRequests } from '../../e2e/support/faults.ts';
import { testKey } from '../../e2e/support/practice.ts';
import { readHttpAuth } from '../protocol/nip98.ts';
import { testDelivery } from '../../e2e/fixtures/delivery.fixture.ts';
import { longLivedToken } from './tokens.ts';

const inContainer = (token) => ({
  mode: 'docker',
  container_delivery: true,
  container_delivery_token: token,
});

test('the host path passes without a request', async () => {
  const seat = await testDelivery();
  const requests = recordRequests(seat.server);
  expect(await seat.delivery.checkTokenPolicy()).toMatchObject({
    status: 'pass',
    reason: { sentence: expect.stringContaining('Delivery path: host.') },
  });
  expect(requests).toEqual([]);
});

test.each([
  ['fresh-after-agent', 0, 'pass', 'fresh_tokens'],
  ['fresh-after-agent', 'down', 'pass', 'fresh_tokens'],
  ['long-lived', 21_600, 'pass', 'long_lived_tokens'],
  ['long-lived', 21_599, 'fail', 'token_cap_too_low'],
  ['long-lived', 0, 'fail', 'token_cap_absent'],
  ['long-lived', 'down', 'fail', 'token_cap_unreadable'],
])('%s tokens with a relay cap of %s: %s', async (token, cap, status, code) => {
  const seat = await testDelivery({
    sandbox: inContainer(token),
    server: { tokenCapSecs: Number(cap) || 0 },
  });
  if (cap === 'down') failRequests(seat.server, () => true);
  expect(await seat.delivery.checkTokenPolicy()).toMatchObject({ status, reason: { code } });
});

test('a long-lived token is signed only if it covers the deadline plus skew within the cap', () => {
  const signing = { signer: testKey().signer, clock: fakeClock(1_000_000) };
  const sign = (deadline) =>
    longLivedToken(
      signing,
      { url: 'https://a.invalid/git/r', ref: 'refs/heads/x' },
      deadline,
      1000,
    );
  expect(readHttpAuth(sign(1_700_000)).value).toMatchObject({
    createdAt: 1000,
    expiration: 2000,
    ref: 'refs/heads/x',
  });
  expect(() => sign(1_701_000)).toThrow('lasts 1001 s, and the cap is 1000 s');
  signing.clock.suspend(700_000);
  expect(() => sign(1_700_000)).toThrow('The deadline passed');
});

test.each([
  [21_600, 'A=enforced B=deployed'],
  [0, 'A=not-enforced B=not-deployed'],
])(
  'the token test on a host with a cap of %i says %s, and leaves no ref',
  async (tokenCapSecs, verdict) => {
    const seat = await testDelivery({ server: { tokenCapSecs } });
    expect((await seat.delivery.testPushTokens()).lines.at(-1)).toBe(`CANARY VERDICT ${verdict}`);
    expect(await seat.remoteRefs()).toBe('');
  },
);

test('the token test draws no conclusion from a host that refuses everything', async () => {
  const seat = await testDelivery();
  failRequests(seat.server, () => true, { status: 403 });
  expect(await seat.delivery.testPushTokens()).toMatchObject({
    scope: 'inconclusive',
    expiration: 'inconclusive',
  });
});
