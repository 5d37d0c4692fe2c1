import type { Store } from '../home/store/store.ts';
import type { Clock } from '../platform/clock.ts';
import { Listeners } from '../platform/listeners.ts';
import type { Log } from '../platform/log.ts';
import { count } from '../platform/text.ts';
import { FEE_OWED, feeOwed } from './books.ts';
import { doubtFeeIfSeenBefore } from './imported.ts';
import type { Credit, JobTerms } from './payment-inbox.ts';
import { platformFeeOn } from './platform-fee.ts';
import type { TransferRecord, Transfers } from './transfers.ts';

interface Parts {
  store: Store;
  clock: Clock;
  log: Log;
  transfers: Transfers;
  jobTerms?: (offerId: string) => JobTerms | undefined;
}

/**
 * The ledger: one row a job, which adds up what its buyer's redeemed payments brought. To the wallet
 * each turn of a session is a job, and its `offerId` is the id that its payment names.
 */
export class Credits {
  readonly #parts: Parts;
  readonly #paidInFull = new Listeners<Credit>();
  readonly onPaidInFull = this.#paidInFull.add;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  isPaidInFull(offerId: string): boolean {
    const received = this.#received(offerId);
    return received > 0 && received >= (this.#parts.jobTerms?.(offerId)?.priceSats ?? 0);
  }

  /** Part of the transaction that stores the payment's new proofs. */
  add(payment: TransferRecord): void {
    const { store, clock, log, transfers, jobTerms } = this.#parts;
    const { id, kind, offerId, mint, sats, feeSats, terms } = payment;
    if (kind !== 'payment' || !offerId || terms.credited || this.isPaidInFull(offerId)) return;
    const job = jobTerms?.(offerId);
    // One that did not match, and was redeemed by hand, pays too if it is real money from the buyer.
    const isFromBuyer = job !== undefined && job.buyer === terms.payer && this.#isOurMint(mint);
    if (!terms.job && !isFromBuyer) return;

    const before = this.#received(offerId);
    const feeOn = (received: number) =>
      platformFeeOn(Math.min(received, job?.priceSats ?? Infinity));
    const owesFee = (terms.job ?? job)?.owesPlatformFee;
    const platformFee = owesFee ? feeOn(before + sats) - feeOn(before) : 0;
    store.run(
      `INSERT INTO wallet_credits VALUES (NULL, :offerId, :id, :at, :mint, :sats, :feeSats, :platformFee)
       ON CONFLICT (offer_id) DO UPDATE SET at = :at, price_sats = price_sats + :sats,
         mint_fee_sats = mint_fee_sats + :feeSats,
         platform_fee_sats = platform_fee_sats + :platformFee`,
      { offerId, id, at: clock.now(), mint, sats, feeSats, platformFee },
    );
    transfers.update(id, { terms: { ...terms, credited: true } });
    store.setFact(FEE_OWED, feeOwed(store) + platformFee);
    doubtFeeIfSeenBefore(store, payment, platformFee);
    store.changed('offers', offerId);
    if (this.isPaidInFull(offerId)) {
      this.#paidInFull.emit({ offerId, mint, faceSats: before + sats, mintFeeSats: feeSats });
    }
    store.afterCommit(() => log.info(`Redeemed ${count(sats, 'sat')} for ${offerId.slice(0, 8)}.`));
  }

  /** Books what was redeemed by hand under format 1, or before its job was known to be delivered. */
  addMissing(): void {
    const { store, transfers } = this.#parts;
    const missing = transfers.where(
      `kind = 'payment' AND state = 'done' AND offer_id NOT NULL
       AND terms ->> 'job' IS NULL AND terms ->> 'credited' IS NULL ORDER BY id`,
    );
    if (missing.length > 0) store.transaction(() => missing.forEach((one) => this.add(one)));
  }

  #received(offerId: string): number {
    const sql = 'SELECT price_sats AS sats FROM wallet_credits WHERE offer_id = ?';
    return this.#parts.store.get<{ sats: number }>(sql, offerId)?.sats ?? 0;
  }

  #isOurMint(url: string): boolean {
    const sql = 'SELECT 1 FROM wallet_mints WHERE url = ? AND trusted';
    return this.#parts.store.get(sql, url) !== undefined;
  }
}
