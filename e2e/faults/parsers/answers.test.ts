// Spoiled answers from a mint, a Lightning address and a git host, each on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { getEncodedToken, normalizeProofAmounts } from '@cashu/cashu-ts';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { systemClock } from '../../../main/platform/clock.ts';
import { Problem } from '../../../main/platform/problem.ts';
import { listRefs } from '../../../main/git/http.ts';
import { playInvoice } from '../../../main/practice/mint/invoice.ts';
import { issueProofs } from '../../../main/practice/mint/issue.ts';
import { findPayee } from '../../../main/wallet/lnurl.ts';
import { testMint, testWallet } from '../../fixtures/wallet.fixture.ts';
import { spoiledJson, spoiledText } from '../../support/spoiled.ts';

const holds = (property, numRuns) => fc.assert(property, { seed: 6, numRuns, endOnFailure: true });

function refusal(error) {
  if (!(error instanceof Problem)) throw error;
}

async function serverSaying(answer) {
  const server = createServer(({ url }, response) => response.end(answer(url)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** The nth member of an answer, counted round, becomes the value. */
function spoiling(nth, value) {
  return (answer) => {
    let members = 0;
    const text = JSON.stringify(answer, (_key, member) => (members++, member));
    let place = nth % members;
    return JSON.parse(text, (_key, member) => (place-- === 0 ? value : member));
  };
}
const oddValue = fc.oneof(
  fc.constantFrom(null, -1, 0.5, 1e30, '', [], {}),
  fc.jsonValue({ maxDepth: 1 }),
);

test("a mint's spoiled answer about a payment costs no sat", async () => {
  const mint = await testMint();
  const seat = testWallet([mint]);
  let earned = 0;
  const path = fc.constantFrom(/keysets/, /checkstate/, /swap/, /restore/);
  await holds(
    fc.asyncProperty(path, fc.nat(), oddValue, async (spoiled, nth, value) => {
      // These make the wallet ask for keysets and for its lost outputs.
      seat.store.run('UPDATE wallet_keysets SET active = 0');
      if (spoiled.test('restore')) mint.proxy.fail(/swap/, 'lose-reply');
      mint.proxy.fail(spoiled, spoiling(nth, value));
      await seat.earn(2);
      await seat.wallet.reconcile();
      mint.proxy.heal();
      await seat.wallet.reconcile();
      expect(seat.wallet.balance()).toMatchObject({ totalSats: (earned += 2), halted: undefined });
    }),
    50,
  );
});

test("a mint's spoiled answer about a withdrawal costs no sat", async () => {
  const mint = await testMint();
  const { wallet, earn, sats } = testWallet([mint]);
  await earn(1023);
  const path = fc.constantFrom(/info/, /melt\/quote/, /melt\/bolt11/);
  await holds(
    fc.asyncProperty(path, fc.nat(), oddValue, async (spoiled, nth, value) => {
      const before = sats();
      mint.proxy.fail(spoiled, spoiling(nth, value));
      const quote = await wallet.quoteWithdrawal({ to: playInvoice({ sats: 3 }) }).catch(refusal);
      const begun = quote && (await wallet.withdraw(quote.id).catch(refusal));
      mint.proxy.heal();
      await wallet.reconcile();
      expect(wallet.balance()).toMatchObject({
        totalSats: before - (begun ? 4 : 0),
        halted: undefined,
      });
    }),
    30,
  );
});

test('a token with spoiled bytes is refused, or is worth no more than it was', async () => {
  const mint = await testMint();
  const { wallet, sats } = testWallet([mint]);
  const proofs = normalizeProofAmounts(issueProofs(mint.mint, 1));
  const sound = Buffer.from(getEncodedToken({ mint: mint.url, proofs }).slice(6), 'base64url');
  const edit = fc.tuple(fc.nat(sound.length), fc.nat(4), fc.array(fc.nat(255), { maxLength: 5 }));
  await holds(
    fc.asyncProperty(
      edit,
      fc.constantFrom('A', 'B', 'B', 'B'),
      async ([at, removed, added], version) => {
        const bytes = Buffer.from([...sound].toSpliced(at, removed, ...added));
        await wallet.receive(`cashu${version}${bytes.toString('base64url')}`).catch(refusal);
        expect(sats()).toBeLessThanOrEqual(1);
      },
    ),
    150,
  );
});

test("a Lightning address's spoiled answers give no invoice, or one for the amount", async () => {
  let answers;
  const origin = await serverSaying((url) => answers[url === '/' ? 0 : 1]);
  const terms = { tag: 'payRequest', callback: `${origin}/i`, minSendable: 1000, maxSendable: 9e6 };
  const sound = [terms, { pr: playInvoice({ sats: 5 }) }].map((one) => JSON.stringify(one));
  async function ask(changed) {
    answers = changed;
    const payee = await findPayee(new URL(origin), { clock: systemClock }, true);
    return (await payee.invoiceFor(5)).msat;
  }
  expect(await ask(sound)).toBe(5000);
  const spoil = (text, index) =>
    fc.oneof(spoiledJson(text), spoiledText(text)).map((one) => sound.with(index, one));
  await holds(
    fc.asyncProperty(fc.oneof(...sound.map(spoil)), async (spoiled) => {
      expect(await ask(spoiled).catch(refusal)).toBeOneOf([5000, undefined]);
    }),
    150,
  );
});

test("a git host's spoiled list of refs gives only whole commit ids", async () => {
  const sound = `001e# service=git-upload-pack\n00000045${'ab'.repeat(20)} refs/heads/main\0thin\n0000`;
  let body = sound;
  const remote = { url: `${await serverSaying(() => body)}/a.git`, signed: false };
  const list = () => listRefs(remote, 'git-upload-pack', undefined, new AbortController().signal);
  expect([...(await list())]).toEqual([['refs/heads/main', 'ab'.repeat(20)]]);
  await holds(
    fc.asyncProperty(spoiledText(sound), async (spoiled) => {
      body = spoiled;
      const refs = await list().catch(refusal);
      expect([...(refs?.values() ?? [])].join()).toMatch(/^([0-9a-f]{40})?$/);
    }),
    150,
  );
});
