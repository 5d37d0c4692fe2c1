import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf, Problem, type Reason, reasonOf } from '../../../platform/problem.ts';
import { oneLine } from '../../../platform/text.ts';
import type { SandboxConfig } from '../../../home/config/config.ts';
import type { Home } from '../../../home/home.ts';
import { appRoot } from '../../../platform/app-files.ts';
import { join } from 'node:path';
import { diskCeilingBytes, ownCap, threadCeiling } from '../../limits.ts';
import { readProc } from '../../process-table.ts';
import { findOnPath } from '../../programs.ts';
import { homeId, leftoverMark, newMark, PROXY_VARIABLES } from '../../job-environment.ts';

const CALL_TIMEOUT_MS = 60_000;
/** Room for the supervisors and the git worker, beside the job's own memory. */
const OWN_MEMORY_MB = 256;
/** Root Podman lowers its own limit to the kernel's `pid_max`. A remote one's may be this small. */
const MOST_PIDS = Math.min(Number(readProc('sys/kernel/pid_max') || Infinity), 32_768);
const ENGINE_VARIABLES =
  /^(PATH|HOME|USER|TMPDIR|SSH_AUTH_SOCK|DBUS_SESSION_BUS_ADDRESS|(XDG|DOCKER|CONTAINERS?)_.*|SystemRoot|USERPROFILE|(LOCAL)?APPDATA|ProgramData|ProgramFiles)$/i;
/** Unlikely to be anyone's on the engine's computer, and within a rootless engine's range. */
export const JOB_UID = 61_001;
export const GIT_WORKER_UID = 61_002;

export interface ContainerEngine {
  program: string;
  env: NodeJS.ProcessEnv;
  /** The client is Podman's. */
  podman: boolean;
  rootless: boolean;
  /** It runs on another computer, so it cannot mount a folder of this one. */
  remote: boolean;
  /** It has the cgroups for memory and processes. */
  enforcesLimits: boolean;
}

interface EngineInfo {
  host?: { security?: { rootless?: boolean }; cgroupControllers?: string[] | null };
  ServerErrors?: string[];
  SecurityOptions?: string[] | null;
  MemoryLimit?: boolean;
  PidsLimit?: boolean;
}

export async function callEngine(
  { program, env }: Pick<ContainerEngine, 'program' | 'env'>,
  args: string[],
  timeoutMs = CALL_TIMEOUT_MS,
): Promise<string> {
  const options = { env, timeout: timeoutMs, killSignal: 'SIGKILL', windowsHide: true } as const;
  try {
    return (await promisify(execFile)(program, args, options)).stdout;
  } catch (error) {
    const { stderr, killed } = error as { stderr?: string; killed?: boolean };
    const said = killed ? 'it did not answer in time' : oneLine(stderr || messageOf(error));
    throw new Problem('engine_failed', `${program} ${args[0]} failed: ${said}`, { cause: error });
  }
}

export function describeEngine(
  program: string,
  env: NodeJS.ProcessEnv,
  info: EngineInfo,
): ContainerEngine {
  const { host, SecurityOptions, ServerErrors } = info;
  if (ServerErrors) throw new Error(oneLine(ServerErrors.join(' ')));
  const controllers = host?.cgroupControllers ?? [];
  return {
    program,
    env,
    podman: host !== undefined,
    rootless: host?.security?.rootless ?? SecurityOptions?.includes('name=rootless') ?? false,
    remote: /^(ssh|tcp):/.test((host ? env.CONTAINER_HOST : env.DOCKER_HOST) ?? ''),
    enforcesLimits: host
      ? controllers.includes('memory') && controllers.includes('pids')
      : Boolean(info.MemoryLimit && info.PidsLimit),
  };
}

/** The configured engine, or else the first of Podman and Docker that answers. */
export async function findEngine(
  config: SandboxConfig,
  from: NodeJS.ProcessEnv,
): Promise<ContainerEngine> {
  const env = Object.fromEntries(
    Object.entries(from).filter(([name]) => ENGINE_VARIABLES.test(name)),
  );
  // Podman has its own name for this, and without it would quietly run the job here.
  if (env.DOCKER_HOST) env.CONTAINER_HOST ??= env.DOCKER_HOST;
  const usual = env.DOCKER_HOST ? ['docker', 'podman'] : ['podman', 'docker'];
  const names = config.engine ? [config.engine] : usual;
  const programs = names.flatMap((name) => findOnPath(name, from.PATH ?? '') ?? []);
  if (programs.length === 0) {
    throw new Problem(
      'no_engine',
      `Containers need ${names.join(' or ')}, which is not installed.`,
      {
        fix: 'Install Podman (sudo apt-get install podman) or Docker Desktop.',
      },
    );
  }
  const failures: string[] = [];
  for (const program of programs) {
    try {
      const info = await callEngine({ program, env }, ['info', '--format', '{{json .}}']);
      return describeEngine(program, env, JSON.parse(info) as EngineInfo);
    } catch (error) {
      failures.push(messageOf(error));
    }
  }
  throw new Problem('engine_down', `No container engine answers. ${failures.join(' ')}`, {
    fix: env.DOCKER_HOST ? 'Check DOCKER_HOST, and that its engine runs.' : 'Start the engine.',
  });
}

const homeLabel = (home: Home) => `boxseat.home=${homeId(home)}`;

/** The `run` options that every container gets. The caller adds the user and the network. */
export function confinementArgs(
  engine: ContainerEngine,
  config: SandboxConfig,
  home: Home,
): string[] {
  const { limits, runtime } = config;
  // Files in a tmpfs count as memory.
  const memory = `${limits.memory_mb + limits.disk_mb + OWN_MEMORY_MB}m`;
  const ulimits = {
    core: 0,
    fsize: ownCap('file size', diskCeilingBytes(limits)),
    nofile: ownCap('open files', 65_536),
    // The kernel counts this by uid, across containers, so it leaves room for other jobs.
    nproc: ownCap('processes', Math.min(threadCeiling(limits) * 8, MOST_PIDS)),
  };
  return [
    ['--label', homeLabel(home), '--label', `boxseat.mark=${newMark(home)}`],
    ['--cap-drop=ALL', '--security-opt=no-new-privileges', '--read-only'],
    // The streams carry tokens and private work, which the engine must not keep.
    ['--log-driver=none'],
    engine.enforcesLimits ? [`--memory=${memory}`, `--pids-limit=${threadCeiling(limits)}`] : [],
    Object.entries(ulimits).map(([name, most]) => `--ulimit=${name}=${most}:${most}`),
    // Docker would hand over the operator's own proxy settings, with any password in them.
    engine.podman ? [] : PROXY_VARIABLES.map((name) => `--env=${name}=`),
    runtime ? [`--runtime=${runtime}`] : [],
  ].flat();
}

export interface FolderUser {
  uid: number;
  gid: number;
  /** Further `run` options that this user needs. */
  args: string[];
}

/** Who works in a mounted folder: never root, and someone whose files the app can read and remove. */
export function hostFolderUser(engine: ContainerEngine): FolderUser {
  if (engine.remote || (engine.rootless && !engine.podman)) {
    const kind = engine.remote ? 'An engine on another computer' : 'Rootless Docker';
    throw new Problem('cannot_mount', `${kind} cannot share a work folder with this app.`, {
      fix: 'Set container_delivery = true under [sandbox], or use Podman on this computer.',
    });
  }
  const uid = process.getuid?.() || JOB_UID;
  const gid = process.getgid?.() || JOB_UID;
  return { uid, gid, args: engine.rootless ? ['--userns=keep-id'] : [] };
}

/** Only root's files need it: anyone else works in the folder as themselves. */
export async function handOver(folder: string, { uid, gid }: FolderUser): Promise<void> {
  if (process.getuid?.() !== 0) return;
  await promisify(execFile)('chown', ['-R', '-h', '-P', `${uid}:${gid}`, folder]);
}

export async function removeContainer(engine: ContainerEngine, name: string): Promise<void> {
  const now = engine.podman ? ['--time=0'] : [];
  await callEngine(engine, ['rm', '--force', '--volumes', ...now, name]).catch((error: unknown) => {
    if (!/no such container|no container with|already in progress/i.test(messageOf(error)))
      throw error;
  });
}

export async function reapContainers(engine: ContainerEngine, home: Home): Promise<void> {
  const filter = `--filter=label=${homeLabel(home)}`;
  const listing = await callEngine(engine, ['ps', '--all', filter, '--format={{.ID}} {{.Labels}}']);
  const leftover = new RegExp(leftoverMark(home));
  for (const line of listing.split('\n').filter((line) => leftover.test(line))) {
    await removeContainer(engine, line.slice(0, line.indexOf(' ')));
  }
}

export function imageFix(engine: ContainerEngine, image: string): string {
  const recipe = join(appRoot, 'resources', 'image');
  return `Build it with: ${engine.program} build -t ${image} "${recipe}" (or pull it, if it is published).`;
}

/** For the doctor: an engine answers and, in `docker` mode, has the image. */
export async function checkEngine(
  config: SandboxConfig,
  env: NodeJS.ProcessEnv,
): Promise<{ ok: boolean; reason: Reason }> {
  try {
    const engine = await findEngine(config, env);
    if (config.mode === 'docker') {
      await callEngine(engine, ['image', 'inspect', '--format={{.Id}}', config.image]).catch(() => {
        const fix = imageFix(engine, config.image);
        throw new Problem('no_image', `The image ${config.image} is missing.`, { fix });
      });
    }
    const sentence = `${engine.program} answers${engine.rootless ? ', rootless' : ''}.`;
    return { ok: true, reason: { code: 'engine_ready', sentence } };
  } catch (error) {
    return { ok: false, reason: reasonOf(error) };
  }
}
