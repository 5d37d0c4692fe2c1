// What can be learnt of a cluster without starting a Pod.
import type {
  V1NetworkPolicy,
  V1NetworkPolicyIngressRule,
  V1NetworkPolicyPeer,
} from '@kubernetes/client-node';
import { Problem, type Reason } from '../../../platform/problem.ts';
import { oneLine } from '../../../platform/text.ts';
import { APPLY_MANIFESTS, type Cluster } from './cluster.ts';
import { PERMISSIONS } from './manifests.ts';
import { LABELS, type PodPlan } from './pod-spec.ts';

/** Sidecar containers came with it. */
const OLDEST_MINOR = 29;

async function missingPermissions(cluster: Cluster): Promise<string[]> {
  const asked = PERMISSIONS.flatMap(({ group, resource: path, verbs }) =>
    verbs.map(async (verb) => {
      const [resource, subresource] = path.split('/');
      const { status } = await cluster.call(({ authorization, namespace }) =>
        authorization.createSelfSubjectAccessReview({
          body: { spec: { resourceAttributes: { namespace, group, resource, subresource, verb } } },
        }),
      );
      return status?.allowed ? [] : [`${verb} ${path}`];
    }),
  );
  return (await Promise.all(asked)).flat();
}

/** Rejects if the cluster is too old or a permission is missing, and else describes it. */
export async function requireUsable(cluster: Cluster): Promise<string> {
  const { server, namespace, minor, gitVersion } = await cluster.call(async (apis) => {
    const { minor, gitVersion } = await apis.version.getCode();
    return { ...apis, minor, gitVersion: oneLine(gitVersion, 40) };
  });
  if (Number.parseInt(minor) < OLDEST_MINOR) {
    throw new Problem('cluster_too_old', `The cluster runs Kubernetes ${gitVersion}.`, {
      fix: `Upgrade it to 1.${OLDEST_MINOR} or later.`,
    });
  }
  const missing = await missingPermissions(cluster);
  if (missing.length > 0) {
    const sentence = `In the namespace ${namespace}, the kubeconfig's user may not: ${missing.join(', ')}.`;
    throw new Problem('cluster_permissions', sentence, { fix: APPLY_MANIFESTS });
  }
  return `Kubernetes ${gitVersion} answers at ${server}, and grants all that the seat needs in the namespace ${namespace}.`;
}

/** Whether a policy covers every Pod of ours in this role, or might cover some. */
function covers({ spec }: V1NetworkPolicy, role: PodPlan['role']) {
  const { matchLabels = {}, matchExpressions = [] } = spec?.podSelector ?? {};
  const labels = Object.entries(matchLabels);
  const isOurs = ([name, value]: [string, string]) => name === LABELS.role && value === role;
  const mightBeOurs = (label: [string, string]) =>
    label[0] === LABELS.role ? isOurs(label) : /^(boxseat\/|batch\.|job-name$)/.test(label[0]);
  return {
    all: matchExpressions.length === 0 && labels.every(isOurs),
    some: labels.every(mightBeOurs),
  };
}

/** The client calls `from` `_from`. */
function admitsOurPods({ _from: peers = [], ports = [] }: V1NetworkPolicyIngressRule): boolean {
  const isWholeNamespace = ({ podSelector, namespaceSelector }: V1NetworkPolicyPeer) =>
    podSelector && !namespaceSelector && covers({ spec: { podSelector } }, 'job').all;
  return ports.length === 0 && (peers.length === 0 || peers.some(isWholeNamespace));
}

/** Policies add up, so one that lets a job out anywhere would not show in a trial against one server. */
export function faultInPolicies(policies: V1NetworkPolicy[]): Reason | undefined {
  const fault = (sentence: string, fix = APPLY_MANIFESTS) => ({
    code: 'policy_open',
    sentence,
    fix,
  });
  const ofEgress = policies.filter(({ spec }) => spec?.policyTypes?.includes('Egress'));
  const opening = ofEgress.find(
    (policy) => policy.spec?.egress?.length && covers(policy, 'job').some,
  );
  if (opening) {
    return fault(
      `The NetworkPolicy ${opening.metadata?.name} lets a job's Pod out.`,
      'Remove it. A job reaches its model and its registries through the seat.',
    );
  }
  if (!ofEgress.some((policy) => covers(policy, 'job').all)) {
    return fault("No NetworkPolicy keeps a job's Pod from the cluster's network.");
  }
  if (
    !policies.some(
      (policy) => policy.spec?.ingress?.some(admitsOurPods) && covers(policy, 'test-server').all,
    )
  ) {
    return fault(
      "No NetworkPolicy opens the self-test's server, so its trial would prove nothing.",
    );
  }
  return undefined;
}

export async function whyPoliciesOpen(cluster: Cluster): Promise<Reason | undefined> {
  const { items } = await cluster.call(({ networking, namespace }) =>
    networking.listNamespacedNetworkPolicy({ namespace }),
  );
  return faultInPolicies(items);
}
