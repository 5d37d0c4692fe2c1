import { describe, expect, test } from 'vitest';
import { unixNow } from '../../main/platform/clock.ts';
import { issueProofs } from '../../main/practice/mint/issue.ts';
import { paymentText } from '../../main/protocol/buyer/decisions.ts';
import { KIND } from '../../main/protocol/kinds.ts';
import { makeWrap } from '../../main/protocol/wrap.ts';
import { MOST_HELD } from '../../main/wallet/inbox.ts';
import { failRequests, isPush, loseReplies, repeatFrames } from '../support/faults.ts';
import { lacks } from '../support/needs.ts';
import { testKey } from '../support/practice.ts';
import { sellingSeat } from '../support/selling.ts';
import { skippingClock } from '../support/skipping-clock.ts';
import { breachesOf } from './invariants.ts';

const isSwap = ({ url }) => url.endsWith('/v1/swap');

function expectPaidOnce({ node, market }, ...offerIds) {
  const jobs = offerIds.map((id) => ({ id, states: ['paid'], paidSats: 100 }));
  const witnesses = { relay: market.server.relay, mint: market.mint.mint };
  const facts = { store: node.store, seller: node.signer.pubkey, jobs, ...witnesses };
  return expect.poll(() => breachesOf(facts)).toEqual([]);
}

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('a whole node on a bad day', () => {
  test.for([-24, 24])(
    'with its clock %i hours out it says so, and trades once it is set',
    async (hours) => {
      const clock = skippingClock();
      clock.suspend(hours * 3_600_000);
      const seat = await sellingSeat({}, { nodeOptions: { clock } });
      const { node, market } = seat;
      await expect.poll(() => node.seat.status().earning.fix).toMatch(/this computer's clock/);
      const offerId = await market.buyer.post({ task: 'Work', seller: node.signer.pubkey });
      clock.suspend(hours * -3_600_000);
      await expectPaidOnce(seat, offerId);
    },
  );

  test('with its clock a day ahead at the start, it still reads the open pool once it is set', async () => {
    const clock = skippingClock();
    clock.suspend(86_400_000);
    const seat = await sellingSeat(
      { seller: { claim_open_pool: true } },
      { nodeOptions: { clock } },
    );
    const offerId = await seat.market.buyer.post({ task: 'Work' });
    clock.suspend(-86_400_000);
    await expectPaidOnce(seat, offerId);
  });

  test('a rate-limiting, replaying relay and a busy, forgetful mint and git host pay once', async () => {
    const seat = await sellingSeat({}, { marketOptions: { rateLimits: true } });
    const { server } = seat.market;
    repeatFrames(server.relay, ({ message }) => message[0] !== 'AUTH');
    failRequests(server, isSwap, { status: 429, times: 1 });
    loseReplies(server, isSwap, 1);
    failRequests(server, isPush, { times: 1 });
    loseReplies(server, isPush, 1);
    const { offerId } = await seat.sell({ task: 'Work', lane: 'v2-private-targeted' });
    await expectPaidOnce(seat, offerId);
    expect(server.relay.events({ kinds: [KIND.claim] })).toHaveLength(1);
  });

  test.for([
    {
      fault: 'a git host that answers 403',
      hold: 'remote_down',
      cause: /could not deliver it.*403/,
      begin: (server) =>
        failRequests(server, ({ url }) => url.includes('/info/refs'), { status: 403 }),
    },
    {
      fault: 'its only mint dead',
      hold: 'mint_down',
      cause: /could not be paid for it.*127\.0\.0\.1/,
      begin: (server) =>
        server.intercept(({ request, response }, pass) =>
          request.url.includes('/v1/') ? response.destroy() : pass(),
        ),
    },
  ])(
    'with $fault it claims nothing, says why, and resumes unasked',
    async ({ hold, cause, begin }) => {
      const clock = skippingClock();
      let mend;
      const seat = await sellingSeat(
        {},
        {
          marketOptions: { clock },
          nodeOptions: { clock },
          beforeStart: ({ server }) => (mend = begin(server)),
        },
      );
      const { node, market } = seat;
      await expect.poll(() => node.seat.status().earning.code).toBe(hold);
      expect(node.seat.status().earning.sentence).toMatch(cause);
      const offerId = await market.buyer.post({ task: 'Work', seller: node.signer.pubkey });
      await expect.poll(() => node.seat.offer(offerId)?.decision.code).toBe(hold);
      expect(market.server.relay.events({ kinds: [KIND.claim] })).toEqual([]);
      mend();
      clock.skip(5000);
      await expectPaidOnce(seat, offerId);
    },
  );

  test('a payment that finds the held ones full is fetched from the relay once there is room', async () => {
    const clock = skippingClock();
    const { node, market, logged } = await sellingSeat(
      {},
      { marketOptions: { clock }, nodeOptions: { clock } },
    );
    const [mint] = node.config().accepted_mints;
    const verdict = { held: { code: 'unknown_job', sentence: 'It names no job.' } };
    node.store.transaction(() => {
      for (let n = 0; n < MOST_HELD; n++) {
        const payload = { mint, unit: 'sat', proofs: [{ amount: 1, secret: `${n}` }] };
        node.wallet.acceptPayment({ sentAt: 0, payer: '', payload, verdict });
      }
    });
    const proofs = issueProofs(market.mint.mint, 21, node.signer.pubkey);
    const text = paymentText({ id: 'ab'.repeat(32), mint, unit: 'sat', proofs });
    const wrap = makeWrap(testKey().signer, node.signer.pubkey, text, unixNow(clock) - 3600);
    await expect.poll(() => node.store.fact('cursor:wraps')).toBeDefined();
    market.server.relay.inject(wrap);
    await expect.poll(() => logged.join()).toContain('Further payments stay on the relay');
    const newest = () => node.wallet.heldPayments({ limit: 1 })[0];
    expect(newest().sats).toBe(1);

    node.wallet.dismissHeld(newest().id);
    clock.skip(60_000);
    await expect.poll(() => newest().sats).toBe(21);
    await node.wallet.redeemHeld(newest().id);
    expect(node.wallet.balance().totalSats).toBe(21);
  });

  test('a swap that the mint sits on stays pending and visible, and is credited once', async () => {
    const clock = skippingClock();
    const seat = await sellingSeat({}, { marketOptions: { clock }, nodeOptions: { clock } });
    const held = [];
    const mend = seat.market.server.intercept(({ request }, pass) =>
      isSwap(request) ? held.push(pass) : pass(),
    );
    const { offerId } = await seat.sell({ task: 'Work' }, 'accepted');
    await expect.poll(() => held).toHaveLength(1);
    clock.skip(21_000);
    await expect.poll(() => seat.node.wallet.transfers()[0].reason?.code).toBe('mint_unreachable');
    expect(seat.node.wallet.balance()).toMatchObject({ totalSats: 0, incomingSats: 100 });
    mend();
    for (const pass of held) pass();
    await expectPaidOnce(seat, offerId);
  });
});
