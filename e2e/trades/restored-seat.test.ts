import { describe, expect, onTestFinished, test } from 'vitest';
import { mintsMissingFromBackup } from '../../main/home/archive/last-backup.ts';
import { plainKeys } from '../../main/home/keys.ts';
import { importSeat } from '../../main/node/move/import.ts';
import { openNode } from '../../main/node/node.ts';
import { KIND } from '../../main/protocol/kinds.ts';
import { FEE_OWED } from '../../main/wallet/books.ts';
import { backupOf, emptyHome, imported, passphrase, seatWith } from '../fixtures/move.fixture.ts';
import { testMint } from '../fixtures/wallet.fixture.ts';
import { holdFrames, eventOfKind } from '../support/faults.ts';
import { lacks } from '../support/needs.ts';
import { operatorEnv, sellingSeat } from '../support/selling.ts';

async function restored(file) {
  const home = emptyHome();
  await importSeat(home, file, { passphrase });
  const node = await openNode({ home, env: operatorEnv(), skipDoctor: true });
  onTestFinished(() => node.stop());
  return node;
}

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('a restored seat', { timeout: 180_000 }, () => {
  test('does not do again a job that was delivered and paid after its backup', async () => {
    const { market, home, node, tradeOf } = await sellingSeat();
    const { relay } = market.server;
    const seller = node.signer.pubkey;
    const deliverAward = holdFrames(relay, eventOfKind(KIND.award));
    const offerId = await market.buyer.post({ task: 'Work', sats: 100, seller });
    await expect.poll(() => tradeOf(offerId)?.state).toBe('claimed');
    const file = await backupOf({ node, keys: plainKeys(home) });
    deliverAward();
    await expect.poll(() => tradeOf(offerId).state).toBe('paid');
    await node.stop();

    const copy = await restored(file);
    await copy.start();
    await expect.poll(() => copy.seat.offer(offerId).trade.state).toBe('paid');
    await expect.poll(() => copy.wallet.balance()).toMatchObject({ totalSats: 100, heldSats: 0 });
    const ours = (kind) => relay.events({ kinds: [kind], authors: [seller], '#e': [offerId] });
    expect(ours(KIND.result)).toHaveLength(1);
    expect(JSON.stringify(ours(KIND.feedback))).not.toContain('failed');
    expect(copy.wallet.creditFor(offerId)).toMatchObject({ priceSats: 100 });
  });

  test('shows as paid a job whose payment the import itself redeemed', async () => {
    const { market, home, node, tradeOf } = await sellingSeat();
    const stopSwaps = market.server.intercept((exchange, pass) =>
      exchange.request.url === '/v1/swap' ? exchange.response.destroy() : pass(),
    );
    const seller = node.signer.pubkey;
    const offerId = await market.buyer.post({ task: 'Work', sats: 100, seller });
    await expect.poll(() => node.wallet.paymentsFor(offerId)).toMatchObject([{ state: 'pending' }]);
    const file = await backupOf({ node, keys: plainKeys(home) });
    expect(tradeOf(offerId).state).not.toBe('paid');
    expect(node.seat.debtors()).toMatchObject([{ jobs: [{ offerId, unpaidSats: 100 }] }]);
    node.seat.writeOff(offerId);
    expect(node.seat.debtors()).toEqual([]);
    await node.stop();
    stopSwaps();
    expect((await restored(file)).seat.offer(offerId).trade.state).toBe('paid');
  });
});

test('a fee that a backup owes waits for the operator only if money was spent since', async () => {
  const seat = await seatWith(64, await testMint());
  seat.node.store.setFact(FEE_OWED, 6);
  const file = await backupOf(seat);
  expect((await imported(file)).node.wallet.balance().feeInDoubtSats).toBeUndefined();
  await seat.node.wallet.send({ sats: 6 });
  const { wallet } = (await imported(file)).node;
  expect(wallet.balance()).toMatchObject({ feeOwedSats: 6, feeInDoubtSats: 6 });
  wallet.settleFeeInDoubt(true);
  expect(wallet.balance().feeOwedSats).toBe(0);
});

test('a mint that is added after a backup calls for a new one', async () => {
  const seat = await seatWith(0, await testMint());
  const missing = () => mintsMissingFromBackup(seat.node.store, seat.node.config());
  await backupOf(seat);
  expect(missing()).toEqual([]);
  seat.node.saveSettings({ extra_mints: ['https://127.0.0.1:9'] });
  expect(missing()).toEqual(['https://127.0.0.1:9']);
  await backupOf(seat);
  expect(missing()).toEqual([]);
});
