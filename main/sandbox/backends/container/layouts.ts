// The two kinds of container: one of the job image, and one of an image that a buyer declared.
import { realpath } from 'node:fs/promises';
import { basename } from 'node:path';
import { nodeRuntime } from '../../../platform/app-files.ts';
import { Problem } from '../../../platform/problem.ts';
import { runProgram } from '../../../platform/process.ts';
import type { CacheLease } from '../../caches/caches.ts';
import { newMark } from '../../job-environment.ts';
import { BYTES_PER_FILE, diskCeilingBytes } from '../../limits.ts';
import type { SandboxContext } from '../../sandbox.ts';
import { INSIDE } from '../../supervisor/supervisor-calls.ts';
import {
  callEngine,
  type ContainerEngine,
  type FolderUser,
  imageFix,
  JOB_UID,
  runOnVolume,
} from './engine.ts';

/** A shell as process 1 collects orphans, which Node does not. */
const AS_INIT = 'node "$@"; exit $?';
/** Where other sellers put the tree, so declared commands may name it. */
export const DECLARED_WORK_DIR = '/work';
export const LENT_DIR = '/.boxseat';
/** Node's own program, then its libraries and their loader. */
export const NODE_FILES = `[process.execPath, ...process.report.getReport().sharedObjects.filter((path) => path[0] === '/')]`;
const COPY_NODE = `const fs = require('fs'), files = ${NODE_FILES};
for (const file of files) fs.copyFileSync(file, '/volume/' + require('path').basename(file));
fs.chmodSync('/volume', 0o755);
console.log(JSON.stringify(files))`;

export interface Layout {
  image: string;
  jobUser: FolderUser;
  workDir: string;
  /** Mounts that hold only this job's files, and so measure its use of disk. */
  ownDisks: string[];
  /** Further options of `run`. */
  args: string[];
  /** Starts Node as the first process, and as a later one. */
  firstNode: string[];
  node: string[];
  /** They are removed with the container. */
  volumes: string[];
}

export const OWN_USER: FolderUser = { uid: JOB_UID, gid: JOB_UID, args: [] };

function workMount(hostDir: string | undefined): string[] {
  if (hostDir === undefined) return [];
  if (!hostDir.slice(2).includes(':')) return [`--volume=${hostDir}:${INSIDE.work}:z`];
  throw new Problem('cannot_mount', 'A container cannot mount a folder with a colon in its path.', {
    fix: 'Choose another home with --home.',
  });
}

export function jobLayout(
  image: string,
  jobUser: FolderUser,
  hostDir: string | undefined,
  caches: CacheLease | undefined,
): Layout {
  const cacheMounts = (['shared', 'exclusive'] as const).flatMap((kind) =>
    caches ? [`--volume=${caches[kind]}:${INSIDE.caches[kind]}`] : [],
  );
  return {
    image,
    jobUser,
    workDir: INSIDE.work,
    ownDisks: [INSIDE.root, INSIDE.temp],
    args: [...workMount(hostDir), ...cacheMounts],
    firstNode: ['sh', '-c', AS_INIT, 'sh'],
    node: ['node'],
    volumes: [],
  };
}

/** A buyer's image may hold no Node, so it is lent the job image's, or else this computer's. */
export async function findNodeToLend(
  engine: ContainerEngine,
  image: string,
): Promise<'job image' | 'this computer'> {
  const inspect = ['image', 'inspect', '--format={{.Id}}', image];
  if (await callEngine(engine, inspect).catch(() => '')) return 'job image';
  if (process.platform === 'linux' && !engine.remote) return 'this computer';
  throw new Problem('backend_unavailable', `Check containers need the image ${image} here.`, {
    fix: imageFix(engine, image),
  });
}

async function lendNode(engine: ContainerEngine, context: SandboxContext, volume: string) {
  const lent = (path: string) => `${LENT_DIR}/${basename(path)}`;
  const fromImage = (await findNodeToLend(engine, context.config().sandbox.image)) === 'job image';
  const listing = fromImage
    ? await runOnVolume(engine, context, volume, COPY_NODE)
    : (await runProgram(nodeRuntime(), ['-p', `JSON.stringify(${NODE_FILES})`])).stdout;
  const files = JSON.parse(listing) as [node: string, ...libraries: string[]];
  const loader = files.find((path) => basename(path).startsWith('ld-'));
  const mount = async (path: string) => `--volume=${await realpath(path)}:${lent(path)}:ro`;
  return {
    node: [...(loader ? [lent(loader), '--library-path', LENT_DIR] : []), lent(files[0])],
    mounts: fromImage ? [`--volume=${volume}:${LENT_DIR}:ro`] : await Promise.all(files.map(mount)),
    volumes: fromImage ? [volume] : [],
  };
}

/** Nothing of a stranger's is mounted from this computer, so this works on a remote engine too. */
export async function declaredLayout(
  image: string,
  engine: ContainerEngine,
  context: SandboxContext,
): Promise<Layout> {
  const { home, config } = context;
  const { node, mounts, volumes } = await lendNode(engine, context, newMark(home));
  // A volume, since a plain tmpfs would take the mode of the image's own /work. Podman takes `size`
  // for a disk quota, which few file systems have, so it is given in blocks of 4 KB.
  const work = newMark(home);
  const blocks = diskCeilingBytes(config().sandbox.limits) / BYTES_PER_FILE;
  const inMemory = [
    'type=tmpfs',
    'device=tmpfs',
    `o=nr_blocks=${blocks},nr_inodes=${blocks},uid=${JOB_UID},gid=${JOB_UID},mode=755`,
  ];
  await callEngine(engine, ['volume', 'create', ...inMemory.map((it) => `--opt=${it}`), work]);
  return {
    image,
    jobUser: OWN_USER,
    workDir: DECLARED_WORK_DIR,
    ownDisks: [INSIDE.root, INSIDE.temp, DECLARED_WORK_DIR],
    args: [
      [...mounts, `--volume=${work}:${DECLARED_WORK_DIR}:nocopy`],
      ['--no-healthcheck', '--init=false', '--env=NODE_OPTIONS=', '--env=LD_PRELOAD='],
      engine.podman ? ['--image-volume=ignore', '--http-proxy=false'] : [],
    ].flat(),
    firstNode: node,
    node,
    volumes: [work, ...volumes],
  };
}
