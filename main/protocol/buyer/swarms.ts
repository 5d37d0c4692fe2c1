// What a swarm's buyer publishes (V2.32).
import type { Outgoing } from '../job.ts';
import { KIND } from '../kinds.ts';
import { laneRows, optionalRow, type Row } from '../rows.ts';
import {
  addressOf,
  slugOf,
  type SwarmDecision,
  type SwarmJob,
  type SwarmListing,
} from '../swarms.ts';

function addressable(kind: number, d: string, rows: Row[], content = ''): Outgoing {
  return { draft: { kind, tags: [['d', d], ...laneRows({ lane: 'v1' }), ...rows], content } };
}

export function buildSwarm({ swarm, name, about, isOpen, privateTasks }: SwarmListing): Outgoing {
  const rows = [
    ['name', name],
    ['status', isOpen ? 'open' : 'closed'],
    ['tasks', privateTasks ? 'private' : 'public'],
  ];
  return addressable(KIND.swarm, slugOf(swarm), rows, about);
}

export function buildSwarmJob(job: SwarmJob): Outgoing {
  return addressable(KIND.swarmJob, job.id, [
    ['a', addressOf(job.swarm)],
    ['title', job.title],
    ['starts', String(job.starts)],
    ['ends', String(job.ends)],
    ['budget', String(job.budgetSats), 'sat'],
    ['status', job.status],
  ]);
}

export function buildDecision({ swarm, seller, accepted }: SwarmDecision): Outgoing {
  return addressable(KIND.swarmDecision, swarm ? `${seller}:${slugOf(swarm)}` : seller, [
    ...optionalRow('a', swarm && addressOf(swarm)),
    ['p', seller],
    ['decision', accepted ? 'accepted' : 'denied'],
  ]);
}
