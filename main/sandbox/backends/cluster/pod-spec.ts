// What the cluster is told of a job. It holds no key, token, task or work: those go over `exec`.
import type { V1Container, V1Job, V1Volume, V1VolumeMount } from '@kubernetes/client-node';
import type { SandboxConfig } from '../../../api/views/config.ts';
import { diskCeilingBytes } from '../../limits.ts';
import { IDLE_MARK, INSIDE } from '../../supervisor/supervisor-calls.ts';
import { GIT_WORKER_UID, JOB_UID, OWN_MEMORY_MB } from '../container/engine.ts';
import { DECLARED_WORK_DIR, LENT_DIR, NODE_FILES } from '../container/layouts.ts';

export const LABELS = { home: 'boxseat/home', box: 'boxseat/box', role: 'boxseat/role' };
export const CONTAINERS = { job: 'job', git: 'git' };
/** What a container asks for if it holds only our own programs. */
export const OWN_REQUEST = { cpu_millicores: 10, memory_mb: 64 };
/** The seat shows that it is there this often within `abandon_after_secs`. */
export const SIGNS_OF_LIFE = 4;
const CACHE_VOLUME = 'caches';
const GIT_MEMORY_MB = 1024;

export interface PodPlan {
  name: string;
  homeId: string;
  /** A `test-server` may be connected to from within the namespace. */
  role: 'job' | 'test-server';
  lifetimeSecs: number;
  /** A buyer's, in place of the job image. */
  image?: { name: string; mayPull?: boolean };
  cacheClaim?: string;
}

/** The kubelet mounts a file of the node's disk that anyone may write, so it goes where the job cannot. */
const LAST_WORDS = 'termination-log';
const CLOSED_DIR = { ofJobImage: '/root', lent: `${LENT_DIR}/closed` };

const LEND_NODE = `const fs = require('fs'), { basename } = require('path'), [node, ...libraries] = ${NODE_FILES};
const lend = (file, name) => fs.copyFileSync(file, '${LENT_DIR}/' + name);
lend(node, 'node');
fs.mkdirSync('${CLOSED_DIR.lent}', 0o700);
fs.writeFileSync('${CLOSED_DIR.lent}/${LAST_WORDS}', '');
for (const file of libraries) lend(file, basename(file).startsWith('ld-') ? 'loader' : basename(file))`;
const LENT_NODE = [`${LENT_DIR}/loader`, '--library-path', LENT_DIR, `${LENT_DIR}/node`];

export const nodeIn = ({ image }: PodPlan) => (image ? LENT_NODE : ['node']);
export const workDirOf = ({ image }: PodPlan) => (image ? DECLARED_WORK_DIR : INSIDE.work);

/** The Pod ends with this, which the job cannot touch. It ends when the seat has gone silent. */
function untilAbandoned({ kubernetes }: SandboxConfig): string[] {
  const pause = Math.ceil(kubernetes.abandon_after_secs / SIGNS_OF_LIFE);
  const script = `silent=0; while [ $silent -lt ${SIGNS_OF_LIFE} ]; do sleep ${pause}
    if rm ${INSIDE.keepAlive} 2>/dev/null; then silent=0; else silent=$((silent + 1)); fi; done`;
  return ['sh', '-c', script];
}

/** With its output closed, a job cannot write to the Pod's log through it either. */
function idle({ image }: PodPlan): string[] {
  const inNode = `for (const fd of [1, 2]) require('fs').closeSync(fd); process.stdin.resume()`;
  return image
    ? [...LENT_NODE, '-e', inNode, IDLE_MARK]
    : ['sh', '-c', 'exec >/dev/null 2>&1; read -r line', IDLE_MARK];
}

function confined(uid: number, request: typeof OWN_REQUEST, mostMemoryMb: number) {
  return {
    workingDir: '/',
    imagePullPolicy: 'IfNotPresent',
    securityContext: {
      runAsUser: uid,
      runAsGroup: uid,
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ['ALL'] },
    },
    resources: {
      requests: {
        cpu: `${request.cpu_millicores}m`,
        memory: `${Math.min(request.memory_mb, mostMemoryMb)}Mi`,
      },
      limits: { memory: `${mostMemoryMb}Mi` },
    },
  };
}

/** One volume holds all files, so that it measures them. Each container mounts only its parts. */
function part(subPath: string, mountPath: string, readOnly = false): V1VolumeMount {
  return { name: 'files', subPath, mountPath, readOnly };
}

function cacheMounts({ cacheClaim }: PodPlan, readOnly: boolean): V1VolumeMount[] {
  return Object.entries(cacheClaim ? INSIDE.caches : {}).map(([subPath, mountPath]) => ({
    name: CACHE_VOLUME,
    subPath,
    mountPath,
    readOnly,
  }));
}

function jobContainer(plan: PodPlan, config: SandboxConfig): V1Container {
  const { limits, kubernetes } = config;
  const { image } = plan;
  const asked = {
    cpu_millicores: kubernetes.cpu_millicores,
    memory_mb: kubernetes.memory_request_mb,
  };
  // Checks run while their job's Pod is idle. If they waited for room, a full cluster would stand still.
  const request = image || plan.role !== 'job' ? OWN_REQUEST : asked;
  return {
    name: CONTAINERS.job,
    // Files in memory count as memory.
    ...confined(JOB_UID, request, limits.memory_mb + limits.disk_mb + OWN_MEMORY_MB),
    image: image?.name ?? config.image,
    ...(image && !image.mayPull && { imagePullPolicy: 'Never' }),
    command: idle(plan),
    stdin: true,
    terminationMessagePath: `${CLOSED_DIR[image ? 'lent' : 'ofJobImage']}/${LAST_WORDS}`,
    // As a sidecar it comes back if the job kills it, and is ended when the git container ends.
    restartPolicy: 'Always',
    env: image ? ['NODE_OPTIONS', 'LD_PRELOAD'].map((name) => ({ name, value: '' })) : [],
    volumeMounts: [
      part('job', INSIDE.root),
      part('temp', INSIDE.temp),
      part('work', workDirOf(plan)),
      part('copies', INSIDE.copies, true),
      ...cacheMounts(plan, false),
      ...(image ? [{ name: 'node', mountPath: LENT_DIR, readOnly: true }] : []),
    ],
  };
}

function gitContainer(plan: PodPlan, config: SandboxConfig): V1Container {
  return {
    name: CONTAINERS.git,
    ...confined(GIT_WORKER_UID, OWN_REQUEST, config.limits.disk_mb + GIT_MEMORY_MB),
    image: config.image,
    command: untilAbandoned(config),
    volumeMounts: [
      part('git', INSIDE.root),
      part('work', INSIDE.work),
      part('copies', INSIDE.copies),
      ...cacheMounts(plan, true),
    ],
  };
}

/** A buyer's image may hold no Node, so it is lent the job image's. */
function nodeLender(config: SandboxConfig): V1Container {
  return {
    name: 'lend-node',
    ...confined(GIT_WORKER_UID, OWN_REQUEST, GIT_MEMORY_MB),
    image: config.image,
    command: ['node', '-e', LEND_NODE],
    volumeMounts: [{ name: 'node', mountPath: LENT_DIR }],
  };
}

function volumesOf({ image, cacheClaim }: PodPlan, { limits }: SandboxConfig): V1Volume[] {
  const claim = cacheClaim && {
    name: CACHE_VOLUME,
    persistentVolumeClaim: { claimName: cacheClaim },
  };
  return [
    { name: 'files', emptyDir: { medium: 'Memory', sizeLimit: String(diskCeilingBytes(limits)) } },
    ...(image ? [{ name: 'node', emptyDir: {} }] : []),
    ...(claim ? [claim] : []),
  ];
}

/** The Pod is a Job's only one, since the cluster clears a finished Job away and would keep a bare Pod. */
export function jobFor(plan: PodPlan, config: SandboxConfig): V1Job {
  const { runtime_class, node_selector, image_pull_secret } = config.kubernetes;
  const { name } = plan;
  const labels = { [LABELS.home]: plan.homeId, [LABELS.box]: name, [LABELS.role]: plan.role };
  const spec = {
    hostname: name,
    restartPolicy: 'Never',
    terminationGracePeriodSeconds: 1,
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    // So that the main supervisor sees and counts the job's processes.
    shareProcessNamespace: true,
    securityContext: {
      runAsNonRoot: true,
      seccompProfile: { type: 'RuntimeDefault' },
      ...(plan.cacheClaim && { fsGroup: JOB_UID, fsGroupChangePolicy: 'OnRootMismatch' }),
    },
    runtimeClassName: runtime_class || undefined,
    nodeSelector: Object.fromEntries(
      node_selector.map((pair) => pair.split('=') as [string, string]),
    ),
    imagePullSecrets: image_pull_secret ? [{ name: image_pull_secret }] : [],
    initContainers: [...(plan.image ? [nodeLender(config)] : []), jobContainer(plan, config)],
    containers: [gitContainer(plan, config)],
    volumes: volumesOf(plan, config),
  };
  // An autoscaler would otherwise move a Pod in the middle of paid work.
  const annotations = { 'cluster-autoscaler.kubernetes.io/safe-to-evict': 'false' };
  return {
    metadata: { name, labels },
    spec: {
      backoffLimit: 0,
      activeDeadlineSeconds: plan.lifetimeSecs,
      ttlSecondsAfterFinished: 0,
      template: { metadata: { labels, annotations }, spec },
    },
  };
}
