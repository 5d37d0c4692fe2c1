import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { tempDir } from '../../e2e/support/temp.ts';
import { homeAt } from '../config/home.ts';
import { createKey } from '../config/key.ts';
import { saveConfig } from '../config/save.ts';
import { unlockHome } from '../node/keys.ts';
import { openNode } from '../node/node.ts';
import { buyProofs, randomHex } from '../wallet/wallet.fixture.ts';
import { backUp } from './backup.ts';
import { importSeat } from './import.ts';

export const PASSPHRASE = 'crème brûlée on tuesdays';
export const passphrase = async () => PASSPHRASE;
export const LOCK = { passphrase: PASSPHRASE, workFactor: 2 };

export const emptyHome = () => homeAt(join(tempDir(), 'seat'));
export const newFile = () => join(tempDir(), 'seat.age');
export const codeOf = (work) =>
  (async () => (typeof work === 'function' ? work() : work))().then(
    () => 'no error',
    (error) => error.code ?? error.message,
  );

/** The home's node, not started. */
export async function opened(home, openers = { passphrase }) {
  const keys = await unlockHome(home, openers);
  const node = await openNode({ home, keys, env: {} });
  onTestFinished(() => node.stop());
  return { home, keys, node, sats: () => node.wallet.balance().totalSats };
}

export async function paymentTo(pubkey, mint, sats, verdict?) {
  const offerId = randomHex();
  const proofs = await buyProofs(mint.direct, sats, pubkey);
  const payload = { id: offerId, mint: mint.url, unit: 'sat', proofs };
  const matched = { offerId, owesPlatformFee: false };
  return { sentAt: 0, payer: randomHex(), payload, verdict: verdict ?? matched };
}

export async function earn({ node }, mint, sats) {
  node.wallet.acceptPayment(await paymentTo(node.signer.pubkey, mint, sats));
  await node.wallet.reconcile();
}

export async function seatWith(sats, mint) {
  const home = emptyHome();
  createKey(home);
  saveConfig(home, { relay_url: 'ws://127.0.0.1:9', accepted_mints: [mint.url] });
  const seat = await opened(home);
  if (sats > 0) await earn(seat, mint, sats);
  return seat;
}

export async function backupOf({ node, keys }) {
  return (await backUp(node, keys, { file: newFile(), ...LOCK })).file;
}

export async function imported(source) {
  const home = emptyHome();
  const report = await importSeat(home, source, { passphrase });
  return { report, ...(await opened(home)) };
}
