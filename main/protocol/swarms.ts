// Swarms: a buyer's standing group of sellers (V2.32). All four kinds are addressable.
import { oneLine } from '../platform/text.ts';
import { isHex, type NostrEvent } from './events.ts';
import type { Outgoing, Parsed } from './job.ts';
import { KIND } from './kinds.ts';
import { laneRows } from './rows.ts';
import { majorVersion, Tags } from './tags.ts';
import { demand, parse } from './violation.ts';

export const MOST_MINUTES = 480;
export const LONGEST_NOTE_BYTES = 4096;
/** A buyer sends no task to a member whose heartbeat is older. */
export const FRESH_HEARTBEAT_SECS = 1800;

const SLUG = /^[a-z0-9-]{1,64}$/;
const JOB_STATUSES = ['scheduled', 'in_progress', 'completed', 'cancelled'] as const;

/** A swarm's id is `<buyer>:<slug>`. Times are Unix seconds. */
export interface SwarmListing {
  swarm: string;
  name: string;
  about: string;
  isOpen: boolean;
  privateTasks: boolean;
}

export interface SwarmJob {
  swarm: string;
  id: string;
  title: string;
  starts: number;
  ends: number;
  budgetSats: number;
  status: (typeof JOB_STATUSES)[number];
}

export interface Membership {
  swarm: string;
  since: number;
  minutes: number;
  joined: boolean;
  note: string;
}

export interface SwarmDecision {
  /** Absent when it is about all the swarms of its author. */
  swarm?: string;
  seller: string;
  accepted: boolean;
}

export const buyerOf = (swarm: string) => swarm.slice(0, 64);
export const slugOf = (swarm: string) => swarm.slice(65);
export const addressOf = (swarm: string) => `${KIND.swarm}:${swarm}`;

export function isSwarmId(text: string): boolean {
  return isHex(buyerOf(text), 64) && text[64] === ':' && SLUG.test(slugOf(text));
}

function read<T>(event: NostrEvent, kind: number, reader: (tags: Tags) => T): Parsed<T> {
  return parse(() => {
    demand(event.kind === kind, 'V2.32', 'wrong_kind', 'The event is of another kind.');
    demand(majorVersion(event) === 1, 'V2.32', 'wrong_version', 'A swarm event is version 1.');
    // That lane refuses a repeat of any tag that is read.
    return reader(new Tags(event, 'v2-public', ['V2.32', 'V2.32']));
  });
}

function oneOf<Word extends string>(tags: Tags, key: string, words: readonly Word[]): Word {
  const given = tags.required(key);
  return words.find((word) => word === given) ?? tags.malformed(key);
}

/** The swarm in the `a` tag, which must be this buyer's. */
function swarmIn(tags: Tags, buyer: string): string {
  const address = tags.required('a');
  const swarm = address.slice(addressOf('').length);
  const isValid = address === addressOf(swarm) && isSwarmId(swarm);
  tags.check(
    isValid && buyerOf(swarm) === buyer,
    'wrong_swarm',
    "It names no swarm of its buyer's.",
  );
  return swarm;
}

export function readSwarm(event: NostrEvent): Parsed<SwarmListing> {
  return read(event, KIND.swarm, (tags) => {
    const slug = tags.required('d');
    if (!SLUG.test(slug)) tags.malformed('d');
    return {
      swarm: `${event.pubkey}:${slug}`,
      name: oneLine(tags.required('name'), 128) || slug,
      about: oneLine(event.content, 500),
      isOpen: oneOf(tags, 'status', ['open', 'closed']) === 'open',
      privateTasks: oneOf(tags, 'tasks', ['public', 'private']) === 'private',
    };
  });
}

export function readSwarmJob(event: NostrEvent): Parsed<SwarmJob> {
  return read(event, KIND.swarmJob, (tags) => ({
    swarm: swarmIn(tags, event.pubkey),
    id: tags.required('d'),
    title: oneLine(tags.required('title'), 200),
    starts: tags.number('starts'),
    ends: tags.number('ends'),
    budgetSats: tags.number('budget', 'sat'),
    status: oneOf(tags, 'status', JOB_STATUSES),
  }));
}

export function readMembership(event: NostrEvent): Parsed<Membership> {
  return read(event, KIND.membership, (tags) => {
    const swarm = swarmIn(tags, tags.hex('p', 64));
    tags.expect('d', swarm);
    const minutes = tags.number('minutes');
    if (minutes < 1 || minutes > MOST_MINUTES) tags.malformed('minutes');
    const joined = oneOf(tags, 'status', ['joined', 'left']) === 'joined';
    return { swarm, since: tags.number('since'), minutes, joined, note: event.content };
  });
}

export function readDecision(event: NostrEvent): Parsed<SwarmDecision> {
  return read(event, KIND.swarmDecision, (tags) => {
    const seller = tags.hex('p', 64);
    const swarm = tags.has('a') ? swarmIn(tags, event.pubkey) : undefined;
    tags.expect('d', swarm ? `${seller}:${slugOf(swarm)}` : seller);
    const accepted = oneOf(tags, 'decision', ['accepted', 'denied']) === 'accepted';
    return { swarm, seller, accepted };
  });
}

export function buildMembership({ swarm, since, minutes, joined, note }: Membership): Outgoing {
  const tags = [
    ['d', swarm],
    ...laneRows({ lane: 'v1' }),
    ['a', addressOf(swarm)],
    ['p', buyerOf(swarm)],
    ['since', String(since)],
    ['minutes', String(minutes)],
    ['status', joined ? 'joined' : 'left'],
  ];
  return { draft: { kind: KIND.membership, tags, content: note } };
}

/** How the text of a public task begins. */
export function taskMark(buyer: string, jobId: string): string {
  return `[swarm:${buyer}:${jobId}]`;
}

const TASK_MARK = /^\[swarm:([0-9a-f]{64}):([^\]]{1,256})\]/;

export const withoutTaskMark = (task: string) => task.replace(TASK_MARK, '');

export function jobIdInTask(task: string, buyer: string): string | undefined {
  const [, named, jobId] = TASK_MARK.exec(task) ?? [];
  return named === buyer ? jobId : undefined;
}
