import { messageOf } from '../../../platform/problem.ts';
import { Container } from './container.ts';
import { fileCopier } from './container-files.ts';
import { DiskMeter } from '../../disk-meter.ts';
import { type ContainerEngine, handOver } from './engine.ts';
import { supervise, within } from '../../job-process.ts';
import { launchThrough } from '../../supervisor/launches.ts';
import { MB } from '../../limits.ts';
import { Running } from '../../running.ts';
import type { Box, BoxSpec, Command, SandboxContext } from '../../sandbox.ts';
import { environmentOf, newMark, portsOf } from '../../job-environment.ts';
import { INSIDE } from '../../supervisor/supervisor-calls.ts';

const LONGEST_KILL_MS = 2000;
const LONGEST_CALL_MS = 120_000;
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

/** Two engine calls start it, and commands then cost none. */
export async function openContainerBox(
  { id: boxId, hostDir }: BoxSpec,
  engine: ContainerEngine,
  context: SandboxContext,
): Promise<Box> {
  const { home, clock, log } = context;
  const config = context.config().sandbox;
  const { limits } = config;
  const meter = hostDir ? new DiskMeter([hostDir], limits) : undefined;
  const container = new Container(engine, config, home, hostDir);
  const { mainSupervisor } = container;
  const remove = () =>
    container.remove().catch((error: unknown) => {
      log.warn(`The container of ${boxId} could not be removed: ${messageOf(error)}`);
    });
  try {
    await container.whenStarted();
    await mainSupervisor.call('layOut', { sharedWork: !hostDir });
  } catch (error) {
    await remove();
    throw error;
  }
  // It starts while the git worker fetches.
  container.jobSupervisor();

  const watchInside = async () => (await container.inspect(meter?.bytes)).breach;
  const watchFolder = async () => ((await meter?.isOver()) ? 'disk_mb' : undefined);
  const running = new Running([watchInside, watchFolder]);
  const copyFiles = fileCopier(mainSupervisor, context);
  let jobCommands = 0;
  /** The job has had the work folder since the git worker last could read all of it. */
  let unshared = false;
  let adoption: Promise<unknown> | undefined;

  async function giveWorkToJob(): Promise<void> {
    if (hostDir && jobCommands === 0) await handOver(hostDir, container.jobUser);
    if (!hostDir) await (adoption ??= container.jobSupervisor().call('adoptWork', {}));
  }

  async function sweepJob(): Promise<void> {
    if (--jobCommands > 0) return;
    const onlyItsSupervisor = await container.hasAtMost(1);
    if (!onlyItsSupervisor && jobCommands === 0) await container.purge().catch(remove);
  }

  async function prepare(given: Command) {
    const job = isJob(given);
    if (!job && hostDir) throw new Error('A box with a host folder has no git worker.');
    const command = await copyFiles(given);
    if (job) await giveWorkToJob();
    const id = newMark(home);
    const place = PLACES[job ? 'job' : 'git'];
    const request = {
      id,
      argv: [...command.argv, ...(command.untrustedArgs ?? [])],
      env: { ...GIT_TRUST, ...environmentOf(command, context, { ...place, proxied: true }) },
      keepImageEnv: true,
      ...place,
      workDir: INSIDE.work,
      homeFiles: command.homeFiles ?? {},
    };
    return () => {
      const supervisor = job ? container.jobSupervisor() : mainSupervisor;
      if (job) jobCommands++;
      unshared ||= job && !hostDir;
      const launched = launchThrough(
        supervisor,
        request,
        portsOf(command, context, true),
        async () => {
          await within(
            LONGEST_KILL_MS,
            supervisor.call('kill', { id }).catch(() => {}),
          );
          if (job) await sweepJob();
        },
      );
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
    workDir: INSIDE.work,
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
