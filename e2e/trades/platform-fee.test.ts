import { describe, expect, onTestFinished, test } from 'vitest';
import { startAccountServer } from '../support/account-server.ts';
import { startLnurlServer } from '../support/lnurl-server.ts';
import { lacks } from '../support/needs.ts';
import { sellingSeat } from '../support/selling.ts';

async function seatWithFeeService({ onHostedRelay }) {
  const accounts = await startAccountServer();
  onTestFinished(() => accounts.close());
  const payee = await startLnurlServer();
  const hosted = { ...accounts.hosted, feeEndpoint: payee.endpoint };
  const seat = await sellingSeat({}, { nodeOptions: { hosted } });
  if (onHostedRelay) hosted.relayUrl = seat.market.server.relayUrl;

  async function acceptTerms() {
    const { account } = seat.node;
    await account.request({
      email: 'seller@mail.example',
      label: 'test',
      terms: await account.terms(),
    });
    await account.confirm(accounts.codeFor('seller@mail.example'), 'human');
  }
  const feeOn = async () =>
    seat.node.wallet.creditFor((await seat.sell({ task: 'Work', sats: 1000 })).offerId)
      .platformFeeSats;
  return { ...seat, payee, acceptTerms, feeOn };
}

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('the platform fee', () => {
  test('[V2.21 hosted-only accepts] it is booked and paid on the hosted market, once the Terms are accepted', async () => {
    const seat = await seatWithFeeService({ onHostedRelay: true });
    expect(await seat.feeOn()).toBe(0);
    await seat.acceptTerms();
    await seat.feeOn();
    await expect
      .poll(() => seat.node.wallet.transfers().find(({ kind }) => kind.includes('fee'))?.state)
      .toBe('done');
    const { wallet } = seat.node;
    expect(wallet.transfers().find(({ kind }) => kind === 'fee').sats).toBeGreaterThan(90);
    expect(wallet.balance().totalSats).toBeGreaterThanOrEqual(1900);
    expect(wallet.balance().totalSats).toBeLessThan(1910);
    const [second, first] = wallet.ledger();
    expect(second.keptSats + first.keptSats).toBe(wallet.balance().totalSats);
  });

  test('each turn of a session owes its own', async () => {
    const seat = await seatWithFeeService({ onHostedRelay: true });
    await seat.acceptTerms();
    const { offerId } = await seat.sell({ task: 'Work', sats: 109, lane: 'v2-public' });
    seat.market.buyer.reply(offerId, { text: 'More work' });
    const { wallet, profit } = seat.node;
    await expect.poll(() => wallet.ledger()).toHaveLength(2);
    // What comes back as change from paying the fee is taken off it.
    const fees = wallet.ledger().map(({ platformFeeSats }) => platformFeeSats);
    expect(fees.map((sats) => sats > 0 && sats <= 10)).toEqual([true, true]);
    const sold = profit.books().entries.filter((entry) => entry.offerId === offerId);
    expect(sold).toMatchObject([
      { title: 'Work (turn 2)', revenueSats: 109, modelCostUsd: 0.25 },
      { title: 'Work', revenueSats: 109, modelCostUsd: 0.25 },
    ]);
  });

  test('[V2.21 hosted-only refuses] another relay owes none, even with the Terms accepted', async () => {
    const seat = await seatWithFeeService({ onHostedRelay: false });
    await seat.acceptTerms();
    expect([await seat.feeOn(), seat.payee.requests]).toEqual([0, []]);
  });
});
