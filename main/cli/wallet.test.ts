import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startLnurlServer } from '../../e2e/support/lnurl-server.ts';
import { COMPILE_CACHE, tempDir } from '../../e2e/support/temp.ts';
import { homeAt } from '../home/home.ts';
import { noCipher } from '../home/store/cipher.ts';
import { testMint, testWallet } from '../../e2e/fixtures/wallet.fixture.ts';

const CLI = join(import.meta.dirname, '../cli.ts');

/** A home with only a key and a config, as the reference leaves it. */
function homeFor(mint, secretKey) {
  const home = homeAt(tempDir());
  writeFileSync(home.keyFile, `${secretKey.toString('hex')}\n`, { mode: 0o600 });
  writeFileSync(
    home.configFile,
    `relay_url = "ws://127.0.0.1:9"\naccepted_mints = ["${mint.url}"]`,
  );
  const run = (args, stdin = '') =>
    new Promise((resolve) => {
      const argv = [CLI, 'wallet', ...args, '--home', home.dir];
      const env = { PATH: process.env.PATH, HOME: home.dir, ...COMPILE_CACHE };
      execFile(process.execPath, argv, { env }, (error, stdout, stderr) =>
        resolve({ exit: error?.code ?? 0, stdout, stderr }),
      ).stdin.end(stdin);
    });
  async function json(...args) {
    const { exit, stdout } = await run([...args, '--json']);
    return { exit, ...JSON.parse(stdout) };
  }
  return { home, run, json };
}

test('restores from the key alone, sends, receives and withdraws', async () => {
  const [mint, payee] = [await testMint(), await startLnurlServer()];
  const elsewhere = testWallet([mint]);
  await elsewhere.earn(100);
  const { run, json } = homeFor(mint, elsewhere.secretKey);
  expect(await json('restore')).toEqual({
    exit: 0,
    total_sats: 100,
    mints: [{ mint: mint.url, found_sats: 100 }],
  });

  const { stdout: token } = await run(['send', '21']);
  expect(await run(['receive'], token)).toMatchObject({
    exit: 0,
    stdout: 'Received 21 sats. Fees: 0 sats.\n',
  });

  const melt = ['melt', payee.address, '--sats', '50'];
  expect(await run(melt)).toMatchObject({
    exit: 1,
    stderr: expect.stringContaining('at most 2 sats in fees'),
  });
  expect(await json(...melt, '--yes', '--max-fee-sats', '1')).toMatchObject({
    exit: 2,
    error: { code: 'fee_too_high' },
  });
  mint.proxy.fail(/melt\/bolt11/, 'lose-reply');
  expect(await json(...melt, '--yes')).toMatchObject({ exit: 0, state: 'done', fee_sats: 1 });
  expect(await json('balance')).toEqual({
    exit: 0,
    total_sats: 49,
    mints: [{ url: mint.url, sats: 49, configured: true }],
    incoming_sats: 0,
    outgoing_sats: 0,
    held_sats: 0,
    fee_owed_sats: 0,
  });
});

test('reads the books beside the wallet, redeems a held payment, and fails a broken restore', async () => {
  const mint = await testMint();
  const secretKey = Buffer.alloc(32, 5);
  const { home, run, json } = homeFor(mint, secretKey);
  const seat = testWallet([mint], { secretKey, file: home.storeFile, cipher: noCipher });
  await seat.earn(100, { offerId: 'job', fee: true });
  const held = { code: 'unknown_job', sentence: 'It matches \u001b[2Jno job.' };
  await seat.take({ ...(await seat.payment(8)), verdict: { held } });

  expect((await run(['ledger', '--csv'])).stdout).toBe(seat.wallet.ledgerCsv());
  expect((await run(['ledger'])).stdout).toMatch(/ 100 +0 +10 +90 +job\n$/);
  expect((await run(['held'])).stdout).toMatch(/\n 2 .* 8 +sat .*It matches no job.\n$/);
  expect(await json('redeem', '2')).toMatchObject({ exit: 0, state: 'done', sats: 8 });
  expect((await json('history', '--limit', '1')).transfers).toMatchObject([{ id: 2 }]);
  mint.proxy.fail(/restore/, { status: 500 });
  expect(await json('restore')).toMatchObject({ exit: 2, total_sats: 108 });
});
