import { bech32 } from '@scure/base';
import { describe, expect, test } from 'vitest';
import { fakeClock } from '../../e2e/support/fake-clock.ts';
import { startLnurlServer } from '../../e2e/support/lnurl-server.ts';
import { playInvoice } from '../practice/mint/invoice.ts';
import { testMint, testWallet } from '../../e2e/fixtures/wallet.fixture.ts';

const MELT = /melt\/bolt11/;
const lnurlOf = (url) => bech32.encode('lnurl', bech32.toWords(Buffer.from(url)), false);
const quotesMelted = (mint) => mint.proxy.seen(MELT).map(({ body }) => JSON.parse(body).quote);

/** A wallet that has earned `price` with a 1-sat mint fee. */
async function funded({ price = 1024, fee = false, ...options } = {}) {
  const mint = await testMint({ inputFeePpk: 50 });
  const payee = await startLnurlServer();
  const seat = testWallet([mint], { feeEndpoint: payee.endpoint, ...options });
  await seat.earn(price, { fee });
  const withdraw = async (request) =>
    seat.wallet.withdraw((await seat.wallet.quoteWithdrawal(request)).id);
  return { mint, payee, withdraw, balance: () => seat.wallet.balance(), ...seat };
}

describe('a withdrawal', () => {
  test('is quoted with no effect, then costs no more than the quote', async () => {
    const { wallet, sats, mint } = await funded();
    const invoice = playInvoice({ sats: 500 });
    const quote = await wallet.quoteWithdrawal({ to: ` LIGHTNING:${invoice.toUpperCase()}\n` });
    expect(quote).toMatchObject({ sats: 500, maxFeeSats: 6, destination: invoice });
    expect([sats(), quotesMelted(mint)]).toEqual([1023, []]);

    expect(await wallet.withdraw(quote.id)).toMatchObject({ state: 'done', sats: 500, feeSats: 2 });
    expect(sats()).toBe(521);
    await expect(wallet.withdraw(quote.id)).rejects.toMatchObject({ code: 'quote_stale' });
    const again = await wallet.quoteWithdrawal({ to: invoice });
    await expect(wallet.withdraw(again.id)).rejects.toMatchObject({ code: 'invoice_paid' });
  });

  test('goes to an address or a redirecting LNURL; everything leaves the fee owed', async () => {
    const { withdraw, payee, balance } = await funded({ fee: true });
    await withdraw({ to: lnurlOf(payee.oldEndpoint), sats: 21 });
    expect(balance().totalSats).toBe(1000);
    expect(await withdraw({ to: payee.address })).toMatchObject({
      sats: 888,
      destination: payee.address,
    });
    expect(balance()).toMatchObject({ totalSats: 110, feeOwedSats: 102 });
  });

  test('says what is wrong with a request, and changes nothing', async () => {
    const { wallet, payee, sats } = await funded();
    const refusals = [
      [{ to: playInvoice({ sats: 1023 }) }, 'not_enough'],
      [{ to: playInvoice({}) }, 'invoice_invalid'],
      [{ to: playInvoice({ sats: 5 }).slice(0, -9) }, 'invoice_invalid'],
      [{ to: playInvoice({ sats: 5, now: Date.now() - 7_200_000 }) }, 'invoice_expired'],
      [{ to: playInvoice({ sats: 5 }), sats: 6 }, 'amount_invalid'],
      [{ to: payee.address, sats: 1.5 }, 'amount_invalid'],
      [{ to: payee.address, sats: 2e6 }, 'amount_invalid'],
      [{ to: payee.address, mint: 'https://127.0.0.1:9' }, 'mint_unknown'],
      [{ to: 'my wallet' }, 'destination_invalid'],
    ];
    for (const [request, code] of refusals) {
      await expect(wallet.quoteWithdrawal(request)).rejects.toMatchObject({ code });
    }
    expect([sats(), wallet.transfers().length]).toEqual([1023, 1]);
  });

  test('that Lightning fails costs nothing, and its invoice can be tried again', async () => {
    const { withdraw, mint, balance } = await funded();
    const to = playInvoice({ sats: 500 });
    mint.lightning.outcome = 'UNPAID';
    await expect(withdraw({ to })).rejects.toThrow('Lightning payment failed');
    expect(balance()).toMatchObject({ totalSats: 1023, outgoingSats: 0 });
    mint.lightning.outcome = 'PAID';
    expect((await withdraw({ to })).state).toBe('done');
  });

  test.for([
    ['PAID', 'done', 521],
    ['UNPAID', 'failed', 1023],
  ])('stays pending until the mint says %s', async ([outcome, state, totalSats]) => {
    const { withdraw, wallet, mint, balance, last } = await funded();
    mint.lightning.outcome = 'PENDING';
    await withdraw({ to: playInvoice({ sats: 500 }) });
    await wallet.reconcile();
    expect(last()).toMatchObject({ state: 'pending', reason: { code: 'outcome_unknown' } });
    expect(balance().totalSats + balance().outgoingSats).toBe(1023);

    mint.lightning.land(quotesMelted(mint)[0], outcome);
    await wallet.reconcile();
    expect([last().state, quotesMelted(mint).length]).toEqual([state, 1]);
    expect(balance()).toMatchObject({ totalSats, outgoingSats: 0, halted: undefined });
  });

  test.for(['lose-request', 'lose-reply'])(
    'is paid once, with its change, after %s',
    async (fault) => {
      const { withdraw, wallet, mint, sats, last } = await funded();
      mint.proxy.fail(MELT, fault);
      expect((await withdraw({ to: playInvoice({ sats: 500 }) })).state).toBe('pending');
      await wallet.reconcile();
      expect([last().state, sats(), new Set(quotesMelted(mint)).size]).toEqual(['done', 521, 1]);
    },
  );

  test.for([
    [true, 'done', 521],
    [false, 'failed', 1023],
  ])(
    'is not failed while an unanswered request could land (it does: %s)',
    async ([lands, ...end]) => {
      const clock = fakeClock();
      const { withdraw, wallet, mint, sats, last } = await funded({ clock });
      mint.proxy.fail(MELT, 'lose-request');
      mint.proxy.fail(MELT, { status: 400, body: { detail: 'database is locked' } });
      await withdraw({ to: playInvoice({ sats: 500 }) });
      for (let times = 0; times < 2; times++) await wallet.reconcile();
      expect([last().state, quotesMelted(mint).length]).toEqual(['pending', 2]);

      if (lands) await mint.proxy.forward(mint.proxy.seen(MELT)[0]);
      await clock.advance(5 * 60_000);
      await wallet.reconcile();
      expect([last().state, sats()]).toEqual(end);
    },
  );

  test('whose quote the mint has forgotten frees its money once the invoice has expired', async () => {
    const clock = fakeClock();
    const { withdraw, wallet, mint, sats, last } = await funded({ clock });
    mint.proxy.fail(MELT, 'lose-request');
    await withdraw({ to: playInvoice({ sats: 500 }) });
    mint.proxy.fail(/melt\/quote/, { status: 404, body: { detail: 'Unknown quote' } }, Infinity);
    await wallet.reconcile();
    expect(last().state).toBe('pending');
    await clock.advance(86_400_000);
    await wallet.reconcile();
    expect([last().state, sats()]).toEqual(['failed', 1023]);
  });

  test('goes through after a rotation that the wallet has not seen', async () => {
    const { withdraw, mint, sats } = await funded();
    mint.mint.rotate();
    await withdraw({ to: playInvoice({ sats: 500 }) });
    expect(sats()).toBe(521);
  });

  test('halts spending if the mint keeps more than it quoted', async () => {
    const { withdraw, mint, balance } = await funded({ price: 1025 });
    mint.proxy.fail(MELT, (quote) => ({ ...quote, change: quote.change.slice(0, 1) }));
    await withdraw({ to: playInvoice({ sats: 100 }) });
    expect(balance().halted.sentence).toContain('after a quote of 3 sats');
  });
});

describe('the platform fee', () => {
  test.for([
    [100, true, 10, 89],
    [9, true, 0, 8],
    [100, false, 0, 99],
  ])('[V2.21 fee-amount accepts] on %i sats (owed: %s) is %i', async ([price, fee, owed, kept]) => {
    const { wallet, balance } = await funded({ price, fee });
    expect(wallet.ledger()).toMatchObject([{ platformFeeSats: owed, keptSats: kept }]);
    expect(balance().feeOwedSats).toBe(owed);
  });

  test('[V2.21 fee-amount refuses] is not booked again for a replayed payment', async () => {
    const { payment, take, balance } = await funded();
    const paid = await payment(100, { fee: true });
    for (let times = 0; times < 2; times++) await take(paid);
    expect(balance().feeOwedSats).toBe(10);
  });

  test('[V2.21 fee-costs accepts] is paid after a collection, with its costs taken out of it', async () => {
    const { wallet, payment, balance, last } = await funded();
    wallet.start();
    wallet.acceptPayment(await payment(1000, { fee: true }));
    await expect.poll(last).toMatchObject({ kind: 'fee', state: 'done', sats: 97, feeSats: 2 });
    expect(balance()).toMatchObject({ totalSats: 1023 + 999 - 99, feeOwedSats: 0 });
    expect(wallet.ledger()).toMatchObject([
      { platformFeeSats: 99, keptSats: 900 },
      { platformFeeSats: 0 },
    ]);
  });

  test('[V2.21 fee-costs refuses] accumulates while it cannot cover its own costs', async () => {
    const { wallet, payment, mint, balance, last } = await funded({ price: 30, fee: true });
    wallet.start();
    await expect.poll(() => mint.proxy.seen(/melt\/quote/)).toHaveLength(1);
    wallet.acceptPayment(await payment(30, { fee: true }));
    await expect
      .poll(() => balance().feeOwedSats === 0 && last())
      .toMatchObject({ kind: 'fee', sats: 3 });
    expect(quotesMelted(mint)).toHaveLength(1);
  });

  test.for([
    ['terms', { tag: 'withdrawRequest' }, 'does not take payments'],
    ['terms', { minSendable: 0 }, 'does not take payments'],
    ['terms', { minSendable: 2e9 }, 'does not take payments'],
    ['terms', { callback: 'https://127.0.0.1:9/invoice' }, 'points to another host'],
    ['terms', { padding: 'x'.repeat(65_536) }, 'over 64 KiB'],
    ['answer', { status: 'ERROR', reason: 'Closed.' }, 'refused: Closed.'],
    ['answer', { pr: playInvoice({ sats: 900 }) }, 'another amount'],
    ['answer', { pr: playInvoice({ sats: 102, now: 1e12 }) }, 'expired'],
  ])(
    '[V2.21 fee-lnurl refuses] a bad answer (%#) is shown and not paid',
    async ([part, change, why]) => {
      const { wallet, payee, mint, balance } = await funded({ fee: true });
      payee[part] = change;
      wallet.start();
      await expect.poll(() => balance().feeTrouble?.sentence).toContain(why);
      expect([balance().feeOwedSats, quotesMelted(mint)]).toEqual([102, []]);
    },
  );

  test('[V2.21 fee-lnurl refuses] a redirect is not followed', async () => {
    const payee = await startLnurlServer();
    const { wallet, balance } = await funded({ fee: true, feeEndpoint: payee.oldEndpoint });
    wallet.start();
    await expect.poll(() => balance().feeTrouble?.sentence).toContain('HTTP 302');
    expect(payee.requests).toEqual(['/moved']);
  });

  test('[V2.21 fee-lnurl accepts] a failure is retried within 30 seconds, and not at once', async () => {
    const clock = fakeClock();
    const { wallet, payee, balance } = await funded({ fee: true, clock });
    payee.answer = { status: 'ERROR' };
    wallet.start();
    await expect.poll(() => balance().feeTrouble).toBeDefined();
    payee.answer = {};
    await clock.advance(19_000);
    expect(payee.requests).toHaveLength(2);
    await clock.advance(11_000);
    await expect.poll(balance).toMatchObject({ feeOwedSats: 0, feeTrouble: undefined });
  });

  test('[V2.21 fee-once accepts] is settled on PAID after a lost reply', async () => {
    const { wallet, mint, balance } = await funded({ fee: true });
    mint.proxy.fail(MELT, 'lose-reply');
    wallet.start();
    await expect.poll(balance).toMatchObject({ feeOwedSats: 0, totalSats: 922 });
    expect(quotesMelted(mint)).toHaveLength(1);
  });

  test('[V2.21 fee-once refuses] gets no new invoice while an unanswered request could land', async () => {
    const { wallet, payment, mint, balance } = await funded({ fee: true });
    mint.proxy.fail(MELT, 'lose-request');
    mint.lightning.outcome = 'UNPAID';
    wallet.start();
    await expect.poll(() => quotesMelted(mint).length).toBeGreaterThan(1);
    wallet.acceptPayment(await payment(9));
    await expect.poll(() => wallet.ledger()).toHaveLength(2);
    await wallet.stop();
    await wallet.reconcile();

    mint.lightning.outcome = 'PAID';
    await mint.proxy.forward(mint.proxy.seen(MELT)[0]);
    await wallet.reconcile();
    expect(balance()).toMatchObject({ feeOwedSats: 0, totalSats: 930 });
    expect(new Set(quotesMelted(mint)).size).toBe(1);
  });
});

describe('the sweep', () => {
  test('empties a mint above the threshold, after the platform fee', async () => {
    const { wallet, config, payee, payment, balance, last } = await funded();
    config.wallet = { sweep_to: payee.address, sweep_above_sats: 1023 };
    wallet.start();
    wallet.acceptPayment(await payment(100, { fee: true }));
    await expect.poll(last).toMatchObject({ kind: 'sweep', state: 'done' });
    const kinds = wallet.transfers().map(({ kind }) => kind);
    expect(kinds).toEqual(['sweep', 'fee', 'payment', 'payment']);
    expect(balance()).toMatchObject({ totalSats: 11, feeOwedSats: 0 });
  });

  test('shows a mistyped address before there is anything to sweep', async () => {
    const { wallet, config, balance } = await funded();
    config.wallet = { sweep_to: 'ada.example.com', sweep_above_sats: 10_000 };
    wallet.start();
    await expect.poll(balance).toMatchObject({ sweepTrouble: { code: 'destination_invalid' } });
  });

  test('does not accept a high fee that nobody has seen', async () => {
    const { wallet, config, payee, mint, balance } = await funded();
    config.wallet = { sweep_to: payee.address, sweep_above_sats: 10 };
    mint.proxy.fail(/melt\/quote/, (quote) => ({ ...quote, fee_reserve: 200 }), Infinity);
    wallet.start();
    await expect
      .poll(balance)
      .toMatchObject({ sweepTrouble: { code: 'sweep_too_costly' }, totalSats: 1023 });
  });
});
