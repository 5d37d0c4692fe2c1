import { describe, expect, test } from 'vitest';
import { KIND } from '../../main/protocol/kinds.ts';
import { failRequests, isPush, loseReplies, repeatFrames } from '../support/faults.ts';
import { lacks } from '../support/needs.ts';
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

  test('S1 S2: a rate-limiting, replaying relay and a busy, forgetful mint and git host pay once', async () => {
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
