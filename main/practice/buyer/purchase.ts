import type { Reason } from '../../platform/problem.ts';
import type { NostrEvent } from '../../protocol/events.ts';
import type { FollowUp } from '../../protocol/follow-up.ts';
import type { Job, TurnStatus } from '../../protocol/job.ts';
import type { Claim } from '../../protocol/trade.ts';

/** A free job ends as `accepted`. */
export type PurchaseState =
  'posted' | 'awarded' | 'held' | 'accepted' | 'paid' | 'rejected' | 'failed' | 'expired';

/** One job as its buyer sees it. In a session, its latest turn. */
export interface Purchase {
  state: PurchaseState;
  ended: boolean;
  seller?: string;
  repo?: string;
  commit?: string;
  answer?: string;
  paidSats?: number;
  /** Absent on the first. */
  turn?: number;
  turnStatus?: TurnStatus;
  /** One that came with a commit. */
  question?: string;
  contextReset?: boolean;
  /** Why it ended badly, or what it is waiting for. */
  reason?: Reason;
}

export interface PurchaseRecord {
  job: Job;
  view: Purchase;
  award?: { id: string; claim: Claim };
  /** The result whose review holds the payment, and whether the buyer has overruled that. */
  hold?: { resultId: string; released: boolean };
  /** Present from the first accept on, for as long as the buyer may follow up. */
  session?: {
    /** The last turn that was accepted, and its result. */
    turn: number;
    resultId: string;
    /** The last commit that was. */
    commit?: string;
  };
  /** What the latest turn answers, unless that is the offer. */
  followUp?: FollowUp;
  /** Every event that the buyer has signed for this job. Sending them again does no harm. */
  signed: NostrEvent[];
}

export function hasEnded(state: PurchaseState): boolean {
  return !['posted', 'awarded', 'held'].includes(state);
}

/** Unix seconds. */
export const deadlineOf = ({ job, followUp }: PurchaseRecord) => (followUp ?? job).deadline;
