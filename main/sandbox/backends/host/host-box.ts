import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { explainDiskError } from '../../../platform/files.ts';
import { removeFolder } from '../../../platform/folders.ts';
import { messageOf, Problem } from '../../../platform/problem.ts';
import type { Limits } from '../../../api/views/config.ts';
import { volunteerForOomKill } from '../../supervisor/child.ts';
import type { CacheLease } from '../../caches/caches.ts';
import { authoritiesForJobs } from '../../network/authorities.ts';
import { jobPorts } from '../../network/job-ports.ts';
import { cachesInHome, toolSettings } from '../../package-managers.ts';
import { type CacheFolders, fillHome } from '../../supervisor/home-contents.ts';
import { DiskMeter, usedOnVolume } from '../../disk-meter.ts';
import { ProcessTree, MARK_VARIABLE } from '../../process-tree.ts';
import { supervise } from '../../job-process.ts';
import { launchDirectly, launchThrough, type Port } from '../../supervisor/launches.ts';
import { breachedBy, MB } from '../../limits.ts';
import { readProcessTable } from '../../process-table.ts';
import { Running } from '../../running.ts';
import type { Box, BoxSpec, Command, SandboxContext } from '../../sandbox.ts';
import { environmentOf, newMark } from '../../job-environment.ts';
import { Supervisor, type SupervisorLaunch } from '../../supervisor/supervisor.ts';
import { withAddresses } from '../../supervisor/supervisor-calls.ts';

export interface Folders {
  workDir: string;
  homeDir: string;
  tempDir: string;
  /** Absent for a box with none that last. */
  caches?: CacheFolders;
}

export interface HostBox extends Folders {
  /** Holds the private home and temp, and is removed with the box. */
  scratchDir: string;
  nixDir: string | undefined;
  limits: Limits;
}

export interface Launch {
  /** Without one, the command is the app's own child. */
  supervisor?: SupervisorLaunch;
  /** The whole command, untrusted words included. */
  argv: string[];
  path: string;
  /** What tells the toolchains where their files are. */
  variables: Record<string, string>;
  /** Ports that are open already, for a sandbox that must know their numbers. */
  addresses?: Record<string, string>;
  release?(): void;
}

/** One way to confine a process on this computer. */
export interface Confinement {
  scratchRoot: string;
  /** The folders as a job sees them, if not as the host does. */
  inside?: Folders;
  proxied: boolean;
  /** The job cannot reach this computer's loopback by itself, so mirrors there are brought to it. */
  forwardsLoopback: boolean;
  /** How many of the processes at the top of a command's process tree are the sandbox's own. */
  ownProcesses: number;
  plan(command: Command, box: HostBox, mark: string, ports: Port[]): Promise<Launch>;
}

function startSupervisor(plan: SupervisorLaunch, mark: string) {
  const processes = ProcessTree.ahead(mark);
  const supervisor = new Supervisor({ ...plan, env: { ...plan.env, [MARK_VARIABLE]: mark } });
  processes.ledBy(supervisor.pid);
  // Its children inherit this, and a sandbox may not let them ask for it.
  volunteerForOomKill(supervisor);
  return { supervisor, processes };
}

function makeFolders(
  spec: BoxSpec,
  { scratchRoot }: Confinement,
  { home, config }: SandboxContext,
): HostBox {
  const scratch = join(scratchRoot, newMark(home));
  const { limits } = config().sandbox;
  if (spec.hostDir === undefined) {
    throw new Problem('no_container', 'Only a container can work without a host folder.');
  }
  try {
    for (const name of ['home', 'tmp']) {
      mkdirSync(join(scratch, name), { recursive: true, mode: 0o700 });
    }
  } catch (error) {
    throw explainDiskError(error, scratch);
  }
  const scratchDir = realpathSync(scratch);
  const own = { homeDir: join(scratchDir, 'home'), tempDir: join(scratchDir, 'tmp') };
  return { ...own, scratchDir, workDir: realpathSync(spec.hostDir), nixDir: spec.nixDir, limits };
}

/** Each command is measured and ended from outside. */
export function openHostBox(
  spec: BoxSpec,
  { confinement, caches }: { confinement: Confinement; caches?: CacheLease },
  context: SandboxContext,
): Box {
  const { home, clock, log } = context;
  const authorities = authoritiesForJobs(context);
  const box = { ...makeFolders(spec, confinement, context), caches };
  const { limits } = box;
  const inside = confinement.inside ?? box;
  const { workDir, homeDir, tempDir } = inside;
  const places = { homeDir, tempDir, caches: (caches && inside.caches) ?? cachesInHome(homeDir) };
  const tools = toolSettings(places, context.config().sandbox, authorities);
  fillHome(box.homeDir, tools.home, caches ?? cachesInHome(box.homeDir));
  const portsOf = jobPorts(spec, context, confinement);
  const meter = new DiskMeter(
    [box.workDir, box.scratchDir, ...(box.nixDir ? [box.nixDir] : [])],
    limits,
  );
  const trees = new Map<string, ProcessTree>();
  let pids: number[] = [];

  const watchProcesses = async () => {
    const table = readProcessTable();
    const living = [...trees.values()].map((processes) => processes.living(table));
    // The sandbox's own processes are not counted, but what they hold is: a job can take them over.
    const counted = {
      ...limits,
      processes: limits.processes + confinement.ownProcesses * living.length,
    };
    pids = living.flat().map((row) => row.pid);
    return breachedBy(living.flat(), table, counted);
  };
  const watchDisk = async () => ((await meter.isOver(pids)) ? 'disk_mb' : undefined);
  const watchCaches = async () =>
    caches && (await caches.isOver(usedOnVolume(caches.shared))) ? 'disk_mb' : undefined;
  // The caches' growth is counted from here.
  void watchCaches().catch(() => {});
  const running = new Running([watchProcesses, watchDisk, watchCaches]);

  async function prepare(command: Command) {
    if (command.user === 'git') throw new Error('Only a container has a git worker.');
    const id = newMark(home);
    const ports = portsOf(command);
    const launch = await confinement.plan(command, box, id, ports);
    const { argv } = launch;
    const proxied = confinement.proxied && command.network === 'policy';
    const variables = { ...launch.variables, ...tools.variables(proxied) };
    const place = { homeDir, tempDir, path: launch.path, variables, inherits: true };
    const env = withAddresses(environmentOf(command, context, place), launch.addresses ?? {});
    const request = {
      id,
      argv,
      env,
      workDir,
      homeDir,
      tempDir,
      homeFiles: command.homeFiles ?? {},
    };
    const unopened = launch.addresses ? [] : ports;
    const afterwards = (allGone: boolean) => {
      if (!allGone) log.warn(`A process of ${spec.id} could not be ended.`);
      trees.delete(id);
      launch.release?.();
    };
    const underSupervisor = (plan: SupervisorLaunch) => {
      const { supervisor, processes } = startSupervisor(plan, id);
      const sweep = async () => afterwards(await processes.end().catch(() => false));
      return { processes, ...launchThrough(supervisor, request, unopened, sweep) };
    };
    return () => {
      const launched = launch.supervisor
        ? underSupervisor(launch.supervisor)
        : launchDirectly(request, unopened, afterwards);
      trees.set(id, launched.processes);
      const mostOutputBytes = limits.output_mb * MB;
      return supervise(launched, { command, clock, mostOutputBytes, lastBreach: watchDisk });
    };
  }

  return {
    workDir,
    spawn: (command) => running.start(command, () => prepare(command)),
    endJobProcesses: () => running.end({ cause: 'stopped' }),
    async close() {
      await running.close();
      await removeFolder(box.scratchDir).catch((error: unknown) =>
        log.warn(`A job's temporary files could not be removed: ${messageOf(error)}`),
      );
    },
  };
}
