import { delimiter, join } from 'node:path';
import { messageOf, Problem } from '../../../platform/problem.ts';
import { runProgram } from '../../../platform/process.ts';
import { oneLine } from '../../../platform/text.ts';
import type { SandboxConfig } from '../../../api/views/config.ts';
import type { Home } from '../../../home/home.ts';
import { appRoot } from '../../../platform/app-files.ts';
import { diskCeilingBytes, ownCap, threadCeiling } from '../../limits.ts';
import { readProc } from '../../process-table.ts';
import { homeId, leftoverMark, newMark, SYSTEM_PATH } from '../../job-environment.ts';
import { PROXY_VARIABLES } from '../../network/job-ports.ts';
import { findOnPath } from '../../programs.ts';
import type { SandboxContext } from '../../sandbox.ts';

const CALL_TIMEOUT_MS = 60_000;
const LONGEST_SCRIPT_MS = 600_000;
/** Room for the supervisors and the git worker, beside the job's own memory. */
export const OWN_MEMORY_MB = 256;
/** Root Podman lowers its own limit to the kernel's `pid_max`. A remote one's may be this small. */
const MOST_PIDS = Math.min(Number(readProc('sys/kernel/pid_max') || Infinity), 32_768);
const ENGINE_VARIABLES =
  /^(PATH|HOME|USER|TMPDIR|SSH_AUTH_SOCK|DBUS_SESSION_BUS_ADDRESS|(XDG|DOCKER|CONTAINERS?)_.*|SystemRoot|USERPROFILE|(LOCAL)?APPDATA|ProgramData|ProgramFiles)$/i;
/** An app that is opened from the Dock has none of these on its PATH. `~` is the operator's home. */
const MAC_ENGINE_FOLDERS = [
  '/usr/local/bin',
  '/opt/homebrew/bin',
  '/opt/podman/bin',
  '/Applications/Docker.app/Contents/Resources/bin',
  '~/.docker/bin',
  '~/.orbstack/bin',
  '~/.rd/bin',
];
/** Unlikely to be anyone's on the engine's computer, and within a rootless engine's range. */
export const JOB_UID = 61_001;
export const GIT_WORKER_UID = 61_002;

interface EngineClient {
  program: string;
  env: NodeJS.ProcessEnv;
  /** The operator's prefix, in `launcher` mode. It goes outermost. */
  launcher: string[];
}

export interface ContainerEngine extends EngineClient {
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

/** The whole command for these arguments. */
export function engineArgv({ launcher, program }: EngineClient, args: string[]): string[] {
  return [...launcher, program, ...args];
}

export async function callEngine(
  engine: EngineClient,
  args: string[],
  { timeoutMs = CALL_TIMEOUT_MS, signal }: { timeoutMs?: number; signal?: AbortSignal } = {},
): Promise<string> {
  const [program = '', ...rest] = engineArgv(engine, args);
  const result = await runProgram(program, rest, {
    env: engine.env,
    stdin: 'ignore',
    timeout: timeoutMs,
    cancelSignal: signal,
    killSignal: 'SIGKILL',
    reject: false,
  });
  if (!result.failed) return result.stdout;
  const complaint = oneLine(
    result.stderr?.slice(-300) || messageOf(result.cause ?? 'it gave no reason'),
  );
  const said = result.timedOut ? 'it did not answer in time' : complaint;
  throw new Problem('engine_failed', `${engine.program} ${args[0]} failed: ${said}`);
}

function describeEngine(client: EngineClient, info: EngineInfo): ContainerEngine {
  const { env } = client;
  const { host, SecurityOptions, ServerErrors } = info;
  if (ServerErrors) throw new Error(oneLine(ServerErrors.join(' ')));
  const controllers = host?.cgroupControllers ?? [];
  return {
    ...client,
    podman: host !== undefined,
    rootless: host?.security?.rootless ?? SecurityOptions?.includes('name=rootless') ?? false,
    remote: /^(ssh|tcp):/.test((host ? env.CONTAINER_HOST : env.DOCKER_HOST) ?? ''),
    enforcesLimits: host
      ? controllers.includes('memory') && controllers.includes('pids')
      : Boolean(info.MemoryLimit && info.PidsLimit),
  };
}

/** The part of the operator's environment that an engine's client gets. */
export function engineEnvironment(from: NodeJS.ProcessEnv, platform = process.platform) {
  const env = Object.fromEntries(
    Object.entries(from).filter(([name]) => ENGINE_VARIABLES.test(name)),
  );
  // Podman has its own name for this, and without it would quietly run the job here.
  if (env.DOCKER_HOST) env.CONTAINER_HOST ??= env.DOCKER_HOST;
  if (platform === 'darwin') {
    // On PATH, because Docker looks there for its credential helpers.
    const folders = MAC_ENGINE_FOLDERS.map((folder) => folder.replace('~', () => env.HOME ?? '~'));
    env.PATH = [env.PATH ?? [], folders].flat().join(delimiter);
  }
  if (platform === 'linux') {
    // With no address, Podman starts a D-Bus daemon that nothing ever ends.
    const runtimeDir = env.XDG_RUNTIME_DIR ?? `/run/user/${process.getuid?.()}`;
    env.DBUS_SESSION_BUS_ADDRESS ??= `unix:path=${runtimeDir}/bus`;
  }
  return env;
}

/** The configured engine, or else the first of Podman and Docker that answers. */
export async function findEngine(
  config: SandboxConfig,
  from: NodeJS.ProcessEnv,
): Promise<ContainerEngine> {
  const env = engineEnvironment(from);
  const launcher = config.mode === 'launcher' ? config.launcher : [];
  const usual = env.DOCKER_HOST ? ['docker', 'podman'] : ['podman', 'docker'];
  const names = config.engine ? [config.engine] : usual;
  const programs = names.flatMap((name) => findOnPath(name, env.PATH ?? env.Path ?? '') ?? []);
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
      const client = { program, env, launcher };
      const info = await callEngine(client, ['info', '--format', '{{json .}}']);
      return describeEngine(client, JSON.parse(info) as EngineInfo);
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
    // Podman 3 has no `rm --time`, and would wait ten seconds before it kills.
    ['--stop-timeout=0'],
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
  await runProgram('chown', ['-R', '-h', '-P', `${uid}:${gid}`, folder], {
    env: { PATH: SYSTEM_PATH },
  });
}

export async function removeContainer(engine: ContainerEngine, name: string): Promise<void> {
  await callEngine(engine, ['rm', '--force', '--volumes', name]).catch((error: unknown) => {
    if (!/no such container|no container with|already in progress/i.test(messageOf(error)))
      throw error;
  });
}

export async function listVolumes(engine: ContainerEngine): Promise<string[]> {
  return (await callEngine(engine, ['volume', 'ls', '--quiet'])).split(/\s+/);
}

/** Removes the containers and volumes that earlier runs of this home left. Caches stay. */
export async function reapContainers(engine: ContainerEngine, home: Home): Promise<void> {
  const filter = `--filter=label=${homeLabel(home)}`;
  const listing = await callEngine(engine, ['ps', '--all', filter, '--format={{.ID}} {{.Labels}}']);
  const leftover = new RegExp(leftoverMark(home));
  for (const line of listing.split('\n').filter((line) => leftover.test(line))) {
    await removeContainer(engine, line.slice(0, line.indexOf(' ')));
  }
  const volumes = (await listVolumes(engine)).filter((name) => leftover.test(name));
  if (volumes.length > 0) await callEngine(engine, ['volume', 'rm', ...volumes]);
}

/** Runs a script of ours as root in the job image, with one volume at /volume. Gives what it prints. */
export function runOnVolume(
  engine: ContainerEngine,
  { config, home }: Pick<SandboxContext, 'config' | 'home'>,
  volume: string,
  script: string,
): Promise<string> {
  const { sandbox } = config();
  const args = [
    ['run', '--rm', '--pull=never', '--network=none', '--user=0:0'],
    confinementArgs(engine, sandbox, home),
    // So that a job cannot hide files from it.
    ['--cap-add=DAC_OVERRIDE', `--volume=${volume}:/volume`],
    ['--entrypoint=node', '--', sandbox.image, '-e', script],
  ];
  return callEngine(engine, args.flat(), { timeoutMs: LONGEST_SCRIPT_MS });
}

export function imageFix(engine: ContainerEngine, image: string): string {
  const recipe = join(appRoot, 'resources', 'image');
  return `Build it with: ${engine.program} build -t ${image} "${recipe}" (or pull it, if it is published).`;
}

export async function requireImage(engine: ContainerEngine, image: string): Promise<void> {
  await callEngine(engine, ['image', 'inspect', '--format={{.Id}}', image]).catch(() => {
    throw new Problem('no_image', `The image ${image} is missing.`, {
      fix: imageFix(engine, image),
    });
  });
}
