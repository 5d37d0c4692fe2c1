import { removeFolder } from '../../platform/folders.ts';
import { messageOf } from '../../platform/problem.ts';
import {
  callEngine,
  confinementArgs,
  type ContainerEngine,
  findEngine,
  JOB_UID,
  reapContainers,
  removeContainer,
} from '../backends/container/engine.ts';
import { BYTES_PER_FILE, MB } from '../limits.ts';
import { leftoverMark, newMark, PROXY_VARIABLES } from '../job-environment.ts';
import { containerPrefix } from './argv.ts';
import type { CheckContext } from './types.ts';
import { runEngine } from './engine-process.ts';
import {
  type Environment,
  exportToScratch,
  type Parts,
  provisionProblem,
  type Stage,
  succeeded,
  type Tree,
} from './environment.ts';
import { DeclaredImage } from './image.ts';
import { findSidecarNode, Sidecar, type NodeInContainer } from './sidecar.ts';
import { PROXY_PORT, WORK_DIR } from './sidecar-calls.ts';

const LISTING_TIMEOUT_MS = 60_000;
const PREPARE_ENV = [
  ...PROXY_VARIABLES.map((name) => `${name}=http://127.0.0.1:${PROXY_PORT}`),
  ...['NO_PROXY', 'no_proxy'].map((name) => `${name}=localhost,127.0.0.1,::1`),
  'NODE_USE_ENV_PROXY=1',
].map((setting) => `--env=${setting}`);

export interface Containers {
  engine: ContainerEngine;
  sidecarNode: NodeInContainer;
}

export async function findContainers(parts: Parts): Promise<Containers> {
  const engine = await findEngine(parts.config().sandbox, parts.env);
  // This also proves that the engine answers from inside the operator's launcher.
  const step = { argv: ['volume', 'ls', '--quiet'], timeoutMs: LISTING_TIMEOUT_MS };
  const [volumes, sidecarNode] = await Promise.all([
    runEngine(engine, step, parts),
    findSidecarNode(engine, parts),
  ]);
  if (!succeeded(volumes)) {
    throw provisionProblem('backend_unavailable', 'The engine is out of reach.', volumes, parts);
  }
  const leftovers = volumes.tail.match(new RegExp(`^${leftoverMark(parts.home)}\\w+$`, 'gm'));
  if (leftovers) {
    // Every check container has a volume, and holds it. What fails here goes at a later start.
    await reapContainers(engine, parts.home).catch(() => {});
    await callEngine(engine, ['volume', 'rm', ...leftovers]).catch(() => {});
  }
  return { engine, sidecarNode };
}

export function imageEnvironment(found: Containers, declared: string, parts: Parts): Environment {
  const image = new DeclaredImage(declared, found.engine, parts);
  return {
    provision: (_base, context) => image.provide(context),
    stage: (tree, context) => openStage({ ...found, image: image.name, parts }, tree, context),
    close: () => image.release(),
  };
}

/** Nothing of a stranger's is mounted from the host, so this works on a remote engine too. */
async function openStage(
  { engine, sidecarNode, image, parts }: Containers & { image: string; parts: Parts },
  tree: Tree,
  { signal }: CheckContext,
): Promise<Stage> {
  const { home, log } = parts;
  const { sandbox } = parts.config();
  const { disk_mb } = sandbox.limits;
  // The sidecar's container and the volume share this name.
  const name = newMark(home);
  const flags = [
    confinementArgs(engine, sandbox, home),
    [`--user=${JOB_UID}:${JOB_UID}`, '--pull=never', '--no-healthcheck', '--init=false'],
    [`--tmpfs=/tmp:rw,exec,nosuid,nodev,mode=1777,size=${disk_mb}m`, '--env=HOME=/tmp'],
    engine.podman ? ['--image-volume=ignore', '--http-proxy=false'] : [],
  ].flat();
  const containers = new Set([name]);
  let sidecar: Sidecar | undefined;

  async function close(): Promise<void> {
    await sidecar?.close();
    try {
      for (const container of [...containers].reverse()) await removeContainer(engine, container);
      await callEngine(engine, ['volume', 'rm', '--force', name]);
    } catch (error) {
      log.warn(`A check container is left for the next start: ${messageOf(error)}`);
    }
  }

  const run: Stage['run'] = async ({ argv, posture, ...limits }, onOutput) => {
    const container = newMark(home);
    const network = posture === 'checks' ? [] : [`--network=container:${name}`, ...PREPARE_ENV];
    const [, ...prefix] = containerPrefix({
      runtime: engine.program,
      mount: name,
      image,
      posture,
      flags: [...flags, `--name=${container}`, `--pid=container:${name}`, ...network],
    });
    containers.add(container);
    const step = () =>
      runEngine(engine, { ...limits, argv: [...prefix, ...argv] }, parts, onOutput);
    const result = await (sidecar && posture === 'provision' ? sidecar.withNetwork(step) : step());
    if (result.ending.cause === 'exit') containers.delete(container);
    // What `prepare` left running would still have the network while the checks run.
    const full = await sidecar?.sweep();
    const spoiled = full && result.ending.cause === 'exit' && !succeeded(result);
    return spoiled ? { ...result, ending: { cause: 'limit', limit: 'disk_mb' } } : result;
  };

  const hostDir = await exportToScratch(tree, home);
  try {
    // Podman takes `size` for a disk quota, which few file systems have. A block is a 4 KB page.
    const blocks = (disk_mb * MB) / BYTES_PER_FILE;
    const size = `nr_blocks=${blocks},nr_inodes=${blocks}`;
    const options = [
      'type=tmpfs',
      'device=tmpfs',
      `o=${size},uid=${JOB_UID},gid=${JOB_UID},mode=755`,
    ];
    await callEngine(engine, ['volume', 'create', ...options.map((it) => `--opt=${it}`), name]);
    const own = ['--rm', '--interactive', `--name=${name}`, '--network=none'];
    const volume = `--volume=${name}:${WORK_DIR}:nocopy`;
    sidecar = await Sidecar.start(
      engine,
      ['run', ...own, volume, ...flags, ...sidecarNode(image)],
      parts,
    );
    await sidecar.sweep();
    await sidecar.copyIn(hostDir, signal);
    return { net: 'denied', run, close };
  } catch (error) {
    await close();
    throw error;
  } finally {
    await removeFolder(hostDir);
  }
}
