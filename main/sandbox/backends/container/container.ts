import { setTimeout as delay } from 'node:timers/promises';
import { Problem } from '../../../platform/problem.ts';
import type { Limits, SandboxConfig } from '../../../api/views/config.ts';
import type { Home } from '../../../home/home.ts';
import {
  callEngine,
  confinementArgs,
  GIT_WORKER_UID,
  type ContainerEngine,
  engineArgv,
  imageFix,
  removeContainer,
} from './engine.ts';
import type { Layout } from './layouts.ts';
import { within } from '../../job-process.ts';
import { diskCeilingBytes } from '../../limits.ts';
import { newMark } from '../../job-environment.ts';
import { Supervisor, supervisorArgs } from '../../supervisor/supervisor.ts';
import { INSIDE } from '../../supervisor/supervisor-calls.ts';

const LONGEST_START_MS = 120_000;
const PATIENCE_MS = 3000;
/** Giving up costs the job its work, so a busy computer gets longer. */
const LAST_PATIENCE_MS = 30_000;

/**
 * One job's container. Its first process is the main supervisor: a supervisor under the git worker's uid, which the
 * job cannot touch, so what it reports is true. The container ends when the main supervisor's stdin does.
 */
export class Container {
  readonly mainSupervisor: Supervisor;
  readonly #layout: Layout;
  readonly #engine: ContainerEngine;
  readonly #name: string;
  readonly #limits: Limits;
  #jobSupervisor: Supervisor | undefined;

  constructor(engine: ContainerEngine, config: SandboxConfig, home: Home, layout: Layout) {
    this.#engine = engine;
    this.#name = newMark(home);
    this.#limits = config.limits;
    this.#layout = layout;
    const {
      image,
      firstNode: [entrypoint, ...first],
    } = layout;
    const tmpfs = `rw,exec,nosuid,nodev,mode=1777,size=${diskCeilingBytes(config.limits)}`;
    const args = [
      ['run', '--rm', '--interactive', '--pull=never', `--name=${this.#name}`],
      confinementArgs(engine, config, home),
      ['--network=none', `--user=${GIT_WORKER_UID}:${GIT_WORKER_UID}`, ...layout.jobUser.args],
      [`--tmpfs=${INSIDE.root}:${tmpfs}`, `--tmpfs=${INSIDE.temp}:${tmpfs}`],
      layout.args,
      ['--workdir=/', `--entrypoint=${entrypoint}`, '--', image, ...first],
      [...supervisorArgs(this.#name), 'main'],
    ].flat();
    const needs = image === config.image ? ' Its image needs sh, git and Node 22 or later.' : '';
    const explain = (complaint: string) =>
      /image not known|no such image/i.test(complaint)
        ? `The image ${image} is missing. ${imageFix(engine, image)}`
        : `The container could not start: ${complaint}.${needs}`;
    this.mainSupervisor = new Supervisor({
      argv: engineArgv(engine, args),
      env: engine.env,
      explain,
    });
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
      argv: engineArgv(this.#engine, [
        ...this.#asJob('--interactive'),
        ...this.#layout.node,
        ...supervisorArgs(this.#name),
      ]),
      env: this.#engine.env,
      explain: (complaint) => `Nothing could be started in the job's container: ${complaint}.`,
    });
    void supervisor.gone.then(
      () => this.#jobSupervisor === supervisor && (this.#jobSupervisor = undefined),
    );
    return (this.#jobSupervisor = supervisor);
  }

  #asJob(...options: string[]): string[] {
    const { uid, gid } = this.#layout.jobUser;
    return ['exec', ...options, `--user=${uid}:${gid}`, this.#name];
  }

  inspect(bytesElsewhere = 0) {
    const { jobUser, ownDisks } = this.#layout;
    const request = { jobUid: jobUser.uid, limits: this.#limits, bytesElsewhere, ownDisks };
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
    const volumes = this.#layout.volumes.splice(0);
    if (volumes.length > 0) await callEngine(this.#engine, ['volume', 'rm', ...volumes]);
  }
}
