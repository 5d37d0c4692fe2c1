// What the seat asks of the mission engine for an awarded trade, and what it gets back.
import type { Reason } from '../platform/problem.ts';
import type { Destination, Sources } from '../git/workspace.ts';
import type { TurnStatus, Usage } from '../protocol/job.ts';

/** The terms as they were accepted. Plain JSON, recorded once and never edited. */
export interface MarketOrder {
  offerId: string;
  /** The follow-up's id, from a session's second turn on. */
  turnId?: string;
  task: string;
  requestedOutput: string;
  jobHash: string;
  seller: string;
  /** Whose caches the job uses. An order stored in format 1 has none. */
  buyer?: string;
  agentId: string;
  /** Unix seconds; it dates the commit. */
  awardedAt: number;
  /** When the work must end, in epoch milliseconds. */
  deadline: number;
  /** Until when a finished commit may be pushed. `deadline` if absent. */
  offerDeadline?: number;
  sources: Sources;
  destination: Destination;
  /** Its task, file names and failure details stay out of logs, letters and reports. */
  confidential: boolean;
  /** An answer that changed no file may be delivered as text (V2.19). */
  allowInline: boolean;
  /** The buyer's service reviews the diff before it pays (V2.22). */
  reviewed: boolean;
  /** Only an inline answer is of use to the buyer (V2.32). */
  wantsAnswer?: boolean;
  /** The buyer asked for an image or the like, and must pay it without a review. */
  wantsBinary?: boolean;
  /** Declared checks are left out if their environment cannot be provided. */
  checksOptional?: boolean;
  /** The mission whose delivery the reviewer could not read. This one starts from its files (V2.31). */
  repairs?: string;
  /** Present when the buyer can reply (V2.27). */
  session?: {
    /** When the agent is stopped. What it has by then is delivered, marked as out of time. */
    agentDeadline: number;
    /** A result has room for a question. */
    mayAsk: boolean;
  };
  follows?: {
    /** The mission whose conversation this one goes on with. */
    missionId?: string;
    /** The last commit that was delivered, which becomes the parent of this one's. */
    work?: { missionId: string; commit: string };
  };
}

/** What a session's result says besides the work. */
export interface TurnMarks {
  turnStatus?: TurnStatus;
  /** Asked along with a commit. */
  question?: string;
  contextReset?: boolean;
}

export type MarketOutcome =
  | ({ kind: 'pushed'; commit: string; usage: Usage; reviewRisks: Reason[] } & TurnMarks)
  | ({ kind: 'answered'; text: string; usage: Usage } & TurnMarks)
  | {
      kind: 'failed';
      code: 'execution_failed' | 'delivery_failed' | 'no_sentinel';
      detail?: 'env_unprovisionable';
      /** Free of host paths and secrets, so that the buyer may read it. */
      reason: Reason;
    };

export interface MarketMissions {
  /** Records the mission and its first letter, inside the caller's transaction. Returns its id. */
  openMarketMission(order: MarketOrder): string;
  /**
   * Runs it, or resumes it from recorded facts; a finished one gives its outcome again. The caller
   * holds the slot. Rejects only when the engine shuts down or the store fails, and can then be
   * called again.
   */
  runMarketMission(missionId: string): Promise<MarketOutcome>;
  /** Ends a mission that has not finished, running or not, with a `failed` letter. */
  abandon(missionId: string, reason: Reason): void;
  /** Its commit, unless it made none or its files are gone. */
  savedCommit(missionId: string): string | undefined;
}
