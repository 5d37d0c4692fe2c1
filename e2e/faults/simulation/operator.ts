// What the seat's operator does meanwhile: withdraws, redeems by hand, backs up and restores.
import { playInvoice } from '../../../main/practice/mint/invoice.ts';
import { feeOwed } from '../../../main/wallet/books.ts';
import { recordBackupImport, recordImport } from '../../../main/wallet/imported.ts';

const WITHDRAWAL_SATS = 20;

export async function withdraw(wallet, mint?) {
  const to = playInvoice({ sats: WITHDRAWAL_SATS });
  return wallet.withdraw((await wallet.quoteWithdrawal({ to, mint })).id);
}

export function redeemWrongAmounts(wallet) {
  for (const { id, reason } of wallet.heldPayments()) {
    if (reason.code !== 'job_already_paid') wallet.redeemHeld(id).catch(() => {});
  }
}

/** Every mint that kept to its quotes must still pay. */
export async function withdrawEverywhere({ world, breaches, mints }, wallet) {
  for (const { url, sats } of wallet.balance().mints.toReversed()) {
    if (mints.find((one) => one.url === url).keptChange || sats < 2 * WITHDRAWAL_SATS) continue;
    let outcome = 'no answer';
    withdraw(wallet, url).then(
      ({ state }) => (outcome = state),
      ({ message }) => (outcome = message),
    );
    await world.pass(2000);
    if (outcome !== 'done') breaches.push(`a withdrawal from a sound mint gave: ${outcome}`);
  }
}

/** A backup that knows every claim, restored once the copy that it came from has nothing open. */
export function createBackups(stage) {
  const { store, config, purchases } = stage;
  const has = (rows) => store.get(`SELECT 1 FROM ${rows}`) !== undefined;
  const tables = store.all(`SELECT name FROM sqlite_schema WHERE type = 'table'`);
  let backup;
  return {
    take() {
      const knowsAll = store.get('SELECT count(*) AS n FROM trades').n === purchases.length;
      if (backup || !knowsAll || has(`outbox WHERE purpose = 'claim'`)) return;
      backup = tables.map(({ name }) => [name, store.all(`SELECT * FROM ${name}`)]);
    },
    canRestore: () =>
      backup !== undefined &&
      !stage.restored &&
      !has('outbox') &&
      !has(`turns WHERE state = 'awarded'`) &&
      !has(`wallet_transfers WHERE state = 'pending'`),
    restore() {
      stage.restored = true;
      store.transaction(() => {
        for (const [name, rows] of backup) {
          store.run(`DELETE FROM ${name}`);
          for (const values of rows.map(Object.values)) {
            store.run(`INSERT INTO ${name} VALUES (${values.map(() => '?').join()})`, ...values);
          }
        }
        recordImport(store, config);
        recordBackupImport(store, feeOwed(store));
      });
    },
  };
}
