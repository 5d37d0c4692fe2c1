import { readFileSync } from 'node:fs';
import { setDefaultCACertificates } from 'node:tls';
import { getEncodedToken, normalizeProofAmounts } from '@cashu/cashu-ts';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { lacks } from '../../e2e/support/needs.ts';
import { tempDir } from '../../e2e/support/temp.ts';
import { makeTls } from '../../e2e/support/tls.ts';
import { issueProofs } from '../practice/mint/issue.ts';
import { startPracticeMint } from '../practice/mint/server.ts';
import { testMint, testWallet } from '../../e2e/fixtures/wallet.fixture.ts';

// Tests have only loopback, so here it stands for the public internet.
vi.mock('../platform/addresses.ts', async (original) => ({
  ...(await original()),
  publicAddresses: async () => [{ address: '127.0.0.1', family: 4 }],
}));

async function strangersMint() {
  const tls = makeTls(tempDir());
  setDefaultCACertificates([readFileSync(tls.caFile, 'utf8')]);
  const server = await startPracticeMint({ tls });
  onTestFinished(() => server.close());
  const url = server.url.replace('127.0.0.1', 'localhost');
  const proofs = normalizeProofAmounts(issueProofs(server.mint, 8));
  return { url, mint: server.mint, token: getEncodedToken({ mint: url, unit: 'sat', proofs }) };
}

describe.skipIf(lacks({ openssl: 'openssl' }))('a mint that is not in the config', () => {
  test('holds a token that the operator chose to trust, and can pay it on', async () => {
    const [ours, theirs] = [await testMint(), await strangersMint()];
    const { wallet } = testWallet([ours]);
    await wallet.receive(theirs.token, { trustMint: true });
    expect(wallet.balance().mints[1]).toEqual({ url: theirs.url, sats: 8, configured: false });
    expect((await wallet.send({ sats: 3 })).transfer.mint).toBe(theirs.url);
  });

  test('is shown no secret if it copies a keyset of ours', async () => {
    const [ours, theirs] = [await testMint(), await strangersMint()];
    theirs.mint.keysets.push(ours.mint.active);
    const receiving = testWallet([ours]).wallet.receive(theirs.token, { trustMint: true });
    await expect(receiving).rejects.toThrow("uses another mint's keyset");
  });

  test('is not visited while a mint of ours has never answered, and that one is named', async () => {
    const [ours, theirs] = [await testMint(), await strangersMint()];
    ours.proxy.fail(/./, { status: 404, body: {} }, Infinity);
    const receiving = testWallet([ours]).wallet.receive(theirs.token, { trustMint: true });
    await expect(receiving).rejects.toThrow(`Your mint ${ours.url} has never answered`);
  });

  test('is refused when real mints are not allowed', async () => {
    const { wallet, config } = testWallet([await testMint()]);
    config.allow_real_mints = false;
    const receiving = wallet.receive((await strangersMint()).token, { trustMint: true });
    await expect(receiving).rejects.toMatchObject({ code: 'mint_not_allowed' });
  });
});
