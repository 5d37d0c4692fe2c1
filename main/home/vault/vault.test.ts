import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readModelKey, setModelKey } from '../../agents/model-keys.ts';
import { createKey } from '../key.ts';
import * as bench from '../../../e2e/fixtures/move.fixture.ts';
import { pubkeyOf, unlockHome } from '../keys.ts';
import { testMint } from '../../../e2e/fixtures/wallet.fixture.ts';
import {
  changePassphrase,
  protect,
  protectionOf,
  removePlainKey,
  unprotect,
} from './protection.ts';
import { readVault, vaultFileOf } from './vault-file.ts';

const { codeOf, opened, PASSPHRASE, passphrase } = bench;
const MODEL_KEY = 'a-model-key-for-tests';

function testKeychain() {
  const kept = new Map();
  return {
    encrypt: (text) => Buffer.from(String(kept.set(String(kept.size), text).size - 1)),
    decrypt: (wrapped) => kept.get(wrapped.toString()) ?? expect.unreachable(),
  };
}

function filesHolding({ dir }, ...texts) {
  return readdirSync(dir, { recursive: true }).filter((name) => {
    const file = join(dir, name);
    return statSync(file).isFile() && texts.some((text) => readFileSync(file).includes(text));
  });
}

async function protectedSeat(keychain?) {
  const mint = await testMint();
  const { home, keys, node } = await bench.seatWith(21, mint);
  setModelKey(node.store, keys.cipher, 'claude', MODEL_KEY);
  node.store.copyTo(`${home.storeFile}.format-0.bak`);
  expect(await codeOf(protect(home, keys, { passphrase: PASSPHRASE }))).toBe('home_in_use');
  expect(await codeOf(() => removePlainKey(node))).toBe('not_protected');
  await node.stop();
  expect(filesHolding(home, '"secret"')).not.toEqual([]);
  await protect(home, keys, { passphrase: PASSPHRASE, keychain });
  const seat = await opened(home, {});
  expect(await codeOf(() => removePlainKey(seat.node))).toBe('no_backup');
  const backup = await bench.backupOf(seat);
  removePlainKey(seat.node);
  const secrets = ['"secret"', MODEL_KEY, Buffer.from(keys.secretKey).toString('hex')];
  return { ...seat, mint, backup, secrets };
}

test('leaves no plain secret in the home, and the passphrase opens all of them', async () => {
  const seat = await protectedSeat();
  const { home, secrets } = seat;
  await bench.earn(seat, seat.mint, 4);
  expect(filesHolding(home, ...secrets)).toEqual([]);
  await seat.node.stop();
  expect(protectionOf(home)).toEqual({ passphrase: true, keychain: false, plainKeyFile: false });
  expect(pubkeyOf(home)).toBe(seat.node.signer.pubkey);
  expect(await codeOf(() => createKey(home))).toBe('seat_exists');
  expect(await codeOf(unlockHome(home))).toBe('locked');
  expect(await codeOf(unlockHome(home, { passphrase: async () => 'a' }))).toBe('wrong_passphrase');
  const { node, keys } = await opened(home);
  expect(readModelKey(node.store, keys.cipher, 'claude')).toBe(MODEL_KEY);
  expect(await codeOf(node.wallet.send({ sats: 25 }))).toBe('no error');
});

test('the keychain opens it unasked, and a lost one is replaced after the passphrase', async () => {
  const [keychain, fresh] = [testKeychain(), testKeychain()];
  const { home, keys } = await protectedSeat(keychain);
  expect(await unlockHome(home, { keychain })).toMatchObject({
    secretKey: Buffer.from(keys.secretKey),
  });
  expect(await codeOf(unlockHome(home, { keychain: fresh }))).toBe('locked');
  await unlockHome(home, { keychain: fresh, passphrase });
  expect(await codeOf(unlockHome(home, { keychain: fresh }))).toBe('no error');
});

test('a changed passphrase replaces the old one', async () => {
  const { home, keys } = await protectedSeat();
  expect(await codeOf(changePassphrase(home, keys, 'short'))).toBe('weak_passphrase');
  await changePassphrase(home, keys, 'naïve new words');
  expect(await codeOf(unlockHome(home, { passphrase }))).toBe('wrong_passphrase');
  const decomposed = async () => 'naïve new words'.normalize('NFD');
  expect(await codeOf(unlockHome(home, { passphrase: decomposed }))).toBe('no error');
});

test('a plain key file always works: beside a damaged vault, and with none', async () => {
  const { home, keys, node, secrets } = await protectedSeat();
  await node.stop();
  await unprotect(home, keys);
  expect(protectionOf(home)).toEqual({ passphrase: false, keychain: false, plainKeyFile: true });
  writeFileSync(vaultFileOf(home), '{');
  rmSync(home.keyFile);
  expect(await codeOf(unlockHome(home, { passphrase }))).toBe('bad_vault');
  writeFileSync(home.keyFile, secrets[2]);
  expect(await codeOf((await opened(home, {})).node.wallet.send({ sats: 21 }))).toBe('no error');
});

test("another key's file neither seals nor archives the records", async () => {
  const { home, node } = await bench.seatWith(0, await testMint());
  writeFileSync(home.keyFile, '7'.repeat(64));
  const keys = await unlockHome(home);
  expect(await codeOf(bench.backupOf({ node, keys }))).toBe('wrong_key');
  await node.stop();
  expect(await codeOf(protect(home, keys, { passphrase: PASSPHRASE }))).toBe('wrong_key');
  expect(protectionOf(home).passphrase).toBe(false);
});

test("a protected seat's backup arrives protected", async () => {
  const { backup, secrets } = await protectedSeat(testKeychain());
  const { home, node } = await bench.imported(backup);
  expect(protectionOf(home)).toEqual({ passphrase: true, keychain: false, plainKeyFile: false });
  expect(filesHolding(home, ...secrets)).toEqual([]);
  expect(await codeOf(node.wallet.send({ sats: 21 }))).toBe('no error');
});

test('a malformed or newer vault is refused as such', async () => {
  const { home } = await protectedSeat();
  const good = readVault(home);
  const reading = (value) => {
    writeFileSync(vaultFileOf(home), JSON.stringify(value));
    return codeOf(() => readVault(home));
  };
  expect(await reading({ format: 2 })).toBe('vault_too_new');
  const costly = { ...good, passphrase: { ...good.passphrase, work_factor: 40 } };
  expect(await reading(costly)).toBe('bad_vault');
  const field = fc.constantFrom(...Object.keys(good));
  const refuses = fc.asyncProperty(field, fc.jsonValue(), async (name, value) => {
    expect(await reading({ ...good, [name]: value })).toMatch(
      /^(bad_vault|vault_too_new|no error)$/,
    );
  });
  await fc.assert(refuses, { seed: 6, numRuns: 200 });
});
