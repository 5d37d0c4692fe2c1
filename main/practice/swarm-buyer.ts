import { type Cancel, unixNow } from '../platform/clock.ts';
import { buildDecision, buildSwarm, buildSwarmJob } from '../protocol/buyer/swarms.ts';
import type { NostrEvent } from '../protocol/events.ts';
import { randomHex } from '../protocol/hashes.ts';
import { readHeartbeat } from '../protocol/heartbeat.ts';
import type { Outgoing } from '../protocol/job.ts';
import { KIND } from '../protocol/kinds.ts';
import { buildProfile } from '../protocol/profile.ts';
import {
  FRESH_HEARTBEAT_SECS,
  readMembership,
  type SwarmJob,
  taskMark,
} from '../protocol/swarms.ts';
import { firstValue } from '../protocol/tags.ts';
import { PracticeBuyer } from './buyer/buyer.ts';
import type { BuyerContext } from './buyer/context.ts';

const JOB_SECS = 3600;
const TASK_SECS = 600;
const TASKS = [
  'What is a good one-line definition of ecash?',
  'What is a good one-line definition of a relay?',
];

interface Member {
  job: SwarmJob;
  tasksLeft: string[];
  isBusy: boolean;
}

/** A second practice buyer, with a swarm (V2.32). It accepts whoever joins, and gives them a short job. */
export class SwarmBuyer {
  readonly #context: BuyerContext;
  readonly #buyer: PracticeBuyer;
  readonly #members = new Map<string, Member>();
  readonly #stopListening: Cancel;
  readonly #posting = new Set<Promise<unknown>>();

  readonly swarm: string;

  constructor(context: BuyerContext) {
    this.#context = context;
    this.#buyer = new PracticeBuyer(context);
    this.swarm = `${context.signer.pubkey}:glossary`;
    this.#publish(buildProfile({ name: 'Practice swarm buyer', about: 'It pays in play money.' }));
    const about = 'Two short questions for each seat that joins, paid in play money.';
    this.#publish(
      buildSwarm({
        swarm: this.swarm,
        name: 'Practice glossary',
        about,
        isOpen: true,
        privateTasks: false,
      }),
    );
    this.#stopListening = context.server.relay.onEvent((event) => {
      if (event.kind === KIND.membership) this.#onMembership(event);
      if (event.kind === KIND.membership || event.kind === KIND.heartbeat)
        this.#dispatch(event.pubkey);
    });
  }

  async close(): Promise<void> {
    this.#stopListening();
    this.#members.clear();
    await Promise.allSettled(this.#posting);
    await this.#buyer.close();
  }

  #publish({ draft }: Outgoing, notBefore = 0): void {
    const { server, signer, clock } = this.#context;
    server.relay.inject(signer.sign({ ...draft, created_at: Math.max(unixNow(clock), notBefore) }));
  }

  #onMembership(event: NostrEvent): void {
    const read = readMembership(event);
    if (!read.ok || read.value.swarm !== this.swarm) return;
    const { swarm } = this;
    const seller = event.pubkey;
    this.#endJob(seller, 'cancelled');
    if (!read.value.joined) return;
    this.#publish(buildDecision({ swarm, seller, accepted: true }));
    // A member takes part only in a job that starts after its membership.
    const starts = Math.max(unixNow(this.#context.clock), event.created_at);
    const job: SwarmJob = {
      swarm,
      id: randomHex().slice(0, 16),
      title: 'Define two terms',
      starts,
      ends: starts + JOB_SECS,
      budgetSats: 60_000,
      status: 'in_progress',
    };
    this.#publish(buildSwarmJob(job), starts);
    this.#members.set(seller, { job, tasksLeft: [...TASKS], isBusy: false });
  }

  #endJob(seller: string, status: SwarmJob['status']): void {
    const job = this.#members.get(seller)?.job;
    this.#members.delete(seller);
    if (job) this.#publish(buildSwarmJob({ ...job, status }), job.starts + 1);
  }

  /** The member's rate, if its heartbeat says that it can take a task now. */
  #rateIfFree(seller: string): number | undefined {
    const { server, clock } = this.#context;
    const since = unixNow(clock) - FRESH_HEARTBEAT_SECS;
    const [event] = server.relay.events({ kinds: [KIND.heartbeat], authors: [seller], since });
    const read = event && firstValue(event, 'free_slots') !== '0' && readHeartbeat(event);
    return read && read.ok && read.value.accepting ? read.value.rateSats : undefined;
  }

  #dispatch(seller: string): void {
    const member = this.#members.get(seller);
    if (!member || member.isBusy) return;
    const [text] = member.tasksLeft;
    if (!text) return this.#endJob(seller, 'completed');
    const rate = this.#rateIfFree(seller);
    if (rate === undefined) return;
    member.tasksLeft.shift();
    member.isBusy = true;
    const posted = this.#buyer.post({
      task: `${taskMark(this.#buyer.pubkey, member.job.id)} ${text}`,
      lane: 'v2-public',
      seller,
      sats: Math.max(rate, 1),
      acceptsInline: true,
      deadlineSecs: TASK_SECS,
    });
    this.#posting.add(posted);
    void posted
      .finally(() => this.#posting.delete(posted))
      .then((offerId) => this.#buyer.outcome(offerId))
      // A rate beyond the practice budget costs the member that task.
      .catch(() => {})
      .then(() => {
        member.isBusy = false;
        this.#dispatch(seller);
      });
  }
}
