import type { Reason } from '../../platform/problem.ts';
import type { NostrEvent } from '../../protocol/events.ts';
import type { Job } from '../../protocol/job.ts';
import type { Claim } from '../../protocol/trade.ts';

/** A free job ends as `accepted`. */
export type PurchaseState =
  'posted' | 'awarded' | 'held' | 'accepted' | 'paid' | 'rejected' | 'failed' | 'expired';

/** One job as its buyer sees it. */
export interface Purchase {
  state: PurchaseState;
  ended: boolean;
  seller?: string;
  repo?: string;
  commit?: string;
  answer?: string;
  paidSats?: number;
  /** Why it ended badly, or what it is waiting for. */
  reason?: Reason;
}

export interface PurchaseRecord {
  job: Job;
  view: Purchase;
  award?: { id: string; claim: Claim };
  /** The result whose review holds the payment, and whether the buyer has overruled that. */
  hold?: { resultId: string; released: boolean };
  /** Every event that the buyer has signed for this job. Sending them again does no harm. */
  signed: NostrEvent[];
}

export function hasEnded(state: PurchaseState): boolean {
  return !['posted', 'awarded', 'held'].includes(state);
}
