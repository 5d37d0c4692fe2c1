import { setTimeout as delay } from 'node:timers/promises';
import { Problem } from '../../../platform/problem.ts';
import type { Limits, SandboxConfig } from '../../../home/config/config.ts';
import type { Home } from '../../../home/home.ts';
import {
  callEngine,
  confinementArgs,
  GIT_WORKER_UID,
  type ContainerEngine,
  type FolderUser,
  hostFolderUser,
  imageFix,
  JOB_UID,
  removeContainer,
} from './engine.ts';
import { within } from '../../job-process.ts';
import { diskCeilingBytes } from '../../limits.ts';
import { newMark } from '../../job-environment.ts';
import { Supervisor, supervisorArgs } from '../../supervisor/supervisor.ts';
import { INSIDE } from '../../supervisor/supervisor-calls.ts';

const LONGEST_START_MS = 120_000;
const PATIENCE_MS = 3000;
/** Giving up costs the job its work, so a busy computer gets longer. */
const LAST_PATIENCE_MS = 30_000;
/** A shell as process 1 collects orphans, which Node does not. */
const AS_INIT = 'node "$@"; exit $?';

function volumeArgs(hostDir: string | undefined): string[] {
  if (hostDir === undefined) return [];
  if (!hostDir.slice(2).includes(':')) return [`--volume=${hostDir}:${INSIDE.work}:z`];
  throw new Problem('cannot_mount', 'A container cannot mount a folder with a colon in its path.', {
    fix: 'Choose another home with --home.',
  });
}

/**
 * One job's container. Its first process is the main supervisor: a supervisor under the git worker's uid, which the
 * job cannot touch, so what it reports is true. The container ends when the main supervisor's stdin does.
 */
export class Container {
  readonly mainSupervisor: Supervisor;
  readonly jobUser: FolderUser;
  readonly #engine: ContainerEngine;
  readonly #name: string;
  readonly #limits: Limits;
  #jobSupervisor: Supervisor | undefined;

  constructor(
    engine: ContainerEngine,
    config: SandboxConfig,
    home: Home,
    hostDir: string | undefined,
  ) {
    this.#engine = engine;
    this.#name = newMark(home);
    this.#limits = config.limits;
    this.jobUser = hostDir ? hostFolderUser(engine) : { uid: JOB_UID, gid: JOB_UID, args: [] };
    const tmpfs = `rw,exec,nosuid,nodev,mode=1777,size=${diskCeilingBytes(config.limits)}`;
    const argv = [
      [engine.program, 'run', '--rm', '--interactive', '--pull=never', `--name=${this.#name}`],
      confinementArgs(engine, config, home),
      ['--network=none', `--user=${GIT_WORKER_UID}:${GIT_WORKER_UID}`, ...this.jobUser.args],
      [`--tmpfs=${INSIDE.root}:${tmpfs}`, `--tmpfs=${INSIDE.temp}:${tmpfs}`],
      volumeArgs(hostDir),
      ['--workdir=/', '--entrypoint=sh', '--', config.image, '-c', AS_INIT, 'sh'],
      [...supervisorArgs(this.#name), 'main'],
    ].flat();
    const explain = (complaint: string) =>
      /image not known|no such image/i.test(complaint)
        ? `The image ${config.image} is missing. ${imageFix(engine, config.image)}`
        : `The container could not start: ${complaint}. Its image needs sh, git and Node 22 or later.`;
    this.mainSupervisor = new Supervisor({ argv, env: engine.env, explain });
  }

  async whenStarted(): Promise<void> {
    const ready = await within(LONGEST_START_MS, this.mainSupervisor.ready);
    if (ready) return;
    this.mainSupervisor.kill();
    const ending = await this.mainSupervisor.gone;
    const late = 'The container engine did not start the container in time.';
    const said = ready === false && ending.cause === 'launch_failed' ? ending.sentence : late;
    throw new Problem('launch_failed', said);
  }

  /** The supervisor under the job's uid, started again whenever the last one has gone. */
  jobSupervisor(): Supervisor {
    if (this.#jobSupervisor) return this.#jobSupervisor;
    const supervisor = new Supervisor({
      argv: [
        this.#engine.program,
        ...this.#asJob('--interactive'),
        'node',
        ...supervisorArgs(this.#name),
      ],
      env: this.#engine.env,
      explain: (complaint) => `Nothing could be started in the job's container: ${complaint}.`,
    });
    void supervisor.gone.then(
      () => this.#jobSupervisor === supervisor && (this.#jobSupervisor = undefined),
    );
    return (this.#jobSupervisor = supervisor);
  }

  #asJob(...options: string[]): string[] {
    return ['exec', ...options, `--user=${this.jobUser.uid}:${this.jobUser.gid}`, this.#name];
  }

  inspect(bytesElsewhere = 0) {
    const request = { jobUid: this.jobUser.uid, limits: this.#limits, bytesElsewhere };
    return this.mainSupervisor.call('inspect', request);
  }

  /** Whether the job's uid comes down to this many processes. A container that is gone has none. */
  async hasAtMost(processes: number, patienceMs = PATIENCE_MS): Promise<boolean> {
    const giveUpAt = performance.now() + patienceMs;
    do {
      const seen = await within(
        PATIENCE_MS,
        this.inspect().catch(() =>
          this.mainSupervisor.link.closed ? { jobProcesses: 0 } : undefined,
        ),
      );
      if (seen && seen.jobProcesses <= processes) return true;
      await delay(10);
    } while (performance.now() < giveUpAt);
    return false;
  }

  /** Ends every process of the job's uid: through its supervisor, else the engine, else with the container. */
  async purge(): Promise<void> {
    const supervisor = this.#jobSupervisor;
    this.#jobSupervisor = undefined;
    if (supervisor) await within(LONGEST_START_MS, supervisor.ready);
    supervisor?.link.close();
    if (await this.hasAtMost(0)) return;
    // The name in process 1 proves that the shell is in this container and nowhere else.
    const killAll = 'read -r first </proc/1/cmdline; case $first in *"$0"*) kill -9 -1;; esac';
    await callEngine(this.#engine, [...this.#asJob(), 'sh', '-c', killAll, this.#name]).catch(
      () => {},
    );
    if (!(await this.hasAtMost(0, LAST_PATIENCE_MS))) await this.remove();
  }

  async remove(): Promise<void> {
    const jobSupervisor = this.#jobSupervisor;
    this.mainSupervisor.link.close();
    try {
      const ending = await within(PATIENCE_MS, this.mainSupervisor.gone);
      if (!ending || !this.mainSupervisor.leftQuietly)
        await removeContainer(this.#engine, this.#name);
    } finally {
      this.mainSupervisor.kill();
      jobSupervisor?.kill();
    }
  }
}
