// What follows an offer, as read from the wire. Each has been checked against that offer.
import type { NostrEvent } from './events.ts';
import type { ContentRef, Delivery, FeedbackStatus, TurnStatus } from './job.ts';
import type { RejectCode } from './vocabulary.ts';

interface Step<Type extends string> {
  type: Type;
  id: string;
  event: NostrEvent;
  seller: string;
}

export interface Claim extends Step<'claim'> {
  /** Absent on a free job. */
  creq?: string;
  mints: string[];
  agents: string[];
  families: string[];
  models: { family: string; model: string }[];
  capabilities: string[];
  session: boolean;
  content?: ContentRef;
}

export interface Award extends Step<'award'> {
  claimId: string;
}

export interface Accept extends Step<'accept'> {
  claimId: string;
  /** Only from a session's second turn on (§6.5, V2.29). */
  resultId?: string;
}

export interface Result extends Step<'result'> {
  /** Absent on v1. */
  awardId?: string;
  /** The text of a private answer is in its envelope. */
  delivery: Extract<Delivery, { kind: 'git' }> | { kind: 'inline'; text?: string };
  integrity: string;
  signature: string;
  contributionSignature?: string;
  /** From a session's second turn on. A paid one has a payment request of its own. */
  followUpId?: string;
  creq?: string;
  mints?: string[];
  turnStatus?: TurnStatus;
  contextReset?: boolean;
  content?: ContentRef;
}

export interface Feedback extends Step<'feedback'> {
  status: FeedbackStatus;
  code: string;
  /** From the code, or from the status if the code is unknown (§7.1). */
  class: FeedbackStatus;
  failedWork: boolean;
  text: string;
  awardId?: string;
  /** It is about this turn alone. */
  followUpId?: string;
  content?: ContentRef;
}

export interface Reject extends Step<'reject'> {
  resultId: string;
  commit: string;
  code: RejectCode | 'other';
  text: string;
  content?: ContentRef;
}

/** Both signatures hold. Only the mint can say that the money is real. */
export interface Receipt extends Step<'receipt'> {
  resultId: string;
  mint: string;
  integrity: string;
  creqHash?: string;
}

export type TradeEvent = Claim | Award | Accept | Result | Feedback | Reject | Receipt;

/** The part of a step that its own reader supplies. */
export type Fields<T extends TradeEvent> = Omit<T, 'id' | 'event'>;
