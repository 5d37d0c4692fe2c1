import type { Job } from '../protocol/job.ts';
import type { NoClaim } from './admission.ts';
import { isNamed } from './buyer-limits.ts';
import type { SeatContext } from './context.ts';
import { deadlineMs } from './offers.ts';

export type PlaceParts = Pick<
  SeatContext,
  'config' | 'offers' | 'reservations' | 'slots' | 'trades'
>;

const IN_LINE = {
  code: 'cluster_full',
  sentence: 'Earlier offers are waiting for the cluster. It is looked at again after them.',
};

/** On a cluster, a job is claimed only once a node has taken its Pod. */
export class ReservedPlaces {
  readonly #context: PlaceParts;

  constructor(context: PlaceParts) {
    this.#context = context;
  }

  /** For a job that would be claimed: why it must wait, if it has no place yet. */
  obtain(job: Job): NoClaim | undefined {
    const { reservations } = this.#context;
    if (!reservations) return undefined;
    const reason = this.#mayAsk(job, reservations.ids())
      ? reservations.ask(job.id, { cacheOwner: `buyer:${job.buyer}`, deadline: deadlineMs(job) })
      : IN_LINE;
    return reason && { verdict: 'waiting', reason };
  }

  release(offerId: string): void {
    void this.#context.reservations?.cancel(offerId);
  }

  /** Those of offers that no longer wait, and of claims that have ended. */
  releaseUnneeded(): void {
    const { reservations, offers, trades } = this.#context;
    for (const id of reservations?.ids() ?? []) {
      const state = trades.find(id)?.state;
      const isNeeded = state ? state === 'claimed' || state === 'awarded' : offers.isWaiting(id);
      if (!isNeeded) this.release(id);
    }
  }

  async releaseAll(): Promise<void> {
    const { reservations } = this.#context;
    await Promise.all(reservations?.ids().map((id) => reservations.cancel(id)) ?? []);
  }

  /** No more offers have a Pod than could be claimed, and a named buyer never waits for a stranger. */
  #mayAsk(job: Job, reserved: string[]): boolean {
    const { config, offers, slots, trades } = this.#context;
    if (reserved.includes(job.id)) return true;
    const named = (buyer = '') => isNamed(buyer, config().seller);
    const ahead = reserved.filter(
      (id) => !trades.find(id) && (!named(job.buyer) || named(offers.find(id)?.buyer)),
    );
    // Its own fetch may hold the last slot.
    return ahead.length < Math.max(slots.free, 1);
  }
}
