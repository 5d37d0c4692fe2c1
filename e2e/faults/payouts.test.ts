import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { playInvoice } from '../../main/practice/mint/invoice.ts';
import { noCipher } from '../../main/home/store/cipher.ts';
import { satsAtMints, testMint, testWallet } from '../fixtures/wallet.fixture.ts';
import { startLnurlServer } from '../support/lnurl-server.ts';
import { COMPILE_CACHE } from '../support/temp.ts';

const FIXTURE = join(import.meta.dirname, 'payout-process.fixture.ts');

/** Runs `round` for point 1, 2, … until the process that it starts with `payOut` is not killed. */
async function sweepPayout(options, round) {
  const mint = await testMint();
  const seat = testWallet([mint], { cipher: noCipher, ...options });
  const wallet = { file: seat.file, key: seat.secretKey.toString('hex'), mint: mint.url };
  const invoicesPaid = () => {
    const quotes = new Set(
      mint.proxy.seen(/melt\/bolt11/).map(({ body }) => JSON.parse(body).quote),
    );
    return [...quotes].filter((id) => mint.lightning.quote('melt', id).state === 'PAID').length;
  };
  let point = 0;
  let ending;
  async function payOut(order) {
    const ORDER = JSON.stringify({ ...wallet, ...order, point });
    const child = spawn(process.execPath, [FIXTURE], {
      env: { ...COMPILE_CACHE, ORDER },
      timeout: 90_000,
    });
    ending = await once(child, 'exit');
  }
  do await round({ seat, payOut, invoicesPaid, point: ++point });
  while (ending[1] === 'SIGKILL');
  expect([ending[0], point > 4]).toEqual([0, true]);
  expect(await satsAtMints([mint], seat.secretKey)).toBe(seat.sats());
}

function expectBooksClosed({ wallet, sats }, kind, earned, paid) {
  const done = wallet.transfers().filter((one) => one.kind === kind && one.state === 'done');
  const spent = done.reduce((sum, one) => sum + one.sats + one.feeSats, 0);
  expect([done.length, sats()]).toEqual([paid, earned - spent]);
  expect(wallet.balance()).toMatchObject({ outgoingSats: 0, halted: undefined });
}

test('a withdrawal killed at any point is paid once or not at all', { timeout: 600_000 }, () =>
  sweepPayout({}, async ({ seat, payOut, invoicesPaid, point }) => {
    await seat.earn(32);
    await payOut({ invoice: playInvoice({ sats: 20 }) });
    await seat.wallet.reconcile();
    // Killed at the first point, it was never recorded.
    expect(invoicesPaid()).toBe(point - 1);
    expectBooksClosed(seat, 'withdrawal', 32 * point, point - 1);
  }),
);

test('[V2.21 fee-once accepts] killed at any point', { timeout: 600_000 }, async () => {
  const { endpoint: feeEndpoint } = await startLnurlServer();
  await sweepPayout({ feeEndpoint }, async ({ seat, payOut, invoicesPaid, point }) => {
    await seat.earn(128, { fee: true });
    await payOut({ feeEndpoint });
    seat.wallet.start();
    await expect.poll(() => seat.wallet.balance().feeOwedSats).toBe(0);
    await seat.wallet.stop();
    expect(invoicesPaid()).toBe(point);
    expectBooksClosed(seat, 'fee', 128 * point, point);
  });
});
