import { Problem, type Reason, reasonOf } from '../../../platform/problem.ts';
import { homeId, leftoverMark } from '../../job-environment.ts';
import type { Box, BoxSpec, SandboxContext, SelfTest } from '../../sandbox.ts';
import type { Backend } from '../backend.ts';
import { CacheClaims } from './cache-claims.ts';
import { Cluster } from './cluster.ts';
import { type TrialResult, tryNetwork } from './network-trial.ts';
import { openPodBox } from './pod-box.ts';
import { LABELS } from './pod-spec.ts';
import { type OrderedPod, Pods } from './pods.ts';
import { requireUsable, whyPoliciesOpen } from './requirements.ts';
import { PodReservations } from './reservations.ts';

const NAMED_ONLY = 'Only buyers on your list are served.';
const UNTRIED: Reason = {
  code: 'policy_untried',
  sentence: "The cluster's network policy has not been tried.",
};
const IGNORED: Reason = {
  code: 'policy_ignored',
  sentence: 'The cluster ignores its NetworkPolicy: a test job reached a server in another Pod.',
  fix: 'Use a network plugin that enforces policies, such as Calico or Cilium, and test again.',
};
const CONFINED: Reason = {
  code: 'confined',
  sentence:
    "A test job in a Pod could write its work folder, and could reach neither the seat's key and files nor a server in another Pod.",
};

/** Jobs, and the checks that a buyer declares, as Pods of a Kubernetes cluster. */
export function clusterBackend(context: SandboxContext): Backend {
  const cluster = new Cluster(context);
  const caches = new CacheClaims(cluster, context);
  const pods = new Pods(cluster, caches, context);
  const reservations = new PodReservations(pods, context);
  let trial: TrialResult | undefined;
  let policyFault: Reason | undefined;

  const boxOn = (ordered: OrderedPod, spec: BoxSpec) =>
    openPodBox(spec, { ordered, cacheBytes: caches.bytesEach }, context);

  async function requireReady(): Promise<string> {
    const description = await requireUsable(cluster);
    policyFault = await whyPoliciesOpen(cluster);
    return description;
  }

  function whyNoStrangers(): Reason | undefined {
    const fault = policyFault ?? (trial ? trial.reached && IGNORED : UNTRIED);
    return fault ? { ...fault, sentence: `${fault.sentence} ${NAMED_ONLY}` } : undefined;
  }

  async function tryFrom(job: Box, ordered: OrderedPod): Promise<SelfTest> {
    const server = await boxOn(ordered, { id: 'test-server' });
    trial = await tryNetwork(job, server, ordered.pod.address ?? '').finally(() => server.close());
    const fault = whyNoStrangers();
    return { confined: true, networkCut: !fault, reason: fault ?? CONFINED };
  }

  return {
    caches,
    reservations,
    whyNoStrangers,

    async open(spec) {
      if (spec.hostDir)
        throw new Problem('cannot_mount', 'A Pod cannot mount a folder of this computer.');
      const reserved = spec.reservation && (await reservations.take(spec.reservation));
      return boxOn(reserved || (await pods.order(spec)), spec);
    },

    async check() {
      const description = await requireReady();
      if (pods.fault) {
        // Only a Pod can show that the fault has been mended.
        const ordered = await pods.order({});
        await ordered.pod.whenStarted().finally(() => ordered.end('unused'));
      }
      return description;
    },

    async selfTest(usual) {
      try {
        await requireReady();
      } catch (error) {
        return { confined: false, reason: reasonOf(error) };
      }
      const server = await pods.order({ role: 'test-server' });
      return usual((job) => tryFrom(job, server)).finally(() => server.end('unused'));
    },

    async unenforced(selfTest) {
      if (!trial) await selfTest();
      return [...(trial?.unlimited ?? []), ...(whyNoStrangers() ? ['network' as const] : [])];
    },

    async reap() {
      const labelSelector = `${LABELS.home}=${homeId(context.home)}`;
      const { items } = await cluster.call(({ batch, namespace }) =>
        batch.listNamespacedJob({ namespace, labelSelector }),
      );
      const leftover = new RegExp(`^${leftoverMark(context.home)}`);
      const names = items.map(({ metadata }) => metadata?.name ?? '');
      await Promise.all(
        names.filter((name) => leftover.test(name)).map((name) => cluster.deleteJob(name)),
      );
    },
  };
}
