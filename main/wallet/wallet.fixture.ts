import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { Mint, OutputData } from '@cashu/cashu-ts';
import { schnorr } from '@noble/curves/secp256k1.js';
import { expect, onTestFinished } from 'vitest';
import { testConfig } from '../../e2e/support/config.ts';
import { startFaultProxy } from '../../e2e/support/fault-proxy.ts';
import { tempDir } from '../../e2e/support/temp.ts';
import { systemClock } from '../common/clock.ts';
import { silentLog } from '../common/log.ts';
import { startPracticeMint } from '../practice/mint/server.ts';
import { Store } from '../store/store.ts';
import { createWallet } from './wallet.ts';

export const randomHex = () => randomBytes(32).toString('hex');
export const pubkeyOf = (secretKey) => Buffer.from(schnorr.getPublicKey(secretKey)).toString('hex');

export function testCipher(tag = 'a') {
  return {
    seal: (text) => tag + Buffer.from(text).toString('base64'),
    open(sealed) {
      if (!sealed.startsWith(tag)) throw new Error('Sealed with another key.');
      return Buffer.from(sealed.slice(tag.length), 'base64').toString();
    },
  };
}

/** A practice mint behind a fault proxy, whose `url` is the one to configure. */
export async function testMint(options = {}) {
  const server = await startPracticeMint(options);
  onTestFinished(() => server.close());
  const proxy = await startFaultProxy(server.url);
  return { ...server, direct: server.url, url: proxy.url, proxy };
}

/** Proofs bought from any mint whose Lightning pays itself, as a buyer would make them. */
export async function buyProofs(mintUrl, sats, lockTo?) {
  const client = new Mint(mintUrl);
  const keyset = (await client.getKeys()).keysets.find(({ unit }) => unit === 'sat');
  const { quote } = await client.createMintQuoteBolt11({ unit: 'sat', amount: sats });
  await expect.poll(async () => (await client.checkMintQuoteBolt11(quote)).state).toBe('PAID');
  const outputs = lockTo
    ? OutputData.createP2PKData({ pubkey: `02${lockTo}` }, sats, keyset)
    : OutputData.createRandomData(sats, keyset);
  const { signatures } = await client.mintBolt11({
    quote,
    outputs: outputs.map((output) => output.blindedMessage),
  });
  return outputs.map((output, index) => {
    const proof = output.toProof(signatures[index], keyset);
    return { ...proof, amount: proof.amount.toNumber() };
  });
}

/** A wallet that accepts the given mints, each `{url, direct}`. */
export function testWallet(mints, { keys = {}, file = join(tempDir(), 'store'), ...options } = {}) {
  const store = new Store(file);
  const secretKey = options.secretKey ?? randomBytes(32);
  const config = testConfig({ accepted_mints: mints.map(({ url }) => url), ...keys });
  const wallet = createWallet({
    store,
    secretKey,
    cipher: testCipher(),
    clock: systemClock,
    log: silentLog,
    config: () => config,
    ...options,
  });
  const credits = [];
  wallet.onCredit((credit) => credits.push(credit));
  onTestFinished(async () => {
    await wallet.stop();
    store.close();
  });

  /** A buyer's payment that the seat has matched to its job. */
  async function payment(sats, { mint = mints[0], offerId = randomHex(), fee = false } = {}) {
    const proofs = await buyProofs(mint.direct, sats, pubkeyOf(secretKey));
    return {
      sentAt: 0,
      payer: 'b'.repeat(64),
      payload: { id: offerId, mint: mint.url, unit: 'sat', proofs },
      verdict: { offerId, owesPlatformFee: fee },
    };
  }

  async function take(incoming) {
    wallet.acceptPayment(incoming);
    await wallet.reconcile();
  }

  return {
    wallet,
    store,
    file,
    secretKey,
    config,
    credits,
    payment,
    take,
    earn: async (sats, terms = {}) => take(await payment(sats, terms)),
    sats: () => wallet.balance().totalSats,
    last: () => wallet.transfers({ limit: 1 })[0],
  };
}

/** The balance that the key alone finds at the mints. */
export async function satsAtMints(mints, secretKey) {
  const fresh = testWallet(mints, { secretKey });
  for (const { error } of await fresh.wallet.restore()) expect(error).toBeUndefined();
  return fresh.sats();
}
