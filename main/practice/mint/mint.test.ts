import { getEncodedToken, normalizeProofAmounts, sumProofs, Wallet } from '@cashu/cashu-ts';
import { schnorr } from '@noble/curves/secp256k1.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { expect, onTestFinished, test } from 'vitest';
import { tempDir } from '../../../e2e/support/temp.ts';
import { playInvoice } from './invoice.ts';
import { issueProofs } from './issue.ts';
import { startPracticeMint } from './server.ts';

// The client is cashu-ts's own wallet, so the mint is held to someone else's reading of Cashu.
async function clientOf(url, options = {}) {
  const wallet = new Wallet(url, { requireSigDleq: true, ...options });
  await wallet.loadMint();
  return wallet;
}

async function started(options = {}) {
  const server = await startPracticeMint(options);
  onTestFinished(() => server.close());
  return server;
}

const tokenOf = (url, proofs) =>
  getEncodedToken({ mint: url, unit: 'sat', proofs: normalizeProofAmounts(proofs) });

test('locked proofs are spent once, only by their key, and pay the input fee', async () => {
  const { url, mint } = await started({ inputFeePpk: 400 });
  const key = new Uint8Array(32).fill(3);
  const token = tokenOf(url, issueProofs(mint, 100, bytesToHex(schnorr.getPublicKey(key))));
  const client = await clientOf(url);

  await expect(client.receive(token)).rejects.toMatchObject({ code: 10001 });
  const proofs = await client.receive(token, { privkey: bytesToHex(key), requireDleq: true });
  expect(sumProofs(proofs).toNumber()).toBe(98);
  await expect(client.receive(token, { privkey: bytesToHex(key) })).rejects.toMatchObject({
    code: 11001,
  });
});

test('a proof with a raised amount and an unbalanced swap are refused', async () => {
  const { mint } = await started();
  const [proof] = issueProofs(mint, 4);
  expect(() => mint.swap([{ ...proof, amount: 8 }], [])).toThrow('verification failed');
  expect(() => mint.swap([proof], [])).toThrow('not balanced');
  expect(mint.verify([proof])).toBe(4);
});

test('it mints, melts with change, and restores what it signed', async () => {
  const { url } = await started();
  const client = await clientOf(url, { bip39seed: new Uint8Array(64).fill(1) });
  const proofs = await client.mintProofsBolt11(64, (await client.createMintQuoteBolt11(64)).quote);
  const quote = await client.createMeltQuoteBolt11(playInvoice({ sats: 50 }));
  const { change } = await client.meltProofsBolt11(quote, proofs);

  expect(sumProofs(change).toNumber()).toBe(13);
  const { unspent } = await client.groupProofsByState((await client.restore(0, 10)).proofs);
  expect(sumProofs(unspent).toNumber()).toBe(13);
});

test('its keys and spent proofs survive a restart and a rotation', async () => {
  const dir = tempDir();
  const first = await startPracticeMint({ dir });
  const [spent, kept] = [issueProofs(first.mint, 8), issueProofs(first.mint, 16)];
  await (await clientOf(first.url)).receive(tokenOf(first.url, spent));
  const { id } = first.mint.rotate();
  await first.close();

  const { mint } = await started({ dir });
  expect(mint.active.id).toBe(id);
  expect(mint.verify(kept)).toBe(16);
  expect(() => mint.verify(spent)).toThrow('already spent');
  expect(() => mint.sign([{ amount: 1, id: kept[0].id, B_: kept[0].C }])).toThrow('inactive');
});
