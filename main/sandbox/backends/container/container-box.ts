import { messageOf, Problem } from '../../../platform/problem.ts';
import type { CacheLease } from '../../caches/caches.ts';
import { DiskMeter } from '../../disk-meter.ts';
import { environmentOf, newMark } from '../../job-environment.ts';
import { supervise, within } from '../../job-process.ts';
import { MB } from '../../limits.ts';
import { authoritiesForJobs } from '../../network/authorities.ts';
import { jobPorts } from '../../network/job-ports.ts';
import { cachesInHome, toolSettings } from '../../package-managers.ts';
import { Running } from '../../running.ts';
import type { Box, BoxSpec, Command, SandboxContext } from '../../sandbox.ts';
import { launchThrough } from '../../supervisor/launches.ts';
import { INSIDE } from '../../supervisor/supervisor-calls.ts';
import type { Container } from './container.ts';
import { copyFolder, fileCopier } from './container-files.ts';
import { handOver } from './engine.ts';

const LONGEST_KILL_MS = 2000;
const LONGEST_CALL_MS = 120_000;
const LONGEST_COPY_MS = 600_000;
const PLACES = {
  job: { homeDir: INSIDE.home, tempDir: INSIDE.temp },
  git: { homeDir: INSIDE.gitWorkerHome, tempDir: `${INSIDE.gitWorkerHome}/tmp` },
};
/** The work folder itself is the git worker's, and git would distrust it. */
const GIT_TRUST = {
  GIT_CONFIG_COUNT: '1',
  GIT_CONFIG_KEY_0: 'safe.directory',
  GIT_CONFIG_VALUE_0: '*',
};

const isJob = (command: Command) => command.user !== 'git';

/** A buyer's image can make a supervisor hang, so no call to one is waited on for ever. */
async function inTime(ms: number, call: Promise<unknown>): Promise<void> {
  if (
    await within(
      ms,
      call.then(() => true),
    )
  )
    return;
  throw new Problem('launch_failed', 'The container does not answer.');
}

function explainCopy(error: unknown): never {
  if (!messageOf(error).includes('ENOSPC')) throw error;
  throw new Problem('check_limit', 'The files do not fit the container.', {
    fix: 'Raise disk_mb under [sandbox.limits].',
  });
}

interface Parts {
  container: Container;
  caches?: Pick<CacheLease, 'isOver'>;
  /** Between two looks at what the job uses. */
  watchEveryMs?: number;
}

/** Its two supervisors start every command, so that none costs a call to the engine or the cluster. */
export async function openContainerBox(
  spec: BoxSpec,
  { container, caches, watchEveryMs }: Parts,
  context: SandboxContext,
): Promise<Box> {
  const { id: boxId, hostDir, image } = spec;
  const { home, clock, log } = context;
  const config = context.config().sandbox;
  const { limits } = config;
  const { workDir, jobUser } = container.places;
  const cacheFolders = caches ? INSIDE.caches : cachesInHome(INSIDE.home);
  const places = { ...PLACES.job, caches: image ? undefined : cacheFolders };
  const tools = toolSettings(places, config, authoritiesForJobs(context));
  const portsOf = jobPorts(spec, context, { proxied: true, forwardsLoopback: true });
  const meter = hostDir ? new DiskMeter([hostDir], limits) : undefined;
  const remove = () =>
    container.remove().catch((error: unknown) => {
      log.warn(`The container of ${boxId} could not be removed: ${messageOf(error)}`);
    });
  /** The git worker fills the work folder, and the job then takes it over. */
  const sharedWork = !hostDir && !image;
  try {
    await container.whenStarted();
    await inTime(LONGEST_CALL_MS, container.mainSupervisor.call('layOut', { sharedWork }));
    if (image) {
      const copying = copyFolder(image.filesFrom, workDir, container.jobSupervisor());
      await inTime(LONGEST_COPY_MS, copying).catch(explainCopy);
    }
  } catch (error) {
    await remove();
    throw error;
  }
  // It starts while the git worker fetches.
  container.jobSupervisor();

  let cacheDiskBytes: number | undefined;
  const watchInside = async () => {
    const seen = await within(LONGEST_CALL_MS, container.inspect(meter?.bytes));
    cacheDiskBytes = seen?.cacheDiskBytes;
    return seen?.breach && Object.hasOwn(limits, seen.breach) ? seen.breach : undefined;
  };
  const watchFolder = async () => ((await meter?.isOver()) ? 'disk_mb' : undefined);
  const watchCaches = async () =>
    cacheDiskBytes !== undefined && (await caches?.isOver(cacheDiskBytes)) ? 'disk_mb' : undefined;
  const running = new Running([watchInside, watchFolder, watchCaches], watchEveryMs);
  const copyFiles = fileCopier(container, context);
  let jobCommands = 0;
  /** The job has had the work folder since the git worker last could read all of it. */
  let unshared = false;
  let setUp: Promise<void> | undefined;

  async function setUpJob(): Promise<void> {
    if (sharedWork) {
      const aside = await container.mainSupervisor.call('setWorkAside', {});
      await container.jobSupervisor().call('adoptWork', { aside });
      await container.mainSupervisor.call('removeAside', { aside });
    }
    await inTime(LONGEST_CALL_MS, container.jobSupervisor().call('fillHome', tools.home));
    // The caches' growth is counted from here.
    if (caches) await watchInside().then(watchCaches);
  }

  async function giveWorkToJob(): Promise<void> {
    if (hostDir && jobCommands === 0) await handOver(hostDir, jobUser);
    await (setUp ??= setUpJob());
  }

  async function sweepJob(): Promise<void> {
    if (--jobCommands > 0) return;
    const onlyItsSupervisor = await container.hasAtMost(1);
    if (!onlyItsSupervisor && jobCommands === 0) await container.purge().catch(remove);
  }

  async function prepare(given: Command) {
    const job = isJob(given);
    if (!job && !sharedWork) throw new Error('This box has no git worker.');
    const command = await copyFiles(given);
    if (job) await giveWorkToJob();
    const id = newMark(home);
    const place = PLACES[job ? 'job' : 'git'];
    const variables = job ? tools.variables(command.network === 'policy') : {};
    const request = {
      id,
      argv: [...command.argv, ...(command.untrustedArgs ?? [])],
      env: {
        ...GIT_TRUST,
        ...environmentOf(command, context, { ...place, variables, inherits: job && !image }),
      },
      keepImageEnv: true,
      ...place,
      workDir,
      homeFiles: command.homeFiles ?? {},
    };
    return () => {
      const supervisor = job ? container.jobSupervisor() : container.mainSupervisor;
      if (job) jobCommands++;
      unshared ||= job && sharedWork;
      const launched = launchThrough(supervisor, request, portsOf(command), async () => {
        await within(
          LONGEST_KILL_MS,
          supervisor.call('kill', { id }).catch(() => {}),
        );
        if (job) await sweepJob();
      });
      return supervise(launched, {
        command,
        clock,
        // The git worker's reader bounds each of its answers.
        mostOutputBytes: job ? limits.output_mb * MB : Infinity,
        lastBreach: async () => (await watchFolder()) ?? watchInside(),
      });
    };
  }

  return {
    workDir,
    spawn: (command) => running.start(command, () => prepare(command)),
    async endJobProcesses() {
      await running.end({ cause: 'stopped' }, isJob);
      // A job that spoils this only keeps its own files out of its delivery.
      const sharing = unshared && container.jobSupervisor().call('shareWork', {});
      unshared = false;
      if (sharing)
        await within(
          LONGEST_CALL_MS,
          sharing.catch(() => {}),
        );
      await container.purge();
    },
    async close() {
      await running.close();
      await remove();
    },
  };
}
