import { join } from 'node:path';
import type { AgentPool } from '../agents/agent.ts';
import type { Checks } from './checks/checks.ts';
import type { Clock } from '../platform/clock.ts';
import type { Log } from '../platform/log.ts';
import type { Redact } from '../platform/redact.ts';
import type { Slots } from '../platform/slots.ts';
import type { Config } from '../home/config/config.ts';
import type { Home } from '../home/home.ts';
import type { Delivery } from '../git/delivery.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Store } from '../home/store/store.ts';
import type { TradeNote } from '../api/views/missions.ts';

export interface MissionParts {
  store: Store;
  home: Home;
  config: () => Config;
  clock: Clock;
  log: Log;
  redact: Redact;
  slots: Slots;
  sandbox: Sandbox;
  agents: Pick<AgentPool, 'openConversation' | 'suspect'>;
  delivery: Delivery;
  checks: Pick<Checks, 'open'>;
  /** The seat's key, which a local mission's commit names as its author. */
  pubkey: string;
  /** The operator's variables, by which git finds their own settings. */
  env?: NodeJS.ProcessEnv;
  describeTrade?: (turnId: string) => TradeNote | undefined;
  /** The offers whose missions a later turn may go on from. */
  openSessions?: () => string[];
}

/** A mission's own files. None is in its work folder, so none can reach a delivery. */
export function filesOf(home: Home, missionId: string) {
  const dir = join(home.missionsDir, missionId);
  return {
    dir,
    transcript: join(dir, 'transcript.jsonl'),
    conversation: join(dir, 'conversation'),
    gateLog: join(dir, 'gate.log'),
    proofLog: join(dir, 'red-proof.log'),
  };
}

/** The id of the second workspace, in which a mission's gate runs. */
export function gateCheckoutOf(missionId: string): string {
  return `${missionId}-gate`;
}
