import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fakeClock } from '../../e2e/support/fake-clock.ts';
import { Problem } from '../platform/problem.ts';
import { playInvoice } from '../practice/mint/invoice.ts';
import { Store } from '../home/store/store.ts';
import { openBooks } from './books.ts';
import { checkMint } from './check-mint.ts';
import { ledgerAsCsv } from './csv.ts';
import { inputFee, selectProofs, totalOf } from './ecash.ts';
import { readDestination, tidyToken } from './pasted.ts';
import { resealWallet } from '../home/vault/reseal-wallet.ts';
import { testCipher, testMint, testWallet } from '../../e2e/fixtures/wallet.fixture.ts';

const HELD = { held: { code: 'unknown_job', sentence: 'It matches no job.' } };

test('the ledger and the chart are read beside the wallet, with no key', async () => {
  const clock = fakeClock(new Date(2031, 4, 17, 23, 59).getTime());
  const seat = testWallet([await testMint({ inputFeePpk: 100 })], { clock });
  await seat.earn(100, { offerId: 'first', fee: true });
  clock.suspend(86_400_000 + 120_000);
  await seat.earn(50, { offerId: 'second' });

  const store = new Store(seat.file, { readOnly: true });
  const describeJob = (offerId) => ({ buyer: 'b', title: `Job ${offerId}`, modelCostUsd: 0.25 });
  const books = openBooks({ store, clock, config: () => seat.config, describeJob });
  const [newest] = books.ledger({ limit: 1 });
  expect(books.ledger({ before: newest.id })).toMatchObject([
    { title: 'Job first', priceSats: 100, mintFeeSats: 1, platformFeeSats: 10, keptSats: 89 },
  ]);
  expect(books.creditFor('second')).toEqual(newest);
  expect(books.earningsByDay(3)).toEqual([
    { day: '2031-05-17', jobs: 1, priceSats: 100, keptSats: 89 },
    { day: '2031-05-18', jobs: 0, priceSats: 0, keptSats: 0 },
    { day: '2031-05-19', jobs: 1, priceSats: 50, keptSats: 49 },
  ]);
  expect(books.ledgerCsv().split('\r\n')[1]).toMatch(
    /"first","b","Job first",".*",100,1,10,89,0.25$/,
  );
  expect(books.balance().totalSats).toBe(148);
  store.close();
});

test('making a wallet does not load cashu-ts', () => {
  const script = `
    (await import('node:module')).registerHooks({
      resolve: (name, context, next) => (console.log(name), next(name, context)),
    });
    await import(process.argv[1]);`;
  const args = ['--input-type=module', '-e', script, join(import.meta.dirname, 'wallet.ts')];
  const loaded = execFileSync(process.execPath, args, { encoding: 'utf8', env: {} });
  expect(loaded).toContain('./books.ts');
  expect(loaded).not.toContain('cashu');
});

test.for([
  ['=1+1', `"'=1+1"`],
  ['\t @SUM(A1)', `"'@SUM(A1)"`],
  ['\u200b-2', `"'-2"`],
  ['a",=1\r\n+2', `"a"",=1 +2"`],
  ['a;=1', `"a;'=1"`],
  ['Café; tea', `"Café; tea"`],
])("a buyer's title %j stays text in the CSV", ([title, cell]) => {
  expect(ledgerAsCsv([{ at: 0, title }]).split('\r\n')[1]).toContain(`,${cell},`);
});

test('nothing spendable is stored unsealed, and resealing moves all of it or none', async () => {
  const mint = await testMint();
  const seat = testWallet([mint]);
  await seat.earn(7);
  await seat.wallet.send({ sats: 1 });
  const held = { ...(await seat.payment(8)), verdict: HELD };
  await seat.take(held);
  const dump = () =>
    JSON.stringify(
      ['proofs', 'transfers'].map((name) => seat.store.all(`SELECT * FROM wallet_${name}`)),
    );
  const before = dump();
  expect(before).not.toContain(held.payload.proofs[0].C);
  expect(before).not.toContain('secret');

  let seals = 0;
  const failing = { seal: (text) => (++seals < 3 ? text : undefined.length) };
  expect(() => resealWallet(seat.store, testCipher(), failing)).toThrow(TypeError);
  expect(dump()).toBe(before);

  resealWallet(seat.store, testCipher(), testCipher('b'));
  const { wallet } = testWallet([mint], {
    file: seat.file,
    secretKey: seat.secretKey,
    cipher: testCipher('b'),
  });
  await wallet.redeemHeld(wallet.heldPayments()[0].id);
  expect((await wallet.send({ sats: 14 })).transfer.state).toBe('unclaimed');
});

test('the doctor asks a mint afresh, and names what it lacks', async () => {
  const { url, proxy } = await testMint({ inputFeePpk: 250 });
  expect(await checkMint(url)).toMatchObject({ inputFeePpk: 250, canWithdraw: true });
  proxy.fail(/info/, (info) => ({ ...info, nuts: { ...info.nuts, 9: { supported: false } } }));
  await expect(checkMint(url)).rejects.toThrow('cannot restore ecash from a key (NUT-09)');
  proxy.fail(/./, 'lose-request', Infinity);
  await expect(checkMint(url)).rejects.toMatchObject({ code: 'mint_unreachable' });
});

test('proofs are selected whenever enough exist, and cover their own fee', async () => {
  const coin = fc.record({
    amount: fc.nat(9).map((power) => 2 ** power),
    feePpk: fc.constantFrom(0, 100, 1500),
  });
  const property = fc.property(
    fc.array(coin, { maxLength: 30 }),
    fc.integer({ min: 1, max: 900 }),
    (coins, sats) => {
      const worth = (some) => totalOf(some) - inputFee(some);
      const chosen = selectProofs(coins, sats);
      if (chosen) expect(worth([...new Set(chosen)])).toBeGreaterThanOrEqual(sats);
      else
        expect(worth(coins.filter(({ amount, feePpk }) => amount * 1000 > feePpk))).toBeLessThan(
          sats,
        );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('destinations are read as people paste them', () => {
  const invoice = playInvoice({ sats: 21 });
  for (const pasted of [
    `bitcoin:bc1q?amount=1&lightning=${invoice}&label=x`,
    invoice.replace(/.{50}/g, '$&\n '),
  ]) {
    expect(readDestination(pasted).invoice).toMatchObject({ text: invoice, msat: 21_000 });
  }
  for (const pasted of [' Ada@Example.com ', 'lightning:ada@example.com', '⚡️ada@example.com']) {
    expect(readDestination(pasted).endpoint.href).toBe(
      'https://example.com/.well-known/lnurlp/ada',
    );
  }
});

test('any other paste gets a plain refusal', async () => {
  const start = fc.constantFrom('', 'lnbc1', 'lnurl1', 'a@', 'cashu', 'lightning:', 'bitcoin:?');
  const property = fc.property(start, fc.string({ unit: 'binary' }), (prefix, rest) => {
    for (const read of [readDestination, tidyToken]) {
      try {
        read(prefix + rest);
      } catch (error) {
        expect(error).toBeInstanceOf(Problem);
      }
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
