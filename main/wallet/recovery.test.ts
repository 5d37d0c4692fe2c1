// What is stored, against what the mint then says.
import { describe, expect, test } from 'vitest';
import { fakeClock } from '../../e2e/support/fake-clock.ts';
import { Mint } from '../practice/mint/mint.ts';
import { testMint, testWallet } from '../../e2e/fixtures/wallet.fixture.ts';

/** A payment of 100 sats whose swap met `fault`. */
async function interrupted(fault, options = {}) {
  const mint = await testMint({ inputFeePpk: 100 });
  const seat = testWallet([mint], options);
  const payment = await seat.payment(100);
  // The wallet waits out a short rate limit by itself.
  mint.proxy.fail(/swap/, fault, fault.status === 429 ? 4 : 1);
  await seat.take(payment);
  expect(seat.last()).toMatchObject({ state: 'pending', reason: { sentence: expect.any(String) } });
  expect(seat.wallet.balance()).toMatchObject({ totalSats: 0, incomingSats: 100 });
  return { ...seat, mint, paid: payment };
}

async function expectCredited({ wallet, credits }) {
  await wallet.reconcile();
  expect(wallet.balance()).toMatchObject({ totalSats: 99, incomingSats: 0, halted: undefined });
  expect(credits).toMatchObject([{ faceSats: 100, mintFeeSats: 1 }]);
}

describe('a swap whose outcome is unknown', () => {
  test('is restored from the mint when only the reply was lost', async () => {
    const seat = await interrupted('lose-reply');
    await expectCredited(seat);
    expect(seat.mint.proxy.seen(/swap/)).toHaveLength(1);
  });

  test.for([
    'lose-request',
    { status: 503 },
    { status: 429, body: { detail: 'Rate limit exceeded.' } },
    { status: 200, body: 'A login page' },
    { status: 400, body: { code: 0, detail: 'database is locked' } },
  ])('is sent again with the same outputs after %j', async (fault) => {
    const seat = await interrupted(fault);
    await expectCredited(seat);
    const sent = seat.mint.proxy.seen(/swap/).map(({ body }) => JSON.parse(body).outputs);
    expect([sent.length > 1, sent.at(-1)]).toEqual([true, sent[0]]);
  });

  test('is credited once when the lost request lands just before the repeat', async () => {
    const seat = await interrupted('lose-request');
    const { proxy } = seat.mint;
    proxy.fail(/checkstate/, async (unspent) => {
      await proxy.forward(proxy.seen(/swap/)[0]);
      return unspent;
    });
    await expectCredited(seat);
  });

  test('gets new outputs when the keyset was retired meanwhile', async () => {
    const seat = await interrupted('lose-request');
    seat.mint.mint.rotate();
    await expectCredited(seat);
  });

  test('fails, with no credit, when someone else spent the inputs', async () => {
    const seat = await interrupted('lose-request');
    seat.mint.mint.mark(seat.paid.payload.proofs, 'SPENT');
    await seat.wallet.reconcile();
    expect(seat.last()).toMatchObject({ state: 'failed', reason: { code: 'proofs_spent' } });
    expect([seat.sats(), seat.credits]).toEqual([0, []]);
  });

  test('waits while the inputs are pending', async () => {
    const seat = await interrupted('lose-request');
    seat.mint.mint.mark(seat.paid.payload.proofs, 'PENDING');
    await seat.wallet.reconcile();
    expect(seat.last()).toMatchObject({ state: 'pending', reason: { code: 'outcome_unknown' } });
    seat.mint.mint.mark(seat.paid.payload.proofs, 'UNSPENT');
    await expectCredited(seat);
  });

  test.for([
    [/checkstate/, { status: 500 }],
    [/checkstate/, () => ({ states: [] })],
    [/restore/, 'lose-reply'],
    [/restore/, { status: 400, body: { code: 0, detail: 'Not now.' } }],
    [/restore/, (all) => ({ outputs: all.outputs.slice(1), signatures: all.signatures.slice(1) })],
  ])('is never guessed when %s is no help (%#)', async ([path, fault]) => {
    const seat = await interrupted('lose-reply');
    seat.mint.proxy.fail(path, fault);
    await seat.wallet.reconcile();
    expect([seat.last().state, seat.sats()]).toEqual(['pending', 0]);
    await expectCredited(seat);
  });

  test('is not counted twice by a restore', async () => {
    const seat = await interrupted('lose-reply');
    expect(await seat.wallet.restore()).toEqual([{ mint: seat.mint.url, foundSats: 0 }]);
    await expectCredited(seat);
  });

  test('is not credited on a signature whose DLEQ proof is wrong', async () => {
    const seat = await interrupted(({ signatures }) => ({
      signatures: signatures.map((one) => ({ ...one, C_: signatures[0].C_ })),
    }));
    expect(seat.last().reason.code).toBe('bad_signature');
    await expectCredited(seat);
  });

  test('keeps a second payment for the job waiting, and holds it once the first is good', async () => {
    const seat = await interrupted('lose-reply');
    seat.mint.proxy.fail(/checkstate/, { status: 500 });
    await seat.take(await seat.payment(100, { offerId: seat.paid.verdict.offerId }));
    expect(seat.last()).toMatchObject({ state: 'pending', reason: { code: 'job_being_paid' } });
    await expectCredited(seat);
    expect(seat.wallet.balance().heldSats).toBe(100);
  });

  test('is first retried within two seconds', async () => {
    const clock = fakeClock();
    const waits = [];
    const after = (ms, action) => (waits.push(ms), clock.after(ms, action));
    const seat = await interrupted('lose-request', { clock: { ...clock, after } });
    seat.mint.proxy.fail(/swap/, 'lose-request');
    seat.wallet.start();
    await expect.poll(() => waits.some((ms) => ms < 2000)).toBe(true);
    await clock.advance(2000);
    await expect.poll(seat.sats).toBe(99);
  });
});

describe('a key that is also used elsewhere', () => {
  async function twoWallets() {
    const mint = await testMint();
    const first = testWallet([mint]);
    await first.earn(7);
    return { mint, first, second: testWallet([mint], { secretKey: first.secretKey }) };
  }

  test('is restored before its first swap, so nothing collides', async () => {
    const { mint, second } = await twoWallets();
    await second.earn(8);
    expect(second.sats()).toBe(15);
    expect(mint.proxy.seen(/swap/)).toHaveLength(2);
  });

  test('recovers when the other wallet has moved the counters', async () => {
    const { first, second } = await twoWallets();
    await second.earn(8);
    await first.earn(16);
    expect(first.wallet.balance()).toMatchObject({ totalSats: 31, halted: undefined });
    expect(first.credits.map(({ faceSats }) => faceSats)).toEqual([7, 16]);
  });

  test('corrects its balance when the other wallet has spent from it', async () => {
    const { mint, first, second } = await twoWallets();
    await second.wallet.restore();
    await testWallet([mint]).wallet.receive((await second.wallet.send({ sats: 3 })).token);
    await expect(first.wallet.send({ sats: 7 })).rejects.toMatchObject({ code: 'proofs_spent' });
    expect(first.wallet.balance()).toMatchObject({
      totalSats: 4,
      outgoingSats: 0,
      halted: undefined,
    });
  });
});

describe('a restore', () => {
  test('finds the whole balance over mints, keysets, gaps and a rate limit, and nothing twice', async () => {
    const mints = [await testMint(), await testMint()];
    const seat = testWallet(mints);
    await seat.earn(3);
    seat.store.run('UPDATE wallet_counters SET next = next + 250');
    await seat.earn(4);
    mints[0].mint.rotate();
    await seat.earn(8);
    await seat.earn(16, { mint: mints[1] });

    const fresh = testWallet(mints, { secretKey: seat.secretKey });
    const progress = [];
    mints[0].proxy.fail(/restore/, { status: 429 });
    const found = await fresh.wallet.restore({ onProgress: (step) => progress.push(step) });
    expect(found.map(({ foundSats }) => foundSats)).toEqual([15, 16]);
    expect(progress).toContainEqual({ mint: mints[1].url, secretsChecked: 100 });
    const again = await fresh.wallet.restore({ mint: ` ${mints[1].url}/ ` });
    expect([again, fresh.sats()]).toEqual([[{ mint: mints[1].url, foundSats: 0 }], 31]);
  });

  test('reports a failed batch as an error, and no swap goes ahead on it', async () => {
    const mint = await testMint();
    const seat = testWallet([mint]);
    mint.proxy.fail(/restore/, { status: 500 }, 2);
    expect(await seat.wallet.restore()).toMatchObject([{ error: { code: 'mint_unreachable' } }]);
    await seat.earn(8);
    expect([seat.last().state, mint.proxy.seen(/swap/)]).toEqual(['pending', []]);
  });

  test('refuses keys that do not hash to their keyset', async () => {
    const mint = await testMint();
    const seat = testWallet([mint]);
    const keys = new Mint().active.keys;
    mint.proxy.fail(/keys\//, ({ keysets }) => ({ keysets: [{ ...keysets[0], keys }] }));
    await seat.earn(8);
    expect(seat.last()).toMatchObject({ state: 'pending', reason: { code: 'mint_unfit' } });
  });

  test('follows a mint to its new address without counting its money twice', async () => {
    const mint = await testMint();
    const seat = testWallet([mint]);
    await seat.earn(5);
    seat.config.accepted_mints = [mint.direct];
    seat.wallet.start();
    await expect
      .poll(() => seat.wallet.balance().mints)
      .toEqual([{ url: mint.direct, sats: 5, configured: true }]);
  });
});

describe('books that do not add up', () => {
  test.for([
    ['a lost proof', 'DELETE FROM wallet_proofs WHERE sats = 2'],
    ['a counter that went back', 'UPDATE wallet_counters SET next = 0'],
    ['a double booking', 'UPDATE wallet_mints SET booked_sats = booked_sats + 7'],
  ])('after %s halt spending, but not earning, until a restore', async ([, damage]) => {
    const seat = testWallet([await testMint()]);
    await seat.earn(7);
    seat.store.run(damage);
    await seat.earn(8);
    expect(seat.credits).toHaveLength(2);
    expect(seat.wallet.balance().halted).toMatchObject({ code: 'wallet_halted' });
    await expect(seat.wallet.send({ sats: 1 })).rejects.toMatchObject({ code: 'wallet_halted' });

    await seat.wallet.restore();
    expect(seat.wallet.balance()).toMatchObject({ totalSats: 15, halted: undefined });
    expect((await seat.wallet.send({ sats: 1 })).transfer.state).toBe('unclaimed');
  });
});
