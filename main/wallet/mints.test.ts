import { expect, test } from 'vitest';
import { satsAtMints, testMint, testWallet } from '../../e2e/fixtures/wallet.fixture.ts';
import { startLnurlServer } from '../../e2e/support/lnurl-server.ts';
import { skippingClock } from '../../e2e/support/skipping-clock.ts';
import { playInvoice } from '../practice/mint/invoice.ts';
import { checkMint } from './check-mint.ts';
import { readDestination } from './pasted.ts';

const DAY_SECS = 86_400;
const inDays = (days) => Math.floor(Date.now() / 1000) + days * DAY_SECS;
const meltsUpTo = (max_amount) => ({
  5: { methods: [{ method: 'bolt11', unit: 'sat', max_amount }], disabled: false },
});
const withdraw = async ({ wallet }, request) =>
  wallet.withdraw((await wallet.quoteWithdrawal(request)).id);

test('a mint that keeps the change and goes away stops nothing at another, not even the fee', async () => {
  const [bad, good, payee] = await Promise.all([testMint(), testMint(), startLnurlServer()]);
  const seat = testWallet([bad, good], { feeEndpoint: payee.endpoint });
  await seat.earn(2048, { fee: true });
  await seat.earn(2049, { fee: false });
  await seat.earn(512, { mint: good });
  bad.proxy.fail(/melt\/bolt11/, (quote) => ({ ...quote, change: quote.change.slice(0, 1) }));
  await withdraw(seat, { to: playInvoice({ sats: 100 }) });
  bad.proxy.fail(/./, 'lose-request', Infinity);
  expect(seat.wallet.balance().mints.map(({ halted }) => !!halted)).toEqual([true, false]);
  expect((await seat.wallet.send({ sats: 8 })).transfer.mint).toBe(good.url);
  seat.wallet.start();
  await expect.poll(() => seat.wallet.balance().feeOwedSats).toBe(0);
});

test('expired money is shown apart, and blocks none of the rest', async () => {
  const [mint, clock] = [await testMint(), skippingClock()];
  const seat = testWallet([mint], { clock });
  mint.mint.rotate({ finalExpiry: inDays(1) });
  await seat.earn(600);
  mint.mint.rotate();
  await seat.earn(4096);
  clock.skip(2 * DAY_SECS * 1000);
  expect(seat.wallet.balance()).toMatchObject({ totalSats: 4096, mints: [{ expiredSats: 600 }] });
  expect((await seat.wallet.send({ sats: 4096 })).transfer.state).toBe('unclaimed');
});

test('money is moved off a keyset before it expires', async () => {
  const [mint, clock] = [await testMint(), skippingClock()];
  const seat = testWallet([mint], { clock });
  mint.mint.rotate({ finalExpiry: inDays(1) });
  await seat.earn(600);
  mint.mint.rotate();
  seat.wallet.start();
  await expect
    .poll(() => (seat.wallet.wake(), seat.last()), { interval: 500 })
    .toMatchObject({ kind: 'merge', state: 'done' });
  clock.suspend(2 * DAY_SECS * 1000);
  expect(seat.sats()).toBe(600);
});

test("withdrawals and the sweep keep to the mint's largest payment", async () => {
  const [mint, payee] = await Promise.all([testMint(), startLnurlServer()]);
  mint.mint.statedNuts = meltsUpTo(300);
  const seat = testWallet([mint]);
  await seat.earn(1024);
  expect(await seat.wallet.quoteWithdrawal({ to: payee.address })).toMatchObject({
    sats: 300,
    notice: 'The mint pays at most 300 sats at a time. The rest stays in the wallet.',
  });
  await expect(withdraw(seat, { to: playInvoice({ sats: 301 }) })).rejects.toThrow('at most 300');
  seat.config.wallet = { sweep_to: payee.address, sweep_above_sats: 200 };
  seat.wallet.start();
  await expect.poll(seat.sats).toBe(1024 - 3 * 301);
});

test('a send waits out a busy mint', async () => {
  const mint = await testMint();
  const seat = testWallet([mint]);
  await seat.earn(16);
  mint.proxy.fail(/checkstate/, { status: 503 });
  mint.proxy.fail(/swap/, { status: 429 });
  expect((await seat.wallet.send({ sats: 16 })).transfer.state).toBe('unclaimed');
});

test.each(['kept apart', 'crossed, as format 1 left them'])(
  'after change on a newer keyset, with the counters %s, the key alone finds everything',
  async (counters) => {
    const mint = await testMint();
    const seat = testWallet([mint]);
    await seat.earn(1024);
    // A well-used keyset: its counter is past the gap that a restore crosses.
    for (const next of [250, 500]) {
      seat.store.run('UPDATE wallet_counters SET next = ?', next);
      await seat.earn(2);
    }
    mint.lightning.outcome = 'PENDING';
    await withdraw(seat, { to: playInvoice({ sats: 100 }) });
    const { id } = mint.mint.rotate();
    mint.lightning.land(JSON.parse(mint.proxy.seen(/melt\/bolt11/)[0].body).quote, 'PAID');
    await seat.wallet.reconcile();
    if (counters !== 'kept apart') {
      seat.store.run('INSERT OR REPLACE INTO wallet_counters VALUES (?, 508)', id);
    }
    await seat.earn(64);
    expect(seat.wallet.balance()).toMatchObject({ totalSats: 991, halted: undefined });
    expect(await satsAtMints([mint], seat.secretKey)).toBe(991);
  },
);

test.each([
  [{ 22: { protected_endpoints: [{ method: 'POST', path: '/v1/swap' }] } }, 'needs a sign-in'],
  [{ 21: { protected_endpoints: [{ method: 'POST', path: '/v1/melt/*' }] } }, 'needs a sign-in'],
  [{ 22: { protected_endpoints: [{ method: 'POST', path: '/v1/mint/*' }] } }, 'fit'],
])('a mint that states %j: %s', async (statedNuts, verdict) => {
  const mint = await testMint();
  mint.mint.statedNuts = statedNuts;
  expect(await checkMint(mint.url).then(() => 'fit', String)).toContain(verdict);
});

test('a mint whose only keyset is of an unknown version is unfit', async () => {
  const mint = await testMint();
  mint.proxy.fail(/keysets/, ({ keysets: [keyset] }) => ({
    keysets: [{ ...keyset, id: `02${keyset.id.slice(2)}` }],
  }));
  await expect(checkMint(mint.url)).rejects.toThrow('a keyset that Boxseat can use');
});

test('an lnurlp:// link keeps its case, and a sweep address is checked', async () => {
  expect(readDestination(' LNURLP://pay.example/u/AbC\n').endpoint.href).toBe(
    'https://pay.example/u/AbC',
  );
  const payee = await startLnurlServer();
  const { wallet } = testWallet([await testMint()]);
  await wallet.checkSweepAddress(payee.endpoint.replace('http', 'lnurlp'));
  payee.terms = { tag: 'withdrawRequest' };
  await expect(wallet.checkSweepAddress(payee.address)).rejects.toThrow('does not take payments');
});
