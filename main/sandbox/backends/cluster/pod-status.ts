// What the cluster says of a Pod, in our words.
import type { CoreV1Event, V1Pod } from '@kubernetes/client-node';
import type { Reason } from '../../../platform/problem.ts';
import { oneLine } from '../../../platform/text.ts';
import { APPLY_MANIFESTS } from './cluster.ts';

const IMAGE_FAULT = /^(ErrImage(Never)?Pull|ImagePullBackOff|InvalidImageName)$/;
const START_FAULT = /^(CreateContainer(Config)?Error|RunContainerError|CrashLoopBackOff)$/;
const IMAGE_NEEDS = 'The image needs sh, rm, sleep, git and Node 22 or later.';

const sentenceOf = (words = '') => oneLine(words, 400).replace(/\.*$/, '.');
const conditionOf = (pod: V1Pod, type: string) =>
  pod.status?.conditions?.find((condition) => condition.type === type);
const containersOf = ({ status }: V1Pod) => [
  ...(status?.initContainerStatuses ?? []),
  ...(status?.containerStatuses ?? []),
];

export function isRunning(pod: V1Pod, container: string): boolean {
  return containersOf(pod).some(({ name, state }) => name === container && state?.running);
}

/** For a Pod that did exist. */
export function whyLost(pod: V1Pod | undefined): Reason | undefined {
  const hasEnded = pod?.status?.containerStatuses?.some(({ state }) => state?.terminated);
  const isOver = hasEnded || ['Failed', 'Succeeded'].includes(pod?.status?.phase ?? '');
  if (pod && !isOver && !pod.metadata?.deletionTimestamp) return undefined;
  const cause = pod && (conditionOf(pod, 'DisruptionTarget')?.message ?? pod.status?.message);
  const sentence = cause
    ? `The cluster ended the job's Pod: ${sentenceOf(cause)}`
    : "The job's Pod was deleted, or has ended.";
  return { code: 'pod_lost', sentence };
}

/** Why waiting longer would not start it. */
export function whyNeverStarts(pod: V1Pod): Reason | undefined {
  for (const { image, state } of containersOf(pod)) {
    const { reason = '', message = reason } = state?.waiting ?? state?.terminated ?? {};
    if (IMAGE_FAULT.test(reason)) {
      return {
        code: 'no_image',
        sentence: `The cluster cannot pull the image ${oneLine(image)}: ${sentenceOf(message)}`,
        fix: 'Push it to a registry that the nodes can reach, and name it as sandbox.image. A private one needs image_pull_secret.',
      };
    }
    if (START_FAULT.test(reason) || reason === 'StartError') {
      const sentence = `The Pod's container could not start: ${sentenceOf(message)}`;
      return { code: 'launch_failed', sentence, fix: IMAGE_NEEDS };
    }
  }
  return whyLost(pod);
}

export function whyUnscheduled(pod: V1Pod): Reason | undefined {
  const { status, message } = conditionOf(pod, 'PodScheduled') ?? {};
  if (status !== 'False') return undefined;
  return {
    code: 'cluster_full',
    // The rest is about preemption, which the scheduler always mentions.
    sentence: `No node of the cluster can take its Pod now: ${sentenceOf(message?.split(/ (no new claims|preemption:)/)[0])}`,
    fix: 'Add nodes, or change node_selector, cpu_millicores or memory_request_mb under [sandbox.kubernetes].',
  };
}

/** A warning about a Job that has no Pod, or about a Pod that has not started. */
export function reasonIn({ reason, message = '' }: CoreV1Event): Reason {
  const said = sentenceOf(message.replace(/^Error creating: (pods "[^"]*" is forbidden: )?/, ''));
  if (message.includes('exceeded quota')) {
    return {
      code: 'cluster_full',
      sentence: `The namespace's quota has no room for its Pod now: ${said}`,
      fix: 'Raise the quota, or lower seller.slots.',
    };
  }
  // A new namespace gets its service account and its quota's figures a moment later.
  if (reason !== 'FailedCreate' || /service ?account|status unknown for quota/i.test(message)) {
    return { code: 'pod_starting', sentence: `Its Pod has not started: ${said}` };
  }
  return {
    code: 'pod_refused',
    sentence: `The cluster refuses the Pod: ${said}`,
    fix: APPLY_MANIFESTS,
  };
}
