import type { Cancel } from '../../../platform/clock.ts';
import { Listeners } from '../../../platform/listeners.ts';
import { type Reason, reasonOf } from '../../../platform/problem.ts';
import { count } from '../../../platform/text.ts';
import type { Reservations, SandboxContext } from '../../sandbox.ts';
import type { OrderedPod, Pods } from './pods.ts';

const ASK_AGAIN_MS = 5000;
const ASKING: Reason = {
  code: 'pod_starting',
  sentence: 'The cluster is finding a node for its Pod.',
};

interface Reservation {
  ordered: Promise<OrderedPod>;
  /** Undefined once it has a node. */
  waiting: Reason | undefined;
  hasFailed?: boolean;
  cancelTimer?: Cancel;
}

/**
 * A job's Pod is asked for before its claim, so the cluster's own scheduler and quota say whether
 * there is room. The Pod then starts while the buyer awards.
 */
export class PodReservations implements Reservations {
  readonly #pods: Pods;
  readonly #context: Pick<SandboxContext, 'clock'>;
  readonly #reserved = new Map<string, Reservation>();
  readonly #changes = new Listeners();
  readonly onChange = this.#changes.add;

  constructor(pods: Pods, context: Pick<SandboxContext, 'clock'>) {
    this.#pods = pods;
    this.#context = context;
  }

  ask(id: string, job: Parameters<Reservations['ask']>[1]): Reason | undefined {
    const { fault, startMs } = this.#pods;
    const known = this.#reserved.get(id);
    if (known?.waiting) return known.waiting;
    if (job.deadline - this.#context.clock.now() < startMs) {
      const took = count(Math.ceil(startMs / 1000), 'second');
      const sentence = `The cluster's last Pod took ${took} to start, and this offer leaves less.`;
      return { code: 'too_little_time', sentence };
    }
    return known ? undefined : (fault ?? this.#reserve(id, job).waiting);
  }

  ids(): string[] {
    return [...this.#reserved.keys()];
  }

  async cancel(id: string): Promise<void> {
    await (await this.take(id))?.end('unused');
  }

  /** The reservation ends, and its Pod is the caller's. */
  async take(id: string): Promise<OrderedPod | undefined> {
    const reservation = this.#reserved.get(id);
    this.#reserved.delete(id);
    reservation?.cancelTimer?.();
    return reservation?.hasFailed ? undefined : reservation?.ordered;
  }

  #reserve(id: string, job: Parameters<Reservations['ask']>[1]): Reservation {
    const wait = (reason: Reason | undefined) => {
      const isNews = reason?.sentence !== reservation.waiting?.sentence;
      reservation.waiting = reason;
      if (isNews) this.#changes.emit();
    };
    const reservation: Reservation = { ordered: this.#pods.order(job, wait), waiting: ASKING };
    this.#reserved.set(id, reservation);
    void reservation.ordered.then(async (ordered) => {
      const failure = await ordered.pod.whenStarted().catch(reasonOf);
      if (!failure || this.#reserved.get(id) !== reservation) return;
      reservation.hasFailed = true;
      reservation.cancelTimer = this.#context.clock.after(ASK_AGAIN_MS, () => {
        this.#reserved.delete(id);
        this.#changes.emit();
      });
      wait(failure);
      await ordered.end('unused');
    });
    return reservation;
  }
}
