import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { testKey } from '../../../e2e/support/practice.ts';
import { tempDir } from '../../../e2e/support/temp.ts';
import { homeAt } from '../../home/home.ts';
import { holdsSeat } from '../../home/keys.ts';
import {
  buyProofs,
  testCipher,
  testMint,
  testWallet,
} from '../../../e2e/fixtures/wallet.fixture.ts';
import { importSeat } from './import.ts';
import { keyFileText } from '../../home/archive/layout.ts';
import {
  codeOf,
  emptyHome,
  imported,
  paymentTo,
  seatWith,
} from '../../../e2e/fixtures/move.fixture.ts';
import { referenceSettings } from '../../home/archive/reference-settings.ts';

const UNKNOWN_JOB = { held: { code: 'unknown_job', sentence: 'It names no job of this seat.' } };

function referenceHomeAt(mint, more = '') {
  const [dir, key] = [tempDir(), testKey()];
  writeFileSync(join(dir, 'key'), keyFileText(key.secretKey).toUpperCase());
  const config = `\uFEFFrelay_url = "ws://127.0.0.1:9"\r\nmint_url = "${mint.url}/"\r\n${more}`;
  writeFileSync(join(dir, 'config.toml'), config);
  mkdirSync(join(dir, 'wallet'));
  return { dir, ...key };
}

test('brings the key and the settings, and says what it left', async () => {
  const more =
    '[seller]\nagent = "claude"\nrate_sats = 12\n[profile]\nname = "Zoë"\n[buzz]\non = true';
  const { dir, pubkey } = referenceHomeAt(await testMint(), more);
  const { report, node, home } = await imported(dir);
  expect(report).toMatchObject({ pubkey, from: 'reference' });
  expect(report.notes).toContain('Settings not carried over: buzz.');
  expect(report.notes).toContain("Jobs had no sandbox, and now run in Boxseat's built-in one.");
  expect(node.config()).toMatchObject({
    seller: { agents: ['claude'], rate_sats: 12 },
    profile: { name: 'Zoë' },
    sandbox: { mode: 'builtin' },
  });
  expect(readFileSync(home.configFile, 'utf8')).not.toContain('buzz');
});

test('finds mints that the settings do not name, and proofs that the key does not derive', async () => {
  const [mint, forgotten] = [await testMint(), await testMint()];
  const { dir, secretKey } = referenceHomeAt(mint);
  const earlier = testWallet([mint, forgotten], { secretKey });
  await earlier.earn(40);
  await earlier.earn(2, { mint: forgotten });
  const db = new DatabaseSync(join(dir, 'wallet/cdk-wallet.sqlite'));
  db.exec('CREATE TABLE proof (mint_url, state, unit, keyset_id, amount, secret, c)');
  const insert = db.prepare("INSERT INTO proof VALUES (?, 'UNSPENT', 'sat', ?, ?, ?, unhex(?))");
  const derived = earlier.store
    .all('SELECT sealed FROM wallet_proofs WHERE mint = ?', forgotten.url)
    .map(({ sealed }) => JSON.parse(testCipher().open(sealed)));
  for (const { id, amount, secret, C } of [...derived, ...(await buyProofs(forgotten.direct, 7))]) {
    insert.run(forgotten.url, id, amount, secret, C);
  }
  db.close();
  const { report, node } = await imported(dir);
  expect([report.totalSats, node.wallet.heldPayments()]).toEqual([49, []]);
  expect(node.wallet.balance().halted).toBeUndefined();
});

test("collects the earlier seat's unredeemed payments and forgets the redeemed", async () => {
  const [mint, strangers] = [await testMint(), await testMint()];
  const { dir, secretKey, pubkey } = referenceHomeAt(mint);
  const earlier = testWallet([mint], { secretKey });
  const redeemed = await earlier.payment(40);
  await earlier.take(redeemed);
  const { node, sats } = await imported(dir);
  node.wallet.start();
  node.wallet.acceptPayment({ ...redeemed, verdict: UNKNOWN_JOB });
  node.wallet.acceptPayment(await paymentTo(pubkey, strangers, 3, UNKNOWN_JOB));
  node.wallet.acceptPayment(await paymentTo(pubkey, mint, 9, UNKNOWN_JOB));
  await expect.poll(sats).toBe(49);
  expect(node.wallet.heldPayments()).toMatchObject([{ sats: 3, mintConfigured: false }]);
  expect(node.wallet.transfers().map(({ state }) => state)).toEqual(['done', 'done']);
});

test('a seat that was never imported still holds a payment for no job', async () => {
  const mint = await testMint();
  const { node } = await seatWith(0, mint);
  node.wallet.acceptPayment(await paymentTo(node.signer.pubkey, mint, 9, UNKNOWN_JOB));
  expect(await node.wallet.settleImport()).toEqual([]);
  expect(node.wallet.heldPayments()).toHaveLength(1);
});

test('refuses what is no reference home, and says so when its wallet cannot be read', async () => {
  const mint = await testMint();
  const { dir } = referenceHomeAt(mint);
  const home = emptyHome();
  expect(await codeOf(importSeat(home, tempDir()))).toBe('bad_source');
  expect(await codeOf(importSeat(home, (await seatWith(0, mint)).home.dir))).toBe('bad_source');
  expect(await codeOf(importSeat(homeAt(join(dir, 'inner')), dir))).toBe('bad_source');
  expect(await codeOf(importSeat(home, referenceHomeAt(mint, '[[').dir))).toBe('bad_config');
  expect(holdsSeat(home)).toBe(false);
  writeFileSync(join(dir, 'wallet/cdk-wallet.sqlite'), 'no database'.repeat(100));
  expect((await importSeat(home, dir)).notes.join()).toContain(
    'cdk-wallet.sqlite could not be read',
  );
});

test('malformed settings are refused as such', async () => {
  const dir = tempDir();
  const key = fc.constantFrom(
    'sandbox',
    'sandbox.mode',
    'sandbox.launcher',
    'seller.agent',
    'agents',
  );
  const value = fc.constantFrom('1', '"x"', '[]', '[{}]', '{}', '{a.b = 1}', '2020-01-01', '[');
  const refuses = fc.asyncProperty(
    fc.array(fc.tuple(key, value), { maxLength: 3 }),
    async (lines) => {
      writeFileSync(join(dir, 'config.toml'), lines.map((line) => line.join(' = ')).join('\n'));
      expect(await codeOf(() => referenceSettings(dir))).toMatch(/^(bad_config|no error)$/);
    },
  );
  await fc.assert(refuses, { seed: 6, numRuns: 200 });
});
