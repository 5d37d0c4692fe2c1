import { expect, test } from 'vitest';
import { randomHex, testMint, testWallet } from '../../e2e/fixtures/wallet.fixture.ts';
import { recordImport } from './imported.ts';

const BUYER = 'b'.repeat(64);
const offerId = randomHex();
const HELD = { held: { code: 'wrong_amount', sentence: 'Not the price.' } };

async function owed(priceSats, mintOptions) {
  const mint = await testMint(mintOptions);
  const job = { buyer: BUYER, priceSats, owesPlatformFee: true };
  const seat = testWallet([mint], { jobTerms: () => (job.unknown ? undefined : job) });
  async function redeemByHand(sats, payer = BUYER) {
    await seat.take({ ...(await seat.payment(sats, { offerId })), payer, verdict: HELD });
    await seat.wallet.redeemHeld(seat.wallet.heldPayments()[0].id);
  }
  return { ...seat, mint, job, redeemByHand, row: () => seat.wallet.creditFor(offerId) };
}

test('650 sats for a 600-sat job pay it, with the fee on its price', async () => {
  const seat = await owed(600);
  await seat.redeemByHand(650);
  expect(seat.row()).toMatchObject({ priceSats: 650, platformFeeSats: 60, keptSats: 590 });
  expect([seat.credits.length, seat.wallet.balance().feeOwedSats]).toEqual([1, 60]);
});

test("two halves pay a job, and neither a stranger's money nor a third half counts", async () => {
  const seat = await owed(1010);
  await seat.redeemByHand(505);
  await seat.redeemByHand(512, randomHex());
  expect([seat.row().priceSats, seat.credits]).toEqual([505, []]);
  await seat.redeemByHand(505);
  await seat.redeemByHand(505);
  expect(seat.row()).toMatchObject({ priceSats: 1010, platformFeeSats: 101 });
  expect(seat.credits).toMatchObject([{ offerId, faceSats: 1010 }]);
});

test('what was redeemed with no credit is booked at the next start, once', async () => {
  const seat = await owed(600);
  seat.job.unknown = true;
  await seat.redeemByHand(256);
  seat.job.unknown = false;
  seat.wallet.start();
  seat.wallet.start();
  expect(seat.row()).toMatchObject({ priceSats: 256, platformFeeSats: 25 });
});

test('a send does not spend the fee that is owed unless it is told to', async () => {
  const seat = await owed(1024);
  await seat.earn(1024, { offerId, fee: true });
  await expect(seat.wallet.send({ sats: 923 })).rejects.toMatchObject({ code: 'fee_owed' });
  expect((await seat.wallet.send({ sats: 923, spendOwedFee: true })).token).toMatch(/^cashu/);
});

test("nor does the mint's own fee for a send come out of it", async () => {
  const seat = await owed(1024, { inputFeePpk: 100 });
  await seat.earn(1024, { offerId, fee: true });
  const { totalSats, feeOwedSats } = seat.wallet.balance();
  const sats = totalSats - feeOwedSats;
  await expect(seat.wallet.send({ sats })).rejects.toMatchObject({ code: 'fee_owed' });
  await seat.wallet.send({ sats: sats - 1 });
  expect(seat.wallet.balance().totalSats).toBe(feeOwedSats);
});

test('a buyer can make the seat keep only a few forged payments, and a real one still pays', async () => {
  const seat = await owed(1);
  const real = await seat.payment(1, { offerId });
  const forged = () => {
    const proofs = [{ ...real.payload.proofs[0], secret: randomHex() }];
    return { ...real, payload: { ...real.payload, proofs } };
  };
  const stored = () => seat.store.get('SELECT count(*) AS n FROM wallet_transfers').n;
  for (let burst = 0; burst < 3; burst++) {
    for (let n = 0; n < 30; n++) seat.wallet.acceptPayment(forged());
    await seat.wallet.reconcile();
    expect(stored()).toBeLessThanOrEqual(20);
  }
  await seat.take(real);
  expect(seat.credits).toHaveLength(1);
});

test('in a store that was made anew, spent payments do not stay held', async () => {
  const first = await owed(8);
  const [spent, unspent] = [await first.payment(8, { offerId }), await first.payment(4)];
  await first.take(spent);
  const rebuilt = testWallet([first.mint], { secretKey: first.secretKey });
  for (const payment of [spent, unspent]) await rebuilt.take({ ...payment, verdict: HELD });
  rebuilt.wallet.start();
  await expect.poll(() => rebuilt.wallet.balance()).toMatchObject({ heldSats: 4, totalSats: 8 });
});

test('what was redeemed before its job was delivered is booked at the delivery', async () => {
  const seat = await owed(256);
  seat.job.unknown = true;
  await seat.redeemByHand(256);
  seat.job.unknown = false;
  seat.wallet.jobDelivered(offerId);
  expect(seat.credits).toMatchObject([{ offerId, faceSats: 256 }]);
});

test.each([
  ['this copy', undefined, {}],
  ['the earlier copy', 1024, { feeOwedSats: 102, feeInDoubtSats: 102 }],
])('spent ecash with an old date, for a job that %s delivered', async (who, booked, fee) => {
  const seat = await owed(1024);
  const spent = await seat.payment(1);
  await seat.take(spent);
  recordImport(seat.store, seat.config);
  if (who === 'this copy') seat.wallet.jobDelivered(offerId);
  const proofs = [{ ...spent.payload.proofs[0], amount: 1024 }];
  const verdict = { offerId, owesPlatformFee: true };
  await seat.take({ ...spent, payload: { ...spent.payload, id: offerId, proofs }, verdict });
  expect(seat.row()?.priceSats).toBe(booked);
  expect(seat.wallet.balance()).toMatchObject({ feeOwedSats: 0, ...fee });
});

test('the relay is read again for a job only once that job has room', async () => {
  const seat = await owed(1);
  const real = await seat.payment(1, { offerId });
  for (let n = 0; n < 11; n++) {
    const proofs = [{ ...real.payload.proofs[0], id: '00ffffffffffffff', secret: randomHex() }];
    await seat.take({ ...real, sentAt: n, payload: { ...real.payload, proofs } });
  }
  expect(seat.wallet.takeDateToReadAgain()).toBeUndefined();
  seat.wallet.dismissHeld(seat.wallet.heldPayments()[0].id);
  expect([seat.wallet.takeDateToReadAgain(), seat.wallet.takeDateToReadAgain()]).toEqual([
    10,
    undefined,
  ]);
});

test('only the newest payments that matched no job and were worthless are kept', async () => {
  const seat = await owed(1);
  const real = await seat.payment(1);
  seat.store.transaction(() => {
    for (let n = 0; n < 300; n++) {
      const proofs = [{ ...real.payload.proofs[0], secret: randomHex() }];
      seat.wallet.acceptPayment({ ...real, payload: { ...real.payload, proofs }, verdict: HELD });
      seat.store.run(
        `UPDATE wallet_transfers SET state = 'failed', reason = '{"code":"proofs_spent"}'`,
      );
    }
  });
  expect(seat.store.get('SELECT count(*) AS n FROM wallet_transfers').n).toBe(201);
});
