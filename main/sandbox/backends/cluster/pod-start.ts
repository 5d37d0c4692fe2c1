import type { V1Pod } from '@kubernetes/client-node';
import { sleep, systemClock } from '../../../platform/clock.ts';
import { Problem, problemFrom, type Reason } from '../../../platform/problem.ts';
import { count } from '../../../platform/text.ts';
import type { SandboxConfig } from '../../../api/views/config.ts';
import type { Cluster } from './cluster.ts';
import { CONTAINERS, jobFor, LABELS, type PodPlan } from './pod-spec.ts';
import { isRunning, reasonIn, whyLost, whyNeverStarts, whyUnscheduled } from './pod-status.ts';

const FIRST_LOOK_MS = 2000;
const LONGEST_LOOK_MS = 10_000;

export interface StartOptions {
  signal: AbortSignal;
  /** Why it has no node yet; undefined once it has one. */
  onWaiting?: (reason: Reason | undefined) => void;
}

export const selectorOf = ({ name }: PodPlan) => `${LABELS.box}=${name}`;

async function lastWarningAbout(cluster: Cluster, name: string): Promise<Reason | undefined> {
  const fieldSelector = `involvedObject.name=${name},type=Warning`;
  const { items } = await cluster.call(({ core, namespace }) =>
    core.listNamespacedEvent({ namespace, fieldSelector }),
  );
  const last = items.at(-1);
  return last && reasonIn(last);
}

/** Asks for the Pod and resolves once its containers run. The caller deletes it, whatever happens. */
export async function startPod(
  cluster: Cluster,
  plan: PodPlan,
  config: SandboxConfig,
  { signal: outer, onWaiting }: StartOptions,
): Promise<V1Pod> {
  const body = jobFor(plan, config);
  await cluster.call(({ batch, namespace }) => batch.createNamespacedJob({ namespace, body }));
  const { promise: started, resolve, reject } = Promise.withResolvers<V1Pod>();
  const done = new AbortController();
  const signal = AbortSignal.any([outer, done.signal]);
  let seen: V1Pod | undefined;
  let waiting: Reason | undefined;

  function see(pod: V1Pod): void {
    seen = pod;
    const fault = whyNeverStarts(pod);
    if (fault) return reject(problemFrom(fault));
    waiting = whyUnscheduled(pod);
    if (waiting || pod.spec?.nodeName) onWaiting?.(waiting);
    if (Object.values(CONTAINERS).every((name) => isRunning(pod, name))) resolve(pod);
  }

  /** For what no watch tells: why there is no Pod, or why it is slow. */
  async function look(): Promise<void> {
    const hadPod = seen !== undefined;
    const pod = await cluster.findPod(selectorOf(plan));
    const lost = hadPod && !pod && whyLost(pod);
    if (lost) return reject(problemFrom(lost));
    if (pod && !pod.spec?.nodeName) return;
    const warning = await lastWarningAbout(cluster, pod?.metadata?.name ?? plan.name);
    if (!warning || (seen && !pod)) return;
    if (warning.code === 'pod_refused') return reject(problemFrom(warning));
    waiting = warning;
    if (!pod) onWaiting?.(warning);
  }

  async function keepLooking(): Promise<never> {
    const patienceSecs = config.kubernetes.start_timeout_secs;
    const giveUpAt = performance.now() + patienceSecs * 1000;
    for (let pause = FIRST_LOOK_MS; performance.now() < giveUpAt; pause *= 1.5) {
      await sleep(systemClock, Math.min(pause, LONGEST_LOOK_MS), signal);
      await look().catch(() => {});
    }
    const sentence = `The Pod did not start within ${count(patienceSecs, 'second')}. ${waiting?.sentence ?? ''}`;
    throw new Problem('pod_not_started', sentence.trim(), {
      fix: waiting?.fix ?? 'Raise start_timeout_secs under [sandbox.kubernetes].',
    });
  }

  void cluster.watchPods(selectorOf(plan), see, signal);
  return Promise.race([started, keepLooking()]).finally(() => done.abort());
}
