import { getEncodedToken, normalizeProofAmounts } from '@cashu/cashu-ts';
import { expect, test } from 'vitest';
import { silentLog } from '../platform/log.ts';
import { issueProofs } from '../practice/mint/issue.ts';
import { pointOf } from './outputs.ts';
import { ProofStore } from './proof-store.ts';
import { testCipher, testMint, testWallet } from '../../e2e/fixtures/wallet.fixture.ts';

const tokenOf = (mint, proofs, unit = 'sat') =>
  getEncodedToken({ mint, unit, proofs: normalizeProofAmounts(proofs) });

async function funded() {
  const mint = await testMint({ inputFeePpk: 100 });
  const seat = testWallet([mint]);
  await seat.earn(101);
  return { ...seat, mint };
}

test('a sent token can be shown again until its receiver claims it', async () => {
  const { wallet, mint, sats, last } = await funded();
  const { transfer, token } = await wallet.send({ sats: 21 });
  expect([transfer.state, transfer.feeSats, sats()]).toEqual(['unclaimed', 1, 78]);
  expect(await wallet.sentToken(transfer.id)).toBe(token);
  expect([(await wallet.restore())[0].foundSats, sats()]).toEqual([0, 78]);

  const friend = testWallet([mint]);
  expect(await friend.wallet.receive(token)).toMatchObject({ sats: 21, feeSats: 1 });
  await expect(friend.wallet.receive(token)).rejects.toThrow('already received');
  await expect(wallet.takeBack(transfer.id)).rejects.toMatchObject({ code: 'proofs_spent' });
  expect(last()).toMatchObject({ id: transfer.id, state: 'done' });
  const unwatched = await wallet.send({ sats: 8 });
  await friend.wallet.receive(unwatched.token);
  wallet.start();
  await expect.poll(() => last().state).toBe('done');
  await expect(wallet.sentToken(transfer.id)).rejects.toMatchObject({ code: 'token_gone' });
  expect(wallet.balance()).toMatchObject({
    totalSats: 70 - unwatched.transfer.feeSats,
    halted: undefined,
  });
});

test('a token that is taken back, or pasted into its own wallet, is worthless to others', async () => {
  const { wallet, mint } = await funded();
  const [first, second] = [await wallet.send({ sats: 21 }), await wallet.send({ sats: 8 })];
  await wallet.takeBack(first.transfer.id);
  await wallet.receive(second.token);
  const sends = wallet.transfers().filter(({ kind }) => kind === 'send');
  expect(sends.map(({ state }) => state)).toEqual(['taken_back', 'taken_back']);
  expect(wallet.balance()).toMatchObject({ totalSats: 96, halted: undefined });
  await expect(testWallet([mint]).wallet.receive(first.token)).rejects.toThrow(
    'already been spent',
  );
});

test('a send whose reply was lost gives its token later; one that never began fails', async () => {
  const { wallet, mint, sats } = await funded();
  mint.proxy.fail(/checkstate/, 'lose-request');
  await expect(wallet.send({ sats: 21 })).rejects.toMatchObject({ code: 'mint_unreachable' });
  expect(sats()).toBe(100);

  mint.proxy.fail(/swap/, 'lose-reply');
  const { transfer, token } = await wallet.send({ sats: 21 });
  expect([transfer.state, token]).toEqual(['pending', undefined]);
  await wallet.reconcile();
  const received = await testWallet([mint]).wallet.receive(await wallet.sentToken(transfer.id));
  expect([received.sats, sats()]).toEqual([21, 78]);
});

test('sends at the same time never share a proof, and cannot overdraw', async () => {
  const { wallet, sats } = await funded();
  const sends = await Promise.allSettled([40, 40, 40].map((each) => wallet.send({ sats: each })));
  expect(sends.map(({ reason }) => reason?.code)).toEqual([undefined, undefined, 'not_enough']);
  expect(sats()).toBe(18);
});

test('a token is received as people paste it', async () => {
  const { wallet, mint, sats } = await funded();
  const fresh = () => tokenOf(`${mint.url}/`, issueProofs(mint.mint, 4));
  const v3 = { token: [{ mint: mint.url, proofs: issueProofs(mint.mint, 4) }] };
  const forms = [
    ` cashu:${fresh()}\r\n`,
    `WEB+CASHU://CASHU${fresh().slice(5)}`,
    `"${fresh().replace(/.{40}/g, '$&\n')}"`,
    `cashuA${Buffer.from(JSON.stringify(v3)).toString('base64url')}`,
  ];
  for (const pasted of forms) await wallet.receive(pasted);
  expect(sats()).toBe(112);
});

test('a token that cannot be received says why, and an unknown mint is not contacted', async () => {
  const { wallet, mint, sats } = await funded();
  const stranger = await testMint();
  const proofs = issueProofs(mint.mint, 4);
  const refusals = [
    ['hello', 'not a Cashu token'],
    [tokenOf(mint.url, proofs).slice(0, -30), 'damaged'],
    [tokenOf(mint.url, proofs).toLowerCase(), 'damaged'],
    [tokenOf(mint.url, proofs, 'usd'), 'in usd'],
    [tokenOf(mint.url, issueProofs(mint.mint, 1)), 'would take all of it'],
    [tokenOf(stranger.url, issueProofs(stranger.mint, 4)), 'not your mint'],
    ['x'.repeat(500_001), 'over 500,000 characters'],
  ];
  for (const [pasted, why] of refusals) await expect(wallet.receive(pasted)).rejects.toThrow(why);
  expect([sats(), stranger.proxy.seen()]).toEqual([100, []]);
});

test('proofs on a retired keyset that will expire are moved to the new one', async () => {
  const { wallet, mint, store } = await funded();
  const { id } = mint.mint.rotate();
  const expiring = (keyset) => (keyset.active ? keyset : { ...keyset, final_expiry: 4e9 });
  mint.proxy.fail(/keysets/, ({ keysets }) => ({ keysets: keysets.map(expiring) }), Infinity);
  wallet.start();
  await expect
    .poll(() => store.all('SELECT DISTINCT keyset FROM wallet_proofs'))
    .toEqual([{ keyset: id }]);
  expect(wallet.balance()).toMatchObject({ totalSats: 99, halted: undefined });
});

test('over 300 proofs are merged, smallest first, also when the reply is lost', async () => {
  const mint = await testMint({ inputFeePpk: 20 });
  const { wallet, store, earn } = testWallet([mint]);
  await earn(65);
  const proofStore = new ProofStore(store, testCipher(), silentLog, { now: Date.now });
  const dust = Array.from({ length: 300 }, () => issueProofs(mint.mint, 1)[0]);
  const coins = dust.map((proof) => ({ y: pointOf(proof.secret), counter: 0, proof }));
  store.transaction(() => {
    proofStore.add(mint.url, coins);
    proofStore.book(mint.url, 300);
  });
  mint.proxy.fail(/swap/, 'lose-reply');
  wallet.start();
  await expect
    .poll(() => wallet.transfers())
    .toMatchObject([{ kind: 'merge', state: 'done', sats: 100, feeSats: 2 }, { kind: 'payment' }]);
  expect(wallet.balance()).toMatchObject({ totalSats: 362, halted: undefined });
  expect(proofStore.free(mint.url).map(({ amount }) => amount)).toEqual([
    64,
    64,
    32,
    2,
    ...Array(200).fill(1),
  ]);
});
