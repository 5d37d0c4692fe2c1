import type { Cipher } from '../store/cipher.ts';
import type { Store } from '../store/store.ts';

/** Moves everything spendable from one data key to another, all of it or none. */
export function resealWallet(store: Store, from: Cipher, to: Cipher): void {
  store.transaction(() => {
    for (const table of ['wallet_proofs', 'wallet_transfers']) {
      const rows = store.all<{ row: number; sealed: string }>(
        `SELECT rowid AS row, sealed FROM ${table} WHERE sealed NOT NULL`,
      );
      for (const { row, sealed } of rows) {
        store.run(
          `UPDATE ${table} SET sealed = ? WHERE rowid = ?`,
          to.seal(from.open(sealed)),
          row,
        );
      }
    }
  });
}
