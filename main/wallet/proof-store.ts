import type { Log } from '../platform/log.ts';
import type { Reason } from '../platform/problem.ts';
import { mintHost } from '../protocol/mints.ts';
import type { Cipher } from '../home/store/cipher.ts';
import type { Store } from '../home/store/store.ts';
import type { Ecash } from './ecash.ts';

/** Mints refuse a request with more than a thousand inputs, and some allow fewer. */
export const MOST_INPUTS = 500;

/** A proof of ours without its secret. `y` is its name at the mint (NUT-07). */
export interface Coin {
  y: string;
  amount: number;
  feePpk: number;
}

export interface NewProof {
  y: string;
  counter: number;
  proof: Ecash;
}

const COINS = `SELECT y, sats AS amount, fee_ppk AS feePpk FROM wallet_proofs proof
  JOIN wallet_keysets keyset ON keyset.mint = proof.mint AND keyset.id = proof.keyset
  WHERE proof.mint = ? AND reserved_by IS NULL`;

export function haltReason(store: Store): Reason | undefined {
  const row = store.get<{ halted: string }>(
    'SELECT halted FROM wallet_mints WHERE halted NOT NULL',
  );
  if (!row) return undefined;
  const fix = 'Run "boxseat wallet restore", or Restore in the app, to recount at the mint.';
  return { code: 'wallet_halted', sentence: `Spending has stopped: ${row.halted}.`, fix };
}

/** The proofs that we own, and the check that they add up to what the transfers say. */
export class ProofStore {
  readonly #store: Store;
  readonly #cipher: Cipher;
  readonly #log: Log;

  constructor(store: Store, cipher: Cipher, log: Log) {
    this.#store = store;
    this.#cipher = cipher;
    this.#log = log;
  }

  /** Largest first. */
  free(mint: string): Coin[] {
    return this.#store.all(`${COINS} ORDER BY sats DESC`, mint);
  }

  /** As much as one request can spend. */
  spendable(mint: string): Coin[] {
    return this.free(mint)
      .filter(({ amount, feePpk }) => amount * 1000 > feePpk)
      .slice(0, MOST_INPUTS);
  }

  /** On a retired keyset that the mint will stop honouring. */
  expiring(mint: string): Coin[] {
    return this.#store.all(`${COINS} AND NOT active AND expiry NOT NULL`, mint);
  }

  find(y: string): { mint: string; sats: number; reservedBy: number | null } | undefined {
    const sql = 'SELECT mint, sats, reserved_by AS reservedBy FROM wallet_proofs WHERE y = ?';
    return this.#store.get(sql, y);
  }

  reserve(coins: Coin[], transferId: number): void {
    for (const { y } of coins) {
      const sql = 'UPDATE wallet_proofs SET reserved_by = ? WHERE y = ? AND reserved_by IS NULL';
      if (this.#store.run(sql, transferId, y) !== 1) throw new Error('A proof was chosen twice.');
    }
  }

  reserved(transferId: number): Ecash[] {
    const sql = 'SELECT sealed FROM wallet_proofs WHERE reserved_by = ? ORDER BY sats DESC, y';
    return this.#store
      .all<{ sealed: string }>(sql, transferId)
      .map(({ sealed }) => JSON.parse(this.#cipher.open(sealed)) as Ecash);
  }

  release(transferId: number): void {
    this.#store.run(
      'UPDATE wallet_proofs SET reserved_by = NULL WHERE reserved_by = ?',
      transferId,
    );
  }

  add(mint: string, proofs: NewProof[], reservedBy: number | null = null): void {
    for (const { y, counter, proof } of proofs) {
      const sealed = this.#cipher.seal(JSON.stringify(proof));
      const sql = 'INSERT OR IGNORE INTO wallet_proofs VALUES (?, ?, ?, ?, ?, ?, ?)';
      const added = this.#store.run(
        sql,
        y,
        mint,
        proof.id,
        counter,
        proof.amount,
        sealed,
        reservedBy,
      );
      if (added === 0) this.halt(mint, 'a secret was used twice');
    }
  }

  remove(ys: string[]): void {
    for (const y of ys) this.#store.run('DELETE FROM wallet_proofs WHERE y = ?', y);
  }

  removeReserved(transferId: number): void {
    this.#store.run('DELETE FROM wallet_proofs WHERE reserved_by = ?', transferId);
  }

  /** Call it last, with what the transfer's terms say that the proofs must have changed by. */
  book(mint: string, sats: number): void {
    const sql = 'UPDATE wallet_mints SET booked_sats = booked_sats + ? WHERE url = ?';
    this.#store.run(sql, sats, mint);
    this.#store.changed('wallet');
    this.audit();
  }

  audit(): void {
    const wrong = this.#store.all<{ url: string; booked: number; held: number }>(
      `SELECT url, booked_sats AS booked,
         (SELECT total(sats) FROM wallet_proofs WHERE mint = url) AS held
       FROM wallet_mints WHERE held != booked AND halted IS NULL`,
    );
    for (const { url, booked, held } of wrong) {
      this.halt(url, `the books say ${booked} sats and the proofs ${held}`);
    }
  }

  halt(mint: string, cause: string): void {
    const sentence = `at ${mintHost(mint)}, ${cause}`;
    this.#store.run('UPDATE wallet_mints SET halted = ? WHERE url = ?', sentence, mint);
    this.#store.changed('wallet');
    this.#log.warn(`The wallet has stopped spending: ${sentence}.`);
  }

  /** After the mint has confirmed every proof, they are the truth. */
  reopenBooks(mint: string): void {
    this.#store.run(
      `UPDATE wallet_mints SET halted = NULL,
         booked_sats = (SELECT coalesce(sum(sats), 0) FROM wallet_proofs WHERE mint = url)
       WHERE url = ?`,
      mint,
    );
    this.#store.changed('wallet');
  }
}
