import { type Clock, unixNow } from '../platform/clock.ts';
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
  WHERE proof.mint = ? AND reserved_by IS NULL AND coalesce(expiry > ?, TRUE)`;

/** What a mint no longer honours, since its keyset has expired (NUT-02). */
export function expiredSats(store: Store, clock: Clock, mint: string): number {
  const sql = `SELECT total(sats) AS sats FROM wallet_proofs proof
    JOIN wallet_keysets keyset ON keyset.mint = proof.mint AND keyset.id = proof.keyset
    WHERE proof.mint = ? AND reserved_by IS NULL AND expiry <= ?`;
  return store.get<{ sats: number }>(sql, mint, unixNow(clock))?.sats ?? 0;
}

/** A stop concerns one mint alone. With no `mint`, this gives the first that has stopped. */
export function haltReason(store: Store, mint?: string): Reason | undefined {
  const row = store.get<{ halted: string }>(
    'SELECT halted FROM wallet_mints WHERE halted NOT NULL AND url = coalesce(?, url)',
    mint ?? null,
  );
  if (!row) return undefined;
  const fix = 'Run "boxseat wallet restore", or Restore in the app, to recount at the mint.';
  return { code: 'wallet_halted', sentence: `Spending has stopped ${row.halted}.`, fix };
}

/** The proofs that we own, and the check that they add up to what the transfers say. */
export class ProofStore {
  readonly #store: Store;
  readonly #cipher: Cipher;
  readonly #log: Log;
  readonly #clock: Clock;

  constructor(store: Store, cipher: Cipher, log: Log, clock: Clock) {
    this.#store = store;
    this.#cipher = cipher;
    this.#log = log;
    this.#clock = clock;
  }

  /** Largest first. */
  free(mint: string): Coin[] {
    return this.#store.all(`${COINS} ORDER BY sats DESC`, mint, unixNow(this.#clock));
  }

  /** As much as one request can spend. */
  spendable(mint: string): Coin[] {
    return this.free(mint)
      .filter(({ amount, feePpk }) => amount * 1000 > feePpk)
      .slice(0, MOST_INPUTS);
  }

  /**
   * On a keyset that the mint will stop honouring before `lasting`, the one that signs now. Also
   * change that a newer keyset signed: the key finds it only while the keyset that we named lasts.
   */
  expiring(mint: string, lasting: { expiry: number | null }): Coin[] {
    const until = lasting.expiry ?? Number.MAX_SAFE_INTEGER;
    return this.#store.all(
      `${COINS} AND (expiry < ? OR counter = -1)`,
      mint,
      unixNow(this.#clock),
      until,
    );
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
    this.#log.warn(`The wallet has stopped spending ${sentence}.`);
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
