import type { Clock } from '../platform/clock.ts';
import type { Log } from '../platform/log.ts';
import { Problem, type Reason } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import { normalizeMintUrl } from '../protocol/mints.ts';
import type { Cipher } from '../home/store/cipher.ts';
import type { Store } from '../home/store/store.ts';
import type { Credits } from './credits.ts';
import { fingerprintOf, totalOf } from './ecash.ts';
import { isInImportPeriod } from './imported.ts';
import { rememberMint } from './known-mints.ts';
import type { IncomingPayment } from './payment-inbox.ts';
import type { TransferRecord, Transfers } from './transfers.ts';

/** Anyone can send a payment that matches nothing, so they must not fill the disk. */
export const MOST_HELD = 2000;
/** An imported seat first reads every payment that it was ever sent. */
const MOST_HELD_AFTER_IMPORT = 50_000;
/** However many strangers send, a job's own buyer has this much room for it. */
const MOST_PER_JOB = 10;
const LEFT_ON_RELAY_SINCE = 'wallet.left_on_relay_since';
const LEFT_FOR_JOBS = 'wallet.left_on_relay_for_jobs';
/** Of the payments that matched no job and were worth nothing. */
const MOST_WORTHLESS = 200;
const ALL_SATS_THERE_ARE = 21e14;

export const ALREADY_PAID: Reason = {
  code: 'job_already_paid',
  sentence: 'This job was already paid with other ecash.',
  fix: 'Redeem it to keep it, or to send it back as a token.',
};

interface Parts {
  store: Store;
  cipher: Cipher;
  clock: Clock;
  log: Log;
  transfers: Transfers;
  credits: Credits;
}

/** Records buyers' payments, each once. */
export class Inbox {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Returns nothing when there is nothing new to do. */
  record(incoming: IncomingPayment): TransferRecord | undefined {
    const { store, cipher, transfers, credits } = this.#parts;
    const { payer, payload, verdict, sentAt } = incoming;
    const mint = normalizeMintUrl(payload.mint);
    const fingerprint = `payment ${fingerprintOf(mint, payload.proofs)}`;
    const [earlier] = transfers.where('fingerprint = ?', fingerprint);
    const terms = { payer, sentAt, unit: oneLine(payload.unit, 20) };
    const payment = {
      kind: 'payment' as const,
      mint,
      sats: Math.min(totalOf(payload.proofs), ALL_SATS_THERE_ARE),
      fingerprint,
      sealed: cipher.seal(JSON.stringify(payload.proofs)),
    };
    if ('held' in verdict) {
      const offerId = payload.id && oneLine(payload.id, 64);
      if (earlier || !this.#admits(incoming, verdict.fromJobsBuyer)) return undefined;
      this.#forgetWorthless("terms ->> 'job' IS NULL", MOST_WORTHLESS);
      return transfers.add({ ...payment, state: 'held', offerId, terms, reason: verdict.held });
    }

    const { offerId, owesPlatformFee } = verdict;
    // The mint is in the job's payment request, so the operator chose it.
    rememberMint(store, mint, true);
    if (!earlier) {
      const matched = { ...payment, offerId, terms: { ...terms, job: { owesPlatformFee } } };
      if (!credits.isPaidInFull(offerId)) {
        return this.#admitsMatched(incoming, offerId) ? transfers.add(matched) : undefined;
      }
      if (!this.#admits(incoming, true)) return undefined;
      return transfers.add({ ...matched, state: 'held', reason: ALREADY_PAID });
    }
    // The same ecash came before. It pays this job only if it is whole and has paid no other.
    const isWaiting = earlier.state === 'held' || earlier.state === 'failed';
    const paidAnother = !isWaiting && (earlier.offerId || offerId) !== offerId;
    if (earlier.terms.job || earlier.sats !== payment.sats || paidAnother) return undefined;
    const matched = transfers.update(earlier.id, {
      offerId,
      terms: { ...terms, job: { owesPlatformFee }, credited: earlier.terms.credited },
      ...(isWaiting && { state: 'pending', reason: undefined }),
    });
    if (matched.state === 'done') credits.add(matched);
    return matched;
  }

  takeDateToReadAgain(): number | undefined {
    const { store } = this.#parts;
    const forJobs = Object.entries(store.fact<Record<string, number>>(LEFT_FOR_JOBS) ?? {});
    const withRoom = forJobs.filter(([offerId]) => this.#hasRoomFor(offerId));
    const dates = withRoom.map(([, since]) => since);
    if (dates.length > 0) {
      store.setFact(
        LEFT_FOR_JOBS,
        Object.fromEntries(forJobs.filter((job) => !withRoom.includes(job))),
      );
    }
    const since = store.fact<number>(LEFT_ON_RELAY_SINCE);
    if (since !== undefined && !this.#isFull()) {
      store.setFact(LEFT_ON_RELAY_SINCE, undefined);
      dates.push(since);
    }
    return dates.length > 0 ? Math.min(...dates) : undefined;
  }

  /** A failed payment keeps its ecash, so the operator may still try it. */
  held(id: number): TransferRecord {
    const condition = "id = ? AND kind = 'payment' AND state IN ('held', 'failed')";
    const [held] = this.#parts.transfers.where(condition, id);
    if (!held) throw new Problem('payment_gone', `Payment ${id} is not waiting to be redeemed.`);
    return held;
  }

  dismiss(id: number): void {
    const reason = { code: 'dismissed', sentence: 'You dismissed this payment.' };
    this.#parts.transfers.update(this.held(id).id, { state: 'failed', reason });
  }

  /**
   * A buyer can send any number of payments that look right. Few of them may wait for the mint at
   * once, and only the newest of those that it refused are kept.
   */
  #admitsMatched({ sentAt }: IncomingPayment, offerId: string): boolean {
    const { store } = this.#parts;
    this.#forgetWorthless("offer_id = ? AND terms ->> 'job' NOT NULL", MOST_PER_JOB, offerId);
    if (this.#hasRoomFor(offerId)) return true;
    const left = store.fact<Record<string, number>>(LEFT_FOR_JOBS);
    store.setFact(LEFT_FOR_JOBS, {
      ...left,
      [offerId]: Math.min(left?.[offerId] ?? sentAt, sentAt),
    });
    return false;
  }

  #hasRoomFor(offerId: string): boolean {
    const open = `offer_id = ? AND state IN ('pending', 'held') AND terms ->> 'job' NOT NULL`;
    return this.#parts.transfers.where(open, offerId).length < MOST_PER_JOB;
  }

  #forgetWorthless(condition: string, kept: number, ...values: string[]): void {
    this.#parts.store.run(
      `DELETE FROM wallet_transfers WHERE id IN (SELECT id FROM wallet_transfers
         WHERE ${condition} AND kind = 'payment' AND state = 'failed'
           AND reason ->> 'code' IN ('proofs_invalid', 'proofs_spent')
         ORDER BY id DESC LIMIT -1 OFFSET ?)`,
      ...values,
      kept,
    );
  }

  /** Whether there is room to hold it. If not, it stays on the relay until there is. */
  #admits({ payer, payload, sentAt }: IncomingPayment, fromJobsBuyer = false): boolean {
    const forJob = () =>
      this.#countHeld("offer_id = ? AND terms ->> 'payer' = ?", payload.id ?? '', payer);
    if (!this.#isFull() || (fromJobsBuyer && forJob() < MOST_PER_JOB)) return true;
    this.#leaveOnRelay(sentAt);
    return false;
  }

  #leaveOnRelay(sentAt: number): void {
    const { store, log } = this.#parts;
    const since = store.fact<number>(LEFT_ON_RELAY_SINCE);
    store.setFact(LEFT_ON_RELAY_SINCE, Math.min(since ?? sentAt, sentAt));
    if (since === undefined) {
      log.warn('Further payments stay on the relay until earlier ones are settled or dismissed.');
    }
  }

  #isFull(): boolean {
    const { store, clock } = this.#parts;
    const most = isInImportPeriod(store, clock.now()) ? MOST_HELD_AFTER_IMPORT : MOST_HELD;
    return this.#countHeld('TRUE') >= most;
  }

  #countHeld(condition: string, ...values: string[]): number {
    const sql = `SELECT count(*) AS held FROM wallet_transfers WHERE state = 'held' AND ${condition}`;
    return this.#parts.store.get<{ held: number }>(sql, ...values)?.held ?? 0;
  }
}
