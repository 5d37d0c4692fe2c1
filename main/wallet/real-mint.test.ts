import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sumProofs, Wallet } from '@cashu/cashu-ts';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { onCommit } from '../../e2e/support/commits.ts';
import { startFaultProxy } from '../../e2e/support/fault-proxy.ts';
import { startLnurlServer } from '../../e2e/support/lnurl-server.ts';
import { lacks } from '../../e2e/support/needs.ts';
import { installRealMint, REAL_MINT_NEEDS, startRealMint } from '../../e2e/support/real-mint.ts';
import { tempDir } from '../../e2e/support/temp.ts';
import { playInvoice } from '../practice/mint/invoice.ts';
import { noCipher } from '../home/store/cipher.ts';
import { checkMint } from './check-mint.ts';
import { satsAtMints, testWallet } from '../../e2e/fixtures/wallet.fixture.ts';

const MELT = /melt\/bolt11/;
const FAULTS = ['no fault', 'lose-request', 'lose-reply'];

describe.skipIf(lacks(REAL_MINT_NEEDS))('at Nutshell', { timeout: 300_000 }, () => {
  let dir, nutshell;
  beforeAll(async () => {
    await installRealMint();
    dir = mkdtempSync(join(tmpdir(), 'bx-'));
    nutshell = await startRealMint({ dir, inputFeePpk: 10 });
  }, 600_000);
  afterAll(async () => {
    await nutshell?.stop();
    if (dir) rmSync(dir, { recursive: true });
  });

  async function proxied() {
    const proxy = await startFaultProxy(nutshell.url);
    return { url: proxy.url, direct: nutshell.url, proxy };
  }

  async function invoicesPaid({ proxy }) {
    const quotes = new Set<string>(proxy.seen(MELT).map(({ body }) => JSON.parse(body).quote));
    const replies = [...quotes].map((id) => fetch(`${nutshell.url}/v1/melt/quote/bolt11/${id}`));
    const states = await Promise.all(replies.map(async (reply) => (await reply).json()));
    return states.filter(({ state }) => state === 'PAID').length;
  }

  test('the doctor finds it fit', async () => {
    expect(await checkMint(nutshell.url)).toMatchObject({
      inputFeePpk: 10,
      canWithdraw: true,
      provesSignatures: true,
    });
  });

  test("trades tokens with cashu-ts's own wallet, and takes one back", async () => {
    const mint = await proxied();
    const seat = testWallet([mint]);
    await seat.earn(101);
    const theirs = new Wallet(mint.url);
    await theirs.loadMint();
    const { token } = await seat.wallet.send({ sats: 40 });
    expect(sumProofs(await theirs.receive(token, { requireDleq: true })).toNumber()).toBe(39);

    const second = await seat.wallet.send({ sats: 20 });
    await seat.wallet.takeBack(second.transfer.id);
    expect(seat.sats()).toBe(57);
    await expect(theirs.receive(second.token)).rejects.toMatchObject({ code: 11001 });
  });

  test('tells forged and spent payments from good ones, and follows another user of the key', async () => {
    const mint = await proxied();
    const first = testWallet([mint]);
    await first.earn(9);
    const second = testWallet([mint], { secretKey: first.secretKey });
    const shared = await second.payment(17);
    await second.take(shared);
    await first.take(shared);
    expect(first.last().reason.code).toBe('proofs_spent');

    const good = await first.payment(33);
    const proofs = good.payload.proofs.map((proof) => ({
      ...proof,
      C: shared.payload.proofs[0].C,
    }));
    await first.take({ ...good, payload: { ...good.payload, proofs } });
    expect(first.wallet.transfers().find(({ state }) => state === 'failed').reason.code).toBe(
      'proofs_invalid',
    );
    await first.take(good);
    expect([first.credits.length, first.sats()]).toEqual([2, 56]);
  });

  /**
   * Runs `act` and stops the wallet dead at its first commit, then at its second, and so on, until
   * a run finishes. Each time, `check` gets a wallet that was reopened on the store as it was then.
   */
  async function crashAtEveryCommit(mint, options, { prepare, act, check }) {
    let seat = testWallet([mint], options);
    for (let step = 1; ; step++) {
      const input = await prepare(seat);
      const { store, wallet, secretKey } = seat;
      const file = join(tempDir(), 'store');
      const crash = Promise.withResolvers();
      let commits = 0;
      const cancel = onCommit(store, () => {
        if (++commits !== step) return;
        store.copyTo(file);
        crash.resolve(wallet.stop());
      });
      await Promise.race([act(seat, input, () => commits >= step).catch(() => {}), crash.promise]);
      cancel();
      await wallet.stop();
      mint.proxy.heal();
      if (commits >= step) seat = testWallet([mint], { ...options, secretKey, file });
      await check(seat, input, step);
      expect(seat.wallet.balance()).toMatchObject({
        incomingSats: 0,
        outgoingSats: 0,
        halted: undefined,
      });
      if (commits >= step) continue;
      expect(step).toBeGreaterThan(3);
      expect(await satsAtMints([mint], secretKey)).toBe(seat.sats());
      return;
    }
  }

  test.for(FAULTS)('a redemption with %s is credited once, wherever it crashes', async (fault) => {
    const mint = await proxied();
    await crashAtEveryCommit(
      mint,
      {},
      {
        prepare: (seat) => seat.payment(12, { fee: true }),
        async act({ wallet }, payment, crashed) {
          if (fault !== 'no fault') mint.proxy.fail(/swap/, fault);
          wallet.acceptPayment(payment);
          while (!crashed() && wallet.balance().incomingSats > 0) await wallet.reconcile();
        },
        async check(seat, payment, step) {
          await seat.take(payment);
          expect(seat.wallet.ledger()).toHaveLength(step);
          expect(seat.wallet.balance()).toMatchObject({ totalSats: 11 * step, feeOwedSats: step });
        },
      },
    );
  });

  test.for(FAULTS)('a withdrawal with %s is paid once, wherever it crashes', async (fault) => {
    const mint = await proxied();
    await crashAtEveryCommit(
      mint,
      {},
      {
        async prepare(seat) {
          await seat.earn(65);
          return seat.wallet.quoteWithdrawal({ to: playInvoice({ sats: 20 }) });
        },
        async act({ wallet }, quote, crashed) {
          if (fault !== 'no fault') mint.proxy.fail(MELT, fault);
          await wallet.withdraw(quote.id);
          if (!crashed()) await wallet.reconcile();
        },
        async check({ wallet, sats, last }, _quote, step) {
          await expect.poll(() => wallet.reconcile().then(last)).toMatchObject({ state: 'done' });
          expect([sats(), await invoicesPaid(mint)]).toEqual([(64 - 20 - 2) * step, step]);
        },
      },
    );
  });

  test.for(FAULTS)('[V2.21 fee-once accepts] with %s, wherever it crashes', async (fault) => {
    const mint = await proxied();
    const { endpoint } = await startLnurlServer();
    await crashAtEveryCommit(
      mint,
      { feeEndpoint: endpoint },
      {
        prepare: (seat) => seat.earn(129, { fee: true }),
        async act({ wallet }, _input, crashed) {
          if (fault !== 'no fault') mint.proxy.fail(MELT, fault);
          wallet.start();
          await expect.poll(() => crashed() || wallet.balance().feeOwedSats === 0).toBe(true);
        },
        async check({ wallet, sats }, _input, step) {
          wallet.start();
          await expect.poll(() => wallet.balance().feeOwedSats).toBe(0);
          await wallet.stop();
          expect([sats(), await invoicesPaid(mint)]).toEqual([(128 - 9 - 2) * step, step]);
        },
      },
    );
  });

  test('a redemption survives a real SIGKILL at each step', async () => {
    const mint = await proxied();
    const seat = testWallet([mint], { cipher: noCipher });
    await seat.earn(9);
    const args = [
      join(import.meta.dirname, '../../e2e/fixtures/killed-wallet.fixture.ts'),
      seat.file,
      seat.secretKey.toString('hex'),
      mint.url,
    ];
    for (const lastCommit of [1, 2]) {
      seat.wallet.acceptPayment(await seat.payment(9));
      mint.proxy.fail(/swap/, 'lose-reply', lastCommit - 1);
      const [, signal] = await once(
        spawn(process.execPath, [...args, `${lastCommit}`], { env: {} }),
        'exit',
      );
      expect(signal).toBe('SIGKILL');
      await seat.wallet.reconcile();
    }
    expect([seat.sats(), seat.wallet.ledger().length]).toEqual([24, 3]);
  });

  // Last, since each keyset makes every later restore longer.
  test('earns over a rotation, withdraws, and restores all of it from the key', async () => {
    const mint = await proxied();
    const seat = testWallet([mint]);
    await seat.earn(100);
    const early = await seat.payment(50);
    await nutshell.rotate({ shortId: true });
    await seat.take(early);
    await seat.earn(200);
    expect(seat.sats()).toBe(347);
    const keysets = seat.store.all(
      'SELECT DISTINCT substr(keyset, 1, 2) AS version FROM wallet_proofs ORDER BY 1',
    );
    expect(keysets).toEqual([{ version: '00' }, { version: '01' }]);

    const quote = await seat.wallet.quoteWithdrawal({ to: playInvoice({ sats: 300 }) });
    const { state, feeSats } = await seat.wallet.withdraw(quote.id);
    expect([state, feeSats <= quote.maxFeeSats, seat.sats()]).toEqual(['done', true, 47 - feeSats]);
    expect(await satsAtMints([mint], seat.secretKey)).toBe(seat.sats());
  });
});
