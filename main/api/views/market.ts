// What the seat shows its operator. Times are epoch milliseconds.
import type { Reason } from '../../platform/problem.ts';
import type { NostrEvent } from '../../protocol/events.ts';
import type { Brief, Lane, TurnStatus, Violation } from '../../protocol/job.ts';
import type { Outlook } from './profit.ts';

/** Why the seat takes no new work. Running jobs and payments go on. */
export type HoldCode =
  | 'paused'
  | 'draining'
  | 'low_battery'
  | 'outside_hours'
  | 'loss_limit'
  | 'no_rate'
  | 'usage_reserve'
  | 'disk_unwritable'
  | 'twin_seat'
  | 'remote_down'
  | 'mint_down'
  | 'sandbox_down'
  | 'retired';

export type EarningCode =
  'earning' | 'starting' | 'relay_down' | 'not_linked' | 'no_agent' | 'nobody_admitted' | HoldCode;

export interface Listing {
  name: string;
  about: string;
  rateSats: number;
  agents: string[];
  mints: string[];
  accepting: boolean;
  admitsPool: boolean;
  admitsTargeted: 'open' | 'named' | 'closed';
}

export interface SeatStatus {
  pubkey: string;
  npub: string;
  /** Whether the seat is earning and, if not, why: one sentence. */
  earning: Reason<EarningCode>;
  /** By the operator. A more serious hold may hide it from `earning`. */
  paused: boolean;
  relay: { url: string; state: 'connecting' | 'online' | 'offline'; reason?: Reason };
  slots: { total: number; free: number };
  /** Awarded and not yet delivered. */
  runningJobs: number;
  /** Sessions between two turns. They hold no slot, and outlast a stop. */
  parkedSessions: number;
  /** The last one that the relay confirmed. */
  lastHeartbeatAt?: number;
  listing: Listing;
  today: { jobs: number; sats: number };
  /** Offers that could not be parsed, so that a protocol change never looks like a quiet market. */
  unreadableOffers: number;
}

export type TradeState =
  | 'claimed'
  | 'released'
  | 'lost'
  | 'awarded'
  | 'failed'
  | 'delivered'
  | 'held_in_review'
  | 'accepted'
  | 'rejected'
  | 'paid';

/** `waiting` offers are looked at again when something changes. */
export type Verdict = 'claimed' | 'waiting' | 'skipped' | 'unreadable';

export interface BuyerRecord {
  pubkey: string;
  /** From their profile: display only. */
  name?: string;
  standing: 'named' | 'blocked' | 'stranger';
  paidJobs: number;
  unpaidJobs: number;
  unpaidSats: number;
}

export interface Debt {
  offerId: string;
  /** A stranger's text. */
  title: string;
  unpaidSats: number;
  deliveredAt: number;
}

export interface Debtor extends BuyerRecord {
  jobs: Debt[];
}

export interface OfferRow {
  id: string;
  /** Rises with each offer that arrives; pages are cut by it. */
  seq: number;
  buyer: BuyerRecord;
  lane?: Lane;
  /** The task's first line. */
  title: string;
  amount: number;
  targeted: boolean;
  createdAt: number;
  deadline: number;
  verdict: Verdict;
  /** `needs_approval` is the code of an offer that waits for the operator. */
  decision: Reason;
  /** As it was at the claim, or as it is now for an offer that is still open. */
  outlook?: Outlook;
  /** Its latest turn. */
  trade?: { state: TradeState; reason?: Reason; missionId?: string };
  /** Present once a claim that allowed follow-ups is awarded. */
  session?: SessionView;
}

export interface SessionView {
  /** In `waiting` a follow-up has come and cannot start yet. */
  state: 'running' | 'parked' | 'waiting' | 'ended';
  /** How many were delivered. */
  turns: number;
  /** When a parked one ends. */
  expiresAt?: number;
  /** Why it ended. */
  reason?: Reason;
}

export interface TurnResult {
  /** The mission that made this commit, after the reviewer could not read the first. */
  repairMissionId?: string;
  commit?: string;
  /** The inline answer, or the question. */
  text?: string;
  status?: TurnStatus;
  /** The agent had lost its conversation, and was told the history instead. */
  contextReset?: boolean;
}

/** The task or a follow-up, and what became of it. */
export interface TurnView {
  /** What its payment names: the offer's id, or the follow-up's. */
  id: string;
  number: number;
  /** A stranger's text. Absent until a private one has arrived. */
  message?: string;
  askedAt: number;
  state: TradeState | 'waiting' | 'refused' | 'dropped';
  reason?: Reason;
  missionId?: string;
  result?: TurnResult;
  paidSats?: number;
  /** Less the mint's fee and the platform's. */
  keptSats?: number;
  modelCostUsd?: number;
}

export interface OfferQuery {
  /** Words in any order, from the task, the buyer's name or key, or the offer's id. */
  search?: string;
  verdict?: Verdict;
  /** Only offers whose trade is in this state. */
  state?: TradeState;
  /** Only offers with a lower `seq`. */
  before?: number;
  limit: number;
}

/** What the market's reviewer made of an offer's task (V2.33). */
export interface OfferReview {
  state: 'asked' | 'safe' | 'unsafe' | 'failed' | 'silent';
  /** From 0 to 1. */
  unsafe?: number;
  reason: Reason;
}

export interface OfferDetail extends OfferRow {
  review?: OfferReview;
  brief?: Brief;
  /** Oldest first. Empty unless the seat claimed it. */
  turns: TurnView[];
  timeline: { at: number; sentence: string }[];
  events: NostrEvent[];
}

export interface MarketOverview {
  /** Of the last day's offers. */
  goingRate?: { offers: number; low: number; median: number; high: number };
  /** `weight` falls from 1 to 0 as a heartbeat ages. */
  seats: {
    pubkey: string;
    name?: string;
    rateSats: number;
    agents: string[];
    accepting: boolean;
    seenAt: number;
    weight: number;
  }[];
}

export interface PeerViolation extends Violation {
  seenAt: number;
  event: NostrEvent;
}

/** For a notification. It never holds a private task's text. */
export interface Notice {
  kind: 'approval' | 'award' | 'payment' | 'failure';
  offerId: string;
  missionId?: string;
  sentence: string;
}
