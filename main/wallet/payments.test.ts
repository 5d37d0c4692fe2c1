import { describe, expect, test } from 'vitest';
import { MOST_HELD } from './inbox.ts';
import {
  buyProofs,
  pubkeyOf,
  randomHex,
  satsAtMints,
  testMint,
  testWallet,
} from '../../e2e/fixtures/wallet.fixture.ts';

const UNMATCHED = { held: { code: 'unknown_job', sentence: 'It matches no job.' } };
const withProofs = (payment, proofs) => ({ ...payment, payload: { ...payment.payload, proofs } });
const forged = (payment) =>
  withProofs(
    payment,
    payment.payload.proofs.map((proof, _, all) => ({ ...proof, C: all[0].C })),
  );

describe('a matched payment', () => {
  test('[V2.14 payment-lock accepts] is redeemed after the commit, net of the mint fee', async () => {
    const mint = await testMint({ inputFeePpk: 400 });
    const seat = testWallet([mint]);
    const payment = await seat.payment(100);
    seat.wallet.start();
    seat.store.transaction(() => seat.wallet.acceptPayment(payment));
    expect(seat.wallet.balance()).toMatchObject({ totalSats: 0, incomingSats: 100 });

    await expect.poll(seat.sats).toBe(98);
    const { offerId } = payment.verdict;
    expect(seat.credits).toEqual([{ offerId, mint: mint.url, faceSats: 100, mintFeeSats: 2 }]);
    expect(seat.wallet.balance()).toMatchObject({ incomingSats: 0, halted: undefined });
  });

  test('[V2.14 payment-lock refuses] locked to another key is held, and the mint never sees it', async () => {
    const mint = await testMint();
    const seat = testWallet([mint]);
    const theirs = await buyProofs(mint.direct, 8, pubkeyOf(Buffer.alloc(32, 9)));
    await seat.take(withProofs(await seat.payment(8), theirs));
    expect(seat.wallet.heldPayments()).toMatchObject([{ reason: { code: 'proofs_locked' } }]);
    expect(mint.proxy.seen(/swap/)).toEqual([]);
  });

  test.for([1, 3])('opens the lock of key %i, whichever way its point faces', async (byte) => {
    const seat = testWallet([await testMint()], { secretKey: Buffer.alloc(32, byte) });
    await seat.earn(8);
    expect(seat.sats()).toBe(8);
  });

  test('is forgotten with the transaction that recorded it', async () => {
    const seat = testWallet([await testMint()]);
    const payment = await seat.payment(8);
    const undone = () => {
      seat.wallet.acceptPayment(payment);
      throw new Error('undone');
    };
    expect(() => seat.store.transaction(undone)).toThrow('undone');
    expect(seat.wallet.transfers()).toEqual([]);
  });

  test('is credited together with what the listener records, or not yet', async () => {
    const seat = testWallet([await testMint()]);
    const cancel = seat.wallet.onCredit(() => {
      throw new Error('The disk is full.');
    });
    await seat.earn(8);
    expect([seat.sats(), seat.wallet.ledger()]).toEqual([0, []]);
    cancel();
    await seat.wallet.reconcile();
    expect([seat.sats(), seat.wallet.ledger().length]).toEqual([8, 1]);
  });

  test('is a duplicate in a second wrap, in any order, before or after its swap', async () => {
    const seat = testWallet([await testMint()]);
    const payment = await seat.payment(7);
    const again = { ...withProofs(payment, payment.payload.proofs.toReversed()), sentAt: 1 };
    seat.wallet.acceptPayment(payment);
    await seat.take(again);
    await seat.take(again);
    await seat.take({ ...again, verdict: UNMATCHED });
    expect([seat.sats(), seat.credits.length, seat.wallet.transfers().length]).toEqual([7, 1, 1]);
    expect(seat.wallet.heldPayments()).toEqual([]);
  });

  test('is credited once when two real ones race at two mints; the other is held', async () => {
    const mints = [await testMint(), await testMint()];
    const seat = testWallet(mints);
    const offerId = randomHex();
    for (const mint of mints) seat.wallet.acceptPayment(await seat.payment(9, { mint, offerId }));
    seat.wallet.start();
    await expect
      .poll(() => seat.wallet.heldPayments())
      .toMatchObject([{ reason: { code: 'job_already_paid' } }]);
    expect(seat.sats()).toBe(9);

    await seat.wallet.redeemHeld(seat.wallet.heldPayments()[0].id);
    expect([seat.sats(), seat.credits.length]).toEqual([18, 1]);
  });

  test('is not blocked by forged, spent or unreachable ones before it', async () => {
    const [mint, down] = [await testMint(), await testMint()];
    const seat = testWallet([mint, down]);
    const offerId = randomHex();
    const good = await seat.payment(7, { offerId });
    const spent = await buyProofs(mint.direct, 7);
    mint.mint.mark(spent, 'SPENT');
    const unreachable = await seat.payment(7, { offerId, mint: down });
    down.proxy.fail(/./, 'lose-request', Infinity);

    for (const payment of [forged(good), withProofs(good, spent), unreachable, good]) {
      await seat.take(payment);
    }
    await seat.wallet.reconcile();
    expect(seat.wallet.transfers().map(({ state, reason }) => reason?.code ?? state)).toEqual([
      'done',
      'proofs_spent',
      'proofs_invalid',
    ]);
    expect([seat.sats(), seat.credits.length, seat.wallet.balance().heldSats]).toEqual([7, 1, 7]);
  });

  test('that is partly spent pays no job, and the rest of it is kept', async () => {
    const mint = await testMint();
    const seat = testWallet([mint]);
    const payment = await seat.payment(9);
    mint.mint.mark(
      payment.payload.proofs.filter(({ amount }) => amount === 1),
      'SPENT',
    );
    await seat.take(payment);
    const [held] = seat.wallet.heldPayments();
    expect(held).toMatchObject({ sats: 8, reason: { code: 'partly_spent' } });
    await seat.wallet.redeemHeld(held.id);
    await seat.take(payment);
    expect(seat.wallet.balance()).toMatchObject({ totalSats: 8, halted: undefined });
    expect(seat.credits).toEqual([]);
  });

  test('is credited when its lost swap lands while the mint is reading its states', async () => {
    const mint = await testMint();
    const seat = testWallet([mint]);
    mint.proxy.fail(/swap/, 'lose-reply');
    await seat.earn(9);
    mint.proxy.fail(/checkstate/, ({ states: [first, ...rest] }) => ({
      states: [{ ...first, state: 'UNSPENT' }, ...rest],
    }));
    await seat.wallet.reconcile();
    expect([seat.sats(), seat.credits.length]).toEqual([9, 1]);
  });

  test('that is refused uses up no counters, so the key alone still finds later ones', async () => {
    const mint = await testMint();
    const seat = testWallet([mint]);
    await seat.take(forged(await seat.payment(255)));
    expect(seat.store.get('SELECT next FROM wallet_counters').next).toBe(0);
    await seat.earn(5);
    expect(await satsAtMints([mint], seat.secretKey)).toBe(5);
  });

  test('that the mint fee would eat is held, and admission can tell beforehand', async () => {
    const [dear, free] = [await testMint({ inputFeePpk: 1500 }), await testMint()];
    const seat = testWallet([dear]);
    expect(seat.wallet.cannotCoverMintFee(2)).toBe(false);
    await seat.earn(2);
    expect(seat.wallet.heldPayments()).toMatchObject([{ reason: { code: 'below_mint_fee' } }]);
    expect([0, 2, 3].map(seat.wallet.cannotCoverMintFee)).toEqual([false, true, false]);
    seat.config.accepted_mints.push(free.url);
    expect(seat.wallet.cannotCoverMintFee(2)).toBe(false);
  });

  test('waits, with no call to the mint, while the seat may not spend', async () => {
    const mint = await testMint();
    let reason = { code: 'retired', sentence: 'This seat has moved.' };
    const seat = testWallet([mint], { maySpend: () => reason });
    seat.wallet.start();
    seat.wallet.acceptPayment(await seat.payment(8));
    await expect(seat.wallet.reconcile()).rejects.toMatchObject({ code: 'retired' });
    await expect(seat.wallet.send({ sats: 1 })).rejects.toMatchObject({ code: 'retired' });
    await expect(seat.wallet.restore()).rejects.toMatchObject({ code: 'retired' });
    expect(mint.proxy.seen()).toEqual([]);

    reason = undefined;
    seat.wallet.wake();
    await expect.poll(seat.sats).toBe(8);
  });

  test('is not swapped if the seat is sealed while it is being prepared', async () => {
    const mint = await testMint();
    let reason;
    const seat = testWallet([mint], { maySpend: () => reason });
    mint.proxy.fail(/checkstate/, (answer) => {
      reason = { code: 'sealed', sentence: 'This seat is moving.' };
      return answer;
    });
    await expect(seat.earn(8)).rejects.toMatchObject({ code: 'sealed' });
    expect(mint.proxy.seen(/swap/)).toEqual([]);
  });
});

describe('a held payment', () => {
  test('is shown, contacts nothing, and is redeemed by hand without a credit', async () => {
    const mint = await testMint();
    const seat = testWallet([mint]);
    await seat.take({ ...(await seat.payment(21)), verdict: UNMATCHED });
    const [held] = seat.wallet.heldPayments();
    expect(held).toMatchObject({ sats: 21, mintConfigured: true, reason: UNMATCHED.held });
    expect(mint.proxy.seen()).toEqual([]);

    expect(await seat.wallet.redeemHeld(held.id)).toMatchObject({ state: 'done' });
    expect([seat.sats(), seat.credits, seat.wallet.heldPayments()]).toEqual([21, [], []]);
    await expect(seat.wallet.redeemHeld(held.id)).rejects.toMatchObject({ code: 'payment_gone' });
  });

  test("at a stranger's mint on this computer is refused until that mint is configured", async () => {
    const [ours, theirs] = [await testMint(), await testMint()];
    const seat = testWallet([ours]);
    const payment = { ...(await seat.payment(4, { mint: theirs })), verdict: UNMATCHED };
    const secure = { ...payment.payload, mint: theirs.url.replace('http', 'https') };
    await seat.take({ ...payment, payload: secure });
    await seat.take(payment);
    const [plain, tls] = seat.wallet.heldPayments();
    await expect(seat.wallet.redeemHeld(plain.id)).rejects.toThrow('not a plain https address');
    await expect(seat.wallet.redeemHeld(tls.id)).rejects.toThrow('not on the public internet');
    expect(theirs.proxy.seen()).toEqual([]);

    seat.config.extra_mints.push(theirs.url);
    await seat.wallet.redeemHeld(plain.id);
    seat.wallet.dismissHeld(tls.id);
    expect(seat.wallet.balance()).toMatchObject({ totalSats: 4, heldSats: 0 });
  });

  test('credits its job when the same ecash comes again and matches', async () => {
    const seat = testWallet([await testMint()]);
    const [waiting, redeemed] = [await seat.payment(4), await seat.payment(8)];
    for (const payment of [waiting, redeemed]) await seat.take({ ...payment, verdict: UNMATCHED });
    await seat.wallet.redeemHeld(seat.wallet.heldPayments()[0].id);
    for (const payment of [waiting, redeemed, redeemed]) await seat.take(payment);
    expect(seat.credits.map(({ faceSats }) => faceSats)).toEqual([4, 8]);
    expect(seat.sats()).toBe(12);
  });

  test('credits its job also after it was dismissed', async () => {
    const seat = testWallet([await testMint()]);
    const payment = await seat.payment(4);
    await seat.take({ ...payment, verdict: UNMATCHED });
    seat.wallet.dismissHeld(seat.wallet.heldPayments()[0].id);
    await seat.take(payment);
    expect([seat.sats(), seat.credits.length]).toEqual([4, 1]);
  });

  test('that was redeemed for one job cannot be sent again to pay another', async () => {
    const seat = testWallet([await testMint()]);
    const payment = await seat.payment(4);
    const forEarlierJob = { ...payment.payload, id: randomHex() };
    await seat.take({ ...payment, payload: forEarlierJob, verdict: UNMATCHED });
    await seat.wallet.redeemHeld(seat.wallet.heldPayments()[0].id);
    await seat.take(payment);
    expect([seat.sats(), seat.credits]).toEqual([4, []]);
  });

  test("cannot fill the disk, nor crowd out a job's own buyer", async () => {
    const seat = testWallet([await testMint()]);
    const payment = await seat.payment(1);
    const flood = (times, verdict) =>
      seat.store.transaction(() => {
        for (let n = 0; n < times; n++) {
          const junk = withProofs(payment, [{ amount: 1e300, id: '', secret: randomHex(), C: '' }]);
          const payer = verdict === UNMATCHED ? 'a'.repeat(64) : payment.payer;
          seat.wallet.acceptPayment({ ...junk, payer, verdict });
        }
      });
    const held = () => seat.wallet.heldPayments({ limit: 1e6 }).length;
    flood(MOST_HELD + 1, UNMATCHED);
    await seat.take(payment);
    expect([held(), seat.sats()]).toEqual([MOST_HELD, 1]);
    flood(6, { ...UNMATCHED, fromJobsBuyer: true });
    flood(6, payment.verdict);
    expect(held()).toBe(MOST_HELD + 10);
  });
});
