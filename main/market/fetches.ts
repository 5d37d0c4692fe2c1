import { isPassing } from '../git/context.ts';
import { type Reason, reasonOf } from '../platform/problem.ts';
import { backoffMs } from '../platform/retry.ts';
import { sourcesOf } from '../protocol/destination.ts';
import { isPrivate, type Job } from '../protocol/job.ts';
import type { NoClaim } from './admission.ts';
import type { SeatContext } from './context.ts';
import { deadlineMs } from './offers.ts';
import { required } from './situation.ts';

type FetchParts = Pick<
  SeatContext,
  'clock' | 'delivery' | 'party' | 'slots' | 'stopping' | 'store' | 'trades'
>;

/** Room for the relay's 300 s of silent packing (V2.15), and for the transfer. */
const ATTEMPT_MS = 15 * 60_000;
/** A quick fetch keeps its offer's place before cheaper ones. A slow host must not idle the seat. */
const SLOT_KEPT_MS = 15_000;
const MOST_RUNNING = 8;
const MOST_RUNNING_FOR_A_BUYER = 2;

const waiting = (code: string, sentence: string): NoClaim => ({
  verdict: 'waiting',
  reason: { code, sentence },
});
const FETCHING = waiting('fetching', 'Its files are being fetched before the seat claims it.');

interface Fetch {
  job: Job;
  state: 'queued' | 'running' | 'resting' | 'done';
  failures: number;
  lastFailure?: Reason;
  holdsSlot?: boolean;
}

export interface FetchEvents {
  /** The offer should be decided again. */
  changed(offerId: string): void;
  /** Trying again cannot help. */
  failed(job: Job, reason: Reason): void;
}

/** V2.16: a job's base and inputs are fetched and checked before the claim, while its offer is open. */
export class Fetches {
  readonly #context: FetchParts;
  readonly #events: FetchEvents;
  readonly #fetches = new Map<string, Fetch>();

  constructor(context: FetchParts, events: FetchEvents) {
    this.#context = context;
    this.#events = events;
  }

  holdsSlot(offerId: string): boolean {
    return this.#fetches.get(offerId)?.holdsSlot ?? false;
  }

  /** For a job that would be claimed: why it must wait, if its files are not here yet. */
  obtain(job: Job): NoClaim | undefined {
    const { lane, brief } = job;
    if (lane === 'v1' || (!brief.contribution && brief.inputs.length === 0)) return undefined;
    const fetch = this.#fetches.get(job.id) ?? { job, state: 'queued', failures: 0 };
    this.#fetches.set(job.id, fetch);
    if (fetch.state === 'done') return undefined;
    if (fetch.state === 'queued') this.#context.store.afterCommit(() => void this.#run(fetch));
    if (!fetch.lastFailure) return FETCHING;
    return waiting(
      'fetch_retry',
      `Its files will be asked for again. ${fetch.lastFailure.sentence}`,
    );
  }

  /** The offer was claimed or skipped. */
  forget(offerId: string): void {
    if (this.#fetches.get(offerId)?.state !== 'running') this.#fetches.delete(offerId);
  }

  #inState(state: Fetch['state']): Job[] {
    return [...this.#fetches.values()].filter((each) => each.state === state).map(({ job }) => job);
  }

  #hasRoomFor({ buyer }: Job): boolean {
    const running = this.#inState('running');
    const theirs = running.filter((job) => job.buyer === buyer);
    return running.length < MOST_RUNNING && theirs.length < MOST_RUNNING_FOR_A_BUYER;
  }

  async #run(fetch: Fetch): Promise<void> {
    const { clock, delivery, party, slots, stopping, trades } = this.#context;
    const { job } = fetch;
    if (fetch.state !== 'queued' || !this.#hasRoomFor(job)) return;
    fetch.state = 'running';
    fetch.holdsSlot = fetch.failures === 0 && slots.tryTake(job.id);
    const giveSlotBack = () => {
      const wasHeld = fetch.holdsSlot;
      fetch.holdsSlot = false;
      if (wasHeld && !stopping.signal.aborted && !trades.find(job.id)) slots.release(job.id);
    };
    const cancel = clock.after(SLOT_KEPT_MS, giveSlotBack);
    try {
      const deadline = Math.min(deadlineMs(job), clock.now() + ATTEMPT_MS);
      const sources = required(sourcesOf(job, party().gitBase));
      const rules = { isPrivate: isPrivate(job.lane) };
      await delivery.prefetch(sources, { deadline, signal: stopping.signal }, rules);
      fetch.state = 'done';
      this.#events.changed(job.id);
    } catch (error) {
      if (!stopping.signal.aborted) this.#afterFailure(fetch, error);
    }
    cancel();
    if (stopping.signal.aborted) return;
    giveSlotBack();
    for (const { id } of this.#inState('queued')) this.#events.changed(id);
  }

  #afterFailure(fetch: Fetch, error: unknown): void {
    const { clock, stopping } = this.#context;
    const { job } = fetch;
    const reason = reasonOf(error);
    if (!isPassing(error) && reason.code !== 'deadline_passed') {
      this.#fetches.delete(job.id);
      return this.#events.failed(job, reason);
    }
    fetch.state = 'resting';
    fetch.lastFailure = reason;
    const cancel = clock.after(backoffMs(++fetch.failures), () => {
      stopping.signal.removeEventListener('abort', cancel);
      fetch.state = 'queued';
      this.#events.changed(job.id);
    });
    stopping.signal.addEventListener('abort', cancel);
    this.#events.changed(job.id);
  }
}
