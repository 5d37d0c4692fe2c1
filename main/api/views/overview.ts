import type { AgentStatus } from './agents.ts';
import type { Reason } from '../../platform/problem.ts';
import type { SandboxMode } from './config.ts';
import type { DeliveryPath } from './git.ts';
import type { Phase } from './letters.ts';
import type { SeatStatus } from './market.ts';
import type { MoveView } from './key.ts';

export type Market = 'practice' | 'live';

/**
 * In `setup` the live seat may be open, but it has joined no market. In `stopped` the home is held by
 * a command, which does not start the seat.
 */
export type RunState = 'starting' | 'running' | 'setup' | 'locked' | 'failed' | 'stopped';

export interface SeatOverview {
  status: SeatStatus;
  balanceSats: number;
  /** The most pressing of the wallet's troubles, in a few words. */
  walletTrouble?: string;
  deliveryPath: DeliveryPath;
  sandboxMode: SandboxMode;
  agents: AgentStatus[];
  /** The practice market's own agent, which uses no model. */
  scripted: boolean;
  /** The relay is the one that asks for a linked account and a fee. */
  hosted: boolean;
  missionCounts: Record<Phase, number>;
  /** Market jobs and local missions that a restart would interrupt. */
  busy: number;
  /** Those, and open claims: what a stop waits for. */
  unfinished: number;
  backedUpAt?: number;
  /** Added since the last backup, which would therefore miss their money. */
  mintsNotBackedUp: string[];
  move?: MoveView;
  warnings: string[];
}

/** What the status bar, Home and the tray show. */
export interface Overview {
  market: Market;
  joined: boolean;
  state: RunState;
  failure?: Reason;
  /** Saved settings wait for the running jobs to end. */
  restartPending: boolean;
  /** Absent until the home has opened, and when it cannot. */
  seat?: SeatOverview;
}

/** The short answer, which needs no running seat and no key. */
export interface Status {
  running: boolean;
  earning: Reason;
  paused: boolean;
  slots: { total: number; free: number };
  balanceSats: number;
  warnings: string[];
}
