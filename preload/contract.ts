// All that the window knows of the rest of the app. Types only: no code crosses the bridge.
import type { ChangeTopic } from '../main/node/operator/operator.ts';
import type { Reply, Requests } from '../main/node/operator/requests.ts';
import type { Route } from '../main/node/operator/route.ts';
import type { REQUEST_NAMES } from './request-names.ts';

export type RequestName = (typeof REQUEST_NAMES)[number];
export type InputOf<Name extends RequestName> = Parameters<Requests[Name]['handle']>[1];
export type OutputOf<Name extends RequestName> = Awaited<ReturnType<Requests[Name]['handle']>>;

/** What the app tells the window unasked. */
export type Signal = { type: 'changed'; topics: ChangeTopic[] } | { type: 'go'; route: Route };

/** `window.boxseat`. */
export type Bridge = {
  [Name in RequestName]: (input: InputOf<Name>) => Promise<Reply<OutputOf<Name>>>;
} & { onSignal(listener: (signal: Signal) => void): void };

export type { ChangeTopic, Reply };
export type * from '../main/market/account/views.ts';
export type { AgentStatus, TranscriptEntry } from '../main/agents/agent.ts';
export type { Reason } from '../main/platform/problem.ts';
export type { Config, SandboxMode } from '../main/home/config/config.ts';
export type { CheckResult, Remedy } from '../main/node/doctor/report.ts';
export type { DriftRow } from '../main/node/drift/row.ts';
export type { Letter, Phase } from '../main/missions/letter.ts';
export type * from '../main/missions/views.ts';
export type { MoveView } from '../main/node/operator/move-run.ts';
export type * from '../main/node/operator/overview.ts';
export type { Market } from '../main/node/operator/preferences.ts';
export type * from '../main/node/operator/route.ts';
export type { NostrEvent } from '../main/protocol/events.ts';
export type { Lane, Usage } from '../main/protocol/job.ts';
export type * from '../main/market/views.ts';
export type * from '../main/wallet/views.ts';
