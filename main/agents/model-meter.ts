import type { ApiKind } from '../api/views/agent-config.ts';
import type { Reason } from '../platform/problem.ts';

export type { ApiKind };

/** `input` leaves out cache reads and writes. `output` includes reasoning. */
export interface CallTokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that is kept for an hour, which costs more. */
  cacheWrite1h?: number;
}

export interface CallStart {
  /** A mission's id, or a probe's marker, which starts with `maxplayer-probe-`. */
  jobId: string;
  agentId: string;
  api: ApiKind;
  baseUrl: string;
  /** The model that the request names. */
  model?: string;
  requestBytes: number;
}

export interface CallEnd extends CallTokens {
  /** The model that the reply names, else the request's. */
  model?: string;
  /** The reply was cut before its count came, so some of it is reckoned from sizes. */
  estimated: boolean;
  /** Absent if no reply came. A call that was refused or never arrived has no tokens. */
  status?: number;
  /** With names in lower case. */
  replyHeaders: Record<string, string>;
}

export type Admission =
  /** The call is not made, and the turn fails with this reason. */
  | { refusal: Reason<'cost_cap'> }
  | {
      refusal?: undefined;
      /** Added to the request as the user's last words. The job's calls then go one at a time. */
      notice?: string;
      /** Called once, however the call ends. */
      record(end: CallEnd): void;
    };

/** A turn in which no call passed the proxy, with whatever the agent itself reported. */
export interface ReportedTurn {
  jobId: string;
  agentId: string;
  model?: string;
  tokens?: CallTokens;
  costUsd?: number;
}

/** Hears of every model call, probes included. */
export interface ModelMeter {
  /** Awaited before the call is sent, so that what it stores outlives a crash in mid-call. */
  begin(call: CallStart): Promise<Admission>;
  reported(turn: ReportedTurn): void | Promise<void>;
}
