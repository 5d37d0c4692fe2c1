import { listingRows } from './claim.ts';
import type { NostrEvent } from './events.ts';
import type { AgentListing, Outgoing, Parsed } from './job.ts';
import { HEARTBEAT_ID, KIND } from './kinds.ts';
import { laneRows } from './rows.ts';
import { spokenVersion, Tags } from './tags.ts';
import { demand, parse } from './violation.ts';

const BEAT_SECS = 300;
const ONLINE_SECS = 750;

export interface Announcement {
  rateSats: number;
  /** Alive and able to serve, even when full. */
  accepting: boolean;
  mints: string[];
  /** Those that work now. */
  agents: AgentListing[];
  configuredAgents: number;
  capabilities: string[];
  admitsPool: boolean;
  admitsTargeted: 'open' | 'named' | 'closed';
  takesFreeJobs: boolean;
  slots: number;
  freeSlots: number;
  /** Awarded or running. */
  inFlight: number;
}

export interface Heartbeat {
  pubkey: string;
  createdAt: number;
  rateSats: number;
  accepting: boolean;
  queueDepth: number;
  mints: string[];
  agents: string[];
}

/** One form for both wires: it stays at version 1 (§4.2, V2.18). */
export function buildHeartbeat(seat: Announcement): Outgoing {
  const tags = [
    ['d', HEARTBEAT_ID],
    ...laneRows({ lane: 'v1' }),
    ['rate', String(seat.rateSats)],
    ['accepting', seat.accepting ? 'y' : 'n'],
    ['queue_depth', String(seat.inFlight)],
    ['accepted_mints', ...seat.mints],
    ...listingRows(seat.agents, seat.capabilities),
    ['admits_pool', seat.admitsPool ? 'open' : 'closed'],
    ['admits_targeted', seat.admitsTargeted],
    ...(seat.takesFreeJobs ? [['takes_payment', 'none']] : []),
    ['serving', `${seat.agents.length}/${seat.configuredAgents}`],
    ['slots', String(seat.slots)],
    ['free_slots', String(seat.freeSlots)],
    ['in_flight', String(seat.inFlight)],
  ];
  return { draft: { kind: KIND.heartbeat, tags, content: '' } };
}

export function readHeartbeat(event: NostrEvent): Parsed<Heartbeat> {
  return parse(() => {
    demand(event.kind === KIND.heartbeat, '4.2', 'wrong_kind', 'The event is not a heartbeat.');
    spokenVersion(event);
    const tags = new Tags(event, 'v1', ['4.2', 'V2.18']);
    tags.expect('d', HEARTBEAT_ID);
    const accepting = tags.required('accepting');
    if (accepting !== 'y' && accepting !== 'n') tags.malformed('accepting');
    const mints = tags.list('accepted_mints');
    if (mints.length === 0) tags.missing('accepted_mints');
    return {
      pubkey: event.pubkey,
      createdAt: event.created_at,
      rateSats: Math.min(tags.number('rate'), Number.MAX_SAFE_INTEGER),
      accepting: accepting === 'y',
      queueDepth: Math.min(tags.number('queue_depth'), Number.MAX_SAFE_INTEGER),
      mints,
      agents: tags.list('agents'),
    };
  });
}

/** 1 until the next beat is due, then falling to 0 when the seat no longer counts as online (§4.4). */
export function heartbeatWeight(ageSecs: number): number {
  return Math.max(0, Math.min(1, (ONLINE_SECS - ageSecs) / (ONLINE_SECS - BEAT_SECS)));
}
