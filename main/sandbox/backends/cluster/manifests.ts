// What a cluster needs for a seat, to be applied by its administrator.
import type { Config } from '../../../api/views/config.ts';
import { LABELS, OWN_REQUEST } from './pod-spec.ts';

/** The role, and what the doctor asks the cluster about. */
export const PERMISSIONS = [
  { group: 'batch', resource: 'jobs', verbs: ['create', 'list', 'delete'] },
  { group: '', resource: 'pods', verbs: ['list', 'watch'] },
  // A WebSocket begins as a GET, and newer clusters ask for `create` as well.
  { group: '', resource: 'pods/exec', verbs: ['get', 'create'] },
  { group: '', resource: 'events', verbs: ['list'] },
  { group: '', resource: 'persistentvolumeclaims', verbs: ['create', 'list', 'delete'] },
  { group: 'networking.k8s.io', resource: 'networkpolicies', verbs: ['list'] },
];

/** For the self-test's two Pods, and an agent's probe. */
const SPARE_PODS = 3;

function quotaFor({ seller, sandbox }: Config) {
  const { cpu_millicores, memory_request_mb, cache_storage_class, cache_volume_mb } =
    sandbox.kubernetes;
  // A job's checks or gate run in a second Pod.
  const pods = seller.slots * 2 + SPARE_PODS;
  // A new cache is made before an old one is removed.
  const claims = cache_storage_class ? 2 * Math.floor(sandbox.cache_mb / cache_volume_mb) : 0;
  return {
    pods,
    'count/jobs.batch': pods * 2,
    'requests.cpu': `${pods * (cpu_millicores + OWN_REQUEST.cpu_millicores)}m`,
    'requests.memory': `${pods * (memory_request_mb + OWN_REQUEST.memory_mb)}Mi`,
    persistentvolumeclaims: claims,
    'requests.storage': `${claims * cache_volume_mb}Mi`,
  };
}

/** As YAML, sized for these settings. */
export function manifestsFor(config: Config): string {
  const namespace = JSON.stringify(config.sandbox.kubernetes.namespace);
  const head = (apiVersion: string, kind: string, name: string) =>
    `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n  namespace: ${namespace}`;
  const rules = PERMISSIONS.map(
    ({ group, resource, verbs }) =>
      `  - apiGroups: ["${group}"]\n    resources: [${resource}]\n    verbs: [${verbs.join(', ')}]`,
  );
  const quota = Object.entries(quotaFor(config)).map(([name, most]) => `    ${name}: "${most}"`);
  return `# Keep nothing else in this namespace: whoever may start a Pod here can read its Secrets.
apiVersion: v1
kind: Namespace
metadata:
  name: ${namespace}
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
# The seat signs in as this. No Pod runs as it.
${head('v1', 'ServiceAccount', 'seat')}
automountServiceAccountToken: false
---
${head('rbac.authorization.k8s.io/v1', 'Role', 'seat')}
rules:
${rules.join('\n')}
---
${head('rbac.authorization.k8s.io/v1', 'RoleBinding', 'seat')}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: seat }
subjects:
  - { kind: ServiceAccount, name: seat, namespace: ${namespace} }
---
# For seller.slots = ${config.seller.slots}.
${head('v1', 'ResourceQuota', 'jobs')}
spec:
  hard:
${quota.join('\n')}
---
# A job reaches its model and its registries through the seat, so a Pod needs no network.
${head('networking.k8s.io/v1', 'NetworkPolicy', 'deny-all')}
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
# The self-test's own server may be called, so only the rule against leaving can stop a test job.
${head('networking.k8s.io/v1', 'NetworkPolicy', 'test-server')}
spec:
  podSelector:
    matchLabels: { ${LABELS.role}: test-server }
  policyTypes: [Ingress]
  ingress:
    - from: [{ podSelector: {} }]
`;
}
