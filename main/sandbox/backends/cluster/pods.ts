import { messageOf, type Reason, reasonOf } from '../../../platform/problem.ts';
import { homeId, newMark } from '../../job-environment.ts';
import type { BoxSpec, SandboxContext } from '../../sandbox.ts';
import type { CacheClaims, ClaimLease } from './cache-claims.ts';
import type { Cluster } from './cluster.ts';
import { Pod } from './pod.ts';
import type { PodPlan } from './pod-spec.ts';
import type { StartOptions } from './pod-start.ts';

/** For saving the work of a job that ran out of time. */
const AFTER_DEADLINE_SECS = 600;
/** A buyer chooses the deadline, and only this ends a Pod that never starts if the seat has gone. */
const LONGEST_LIFE_SECS = 86_400;
/** These would stop the next Pod too. */
const LASTING_FAULTS = ['no_image', 'pod_refused', 'launch_failed'];

export type PodOrder = Pick<BoxSpec, 'cacheOwner' | 'deadline' | 'image'> &
  Partial<Pick<PodPlan, 'role'>>;

/** A Pod that has been asked for, with its cache. */
export interface OrderedPod {
  pod: Pod;
  hasCache: boolean;
  /** Removes the Pod and gives its cache back. It never rejects. */
  end(cache: Parameters<ClaimLease['release']>[0]): Promise<void>;
}

/** Starts Pods, and remembers how the last start of the job image went. */
export class Pods {
  fault: Reason | undefined;
  /** From having a node to running. */
  startMs = 0;
  readonly #cluster: Cluster;
  readonly #caches: CacheClaims;
  readonly #context: SandboxContext;
  /** Their last Pod did not start, perhaps for want of its volume, so the next one has none. */
  readonly #ownersWithoutCache = new Set<string | undefined>();

  constructor(cluster: Cluster, caches: CacheClaims, context: SandboxContext) {
    this.#cluster = cluster;
    this.#caches = caches;
    this.#context = context;
  }

  async order(order: PodOrder, onWaiting?: StartOptions['onWaiting']): Promise<OrderedPod> {
    const { home, clock, config, log } = this.#context;
    const { cacheOwner, deadline, image, role = 'job' } = order;
    const lease = this.#ownersWithoutCache.delete(cacheOwner)
      ? undefined
      : await this.#caches.lease(cacheOwner);
    const secsLeft = Math.max(0, Math.ceil(((deadline ?? Infinity) - clock.now()) / 1000));
    const lifetimeSecs = Math.min(secsLeft + AFTER_DEADLINE_SECS, LONGEST_LIFE_SECS);
    const names = { name: newMark(home), homeId: homeId(home), cacheClaim: lease?.name };
    let placedAt: number | undefined;
    const pod = new Pod(
      this.#cluster,
      { ...names, role, image, lifetimeSecs },
      config().sandbox,
      (reason) => {
        if (!reason) placedAt ??= performance.now();
        onWaiting?.(reason);
      },
    );
    pod.whenStarted().then(
      () => {
        if (image) return;
        this.fault = undefined;
        this.startMs = performance.now() - (placedAt ?? 0);
      },
      (error: unknown) => {
        const reason = reasonOf(error);
        if (!image && LASTING_FAULTS.includes(reason.code)) this.fault = reason;
        if (lease && reason.code === 'pod_not_started') this.#ownersWithoutCache.add(cacheOwner);
      },
    );
    let ending: Promise<void> | undefined;
    const warn = (error: unknown) =>
      log.warn(`The Pod of ${pod.plan.name} is left to end by itself. ${messageOf(error)}`);
    const end: OrderedPod['end'] = (cache) =>
      (ending ??= pod
        .remove()
        .catch(warn)
        .then(() => lease?.release(cache)));
    return { pod, hasCache: lease !== undefined, end };
  }
}
