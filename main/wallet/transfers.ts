import type { Clock } from '../platform/clock.ts';
import type { Reason } from '../platform/problem.ts';
import type { Store } from '../home/store/store.ts';
import type { Transfer, TransferKind } from '../api/views/wallet.ts';

/** What was agreed when the transfer was recorded. */
export interface TransferTerms {
  payer?: string;
  unit?: string;
  /** Set when the seat found that the payment matches its job. */
  job?: { owesPlatformFee: boolean };
  byHand?: boolean;
  /** It is part of its job's row in the ledger. */
  credited?: boolean;
  /** A held payment that the mint has been asked about. */
  checked?: boolean;
  /** The date of its gift wrap, in Unix seconds. */
  sentAt?: number;
  destination?: string;
  melt?: { quote: string; maxFeeSats: number; invoiceExpiresAt: number };
  /** How much of the platform fee owed this pays off. */
  clearsSats?: number;
}

/** The outputs of a request that may have reached the mint. They follow from the seed. */
export interface Attempt {
  keyset: string;
  counter: number;
  /** Zeros are blanks for a melt's change. */
  amounts: number[];
  /** The mint has said that it is paying, so no request of ours is still on its way. */
  acknowledged?: boolean;
  /** A repeat was refused. Until then, the unanswered request before it may still land. */
  watchedUntil?: number;
}

export interface TransferRecord {
  id: number;
  kind: TransferKind;
  state: Transfer['state'] | 'held';
  mint: string;
  sats: number;
  feeSats: number;
  at: number;
  /** Identifies the ecash or the invoice, so that neither is handled twice. */
  fingerprint?: string;
  offerId?: string;
  terms: TransferTerms;
  /** Someone else's proofs, until they are swapped for ours. */
  sealed?: string;
  attempt?: Attempt;
  reason?: Reason;
}

type Draft = Pick<TransferRecord, 'kind' | 'mint' | 'sats'> & Partial<TransferRecord>;

const COLUMNS = `id, kind, state, mint, sats, fee_sats AS feeSats, at, fingerprint,
  offer_id AS offerId, terms, sealed, attempt, reason`;
const JSON_COLUMNS = new Set(['terms', 'attempt', 'reason']);

/** Every movement of money, from before the mint hears of it until the mint has answered. */
export class Transfers {
  readonly #store: Store;
  readonly #clock: Clock;

  constructor(store: Store, clock: Clock) {
    this.#store = store;
    this.#clock = clock;
  }

  where(condition: string, ...values: (string | number)[]): TransferRecord[] {
    const sql = `SELECT ${COLUMNS} FROM wallet_transfers WHERE ${condition}`;
    return this.#store.all<object>(sql, ...values).map((row) => {
      const entries = Object.entries(row)
        .filter(([, value]) => value !== null)
        .map(([name, value]) => [name, JSON_COLUMNS.has(name) ? JSON.parse(value) : value]);
      return Object.fromEntries(entries) as TransferRecord;
    });
  }

  get(id: number): TransferRecord {
    const [transfer] = this.where('id = ?', id);
    if (!transfer) throw new Error(`Transfer ${id} is missing.`);
    return transfer;
  }

  pending(): TransferRecord[] {
    return this.where("state = 'pending' ORDER BY id");
  }

  add(draft: Draft): TransferRecord {
    const next = this.#store.get<{ id: number }>('SELECT max(id) + 1 AS id FROM wallet_transfers');
    const start = { id: next?.id ?? 1, feeSats: 0, at: this.#clock.now(), terms: {} };
    return this.#save({ ...start, state: 'pending', ...draft });
  }

  /** An undefined value clears its field. */
  update(id: number, changes: Partial<TransferRecord>): TransferRecord {
    return this.#save({ ...this.get(id), ...changes });
  }

  #save(transfer: TransferRecord): TransferRecord {
    const json = (value: unknown) => (value === undefined ? null : JSON.stringify(value));
    this.#store.run(
      `INSERT INTO wallet_transfers VALUES (:id, :kind, :state, :mint, :sats, :feeSats, :at,
         :fingerprint, :offerId, :terms, :sealed, :attempt, :reason)
       ON CONFLICT (id) DO UPDATE SET state = :state, sats = :sats, fee_sats = :feeSats,
         fingerprint = :fingerprint, offer_id = :offerId, terms = :terms, sealed = :sealed,
         attempt = :attempt, reason = :reason`,
      {
        ...transfer,
        fingerprint: transfer.fingerprint ?? null,
        offerId: transfer.offerId ?? null,
        terms: json(transfer.terms),
        sealed: transfer.sealed ?? null,
        attempt: json(transfer.attempt),
        reason: json(transfer.reason),
      },
    );
    this.#store.changed('wallet');
    return transfer;
  }
}

export function viewOf(record: TransferRecord): Transfer {
  const { id, kind, state, mint, sats, feeSats, at, offerId, terms, reason } = record;
  return {
    id,
    kind,
    state: state === 'held' ? 'failed' : state,
    mint,
    sats,
    feeSats,
    at,
    ...(offerId && { offerId }),
    ...(terms.destination && { destination: terms.destination }),
    ...(reason && { reason }),
  };
}
