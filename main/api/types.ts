// Every type of the API in one import, for the renderer. No code comes with it.
export type { Reason } from '../platform/problem.ts';
export type { NostrEvent } from '../protocol/events.ts';
export type { Lane, Usage } from '../protocol/job.ts';
export type { InputArguments, NodeInfo } from './client.ts';
export type * from './events.ts';
export type * from './views/account.ts';
export type * from './views/agents.ts';
export type * from './views/config.ts';
export type * from './views/doctor.ts';
export type * from './views/drift.ts';
export type * from './views/git.ts';
export type * from './views/key.ts';
export type * from './views/letters.ts';
export type * from './views/market.ts';
export type * from './views/missions.ts';
export type * from './views/overview.ts';
export type * from './views/sandbox.ts';
export type * from './views/wallet.ts';
