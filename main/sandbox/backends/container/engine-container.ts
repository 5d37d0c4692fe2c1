import { Problem } from '../../../platform/problem.ts';
import type { SandboxConfig } from '../../../api/views/config.ts';
import type { Home } from '../../../home/home.ts';
import { Container, LONGEST_START_MS, PATIENCE_MS } from './container.ts';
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

/** A container of Docker or Podman. It ends when the stdin of its first process, the main supervisor, does. */
export class EngineContainer extends Container {
  readonly mainSupervisor: Supervisor;
  readonly #layout: Layout;
  readonly #engine: ContainerEngine;
  readonly #name: string;

  constructor(engine: ContainerEngine, config: SandboxConfig, home: Home, layout: Layout) {
    super(layout, config.limits);
    this.#engine = engine;
    this.#name = newMark(home);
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

  protected startJobSupervisor(): Supervisor {
    return new Supervisor({
      argv: engineArgv(this.#engine, [
        ...this.#asJob('--interactive'),
        ...this.#layout.node,
        ...supervisorArgs(this.#name),
      ]),
      env: this.#engine.env,
      explain: (complaint) => `Nothing could be started in the job's container: ${complaint}.`,
    });
  }

  #asJob(...options: string[]): string[] {
    const { uid, gid } = this.#layout.jobUser;
    return ['exec', ...options, `--user=${uid}:${gid}`, this.#name];
  }

  protected killJobProcesses(): Promise<string> {
    // The name in process 1 proves that the shell is in this container and nowhere else.
    const killAll = 'read -r first </proc/1/cmdline; case $first in *"$0"*) kill -9 -1;; esac';
    return callEngine(this.#engine, [...this.#asJob(), 'sh', '-c', killAll, this.#name]);
  }

  protected async destroy(): Promise<void> {
    this.mainSupervisor.link.close();
    try {
      const ending = await within(PATIENCE_MS, this.mainSupervisor.gone);
      if (!ending || !this.mainSupervisor.leftQuietly)
        await removeContainer(this.#engine, this.#name);
    } finally {
      this.mainSupervisor.kill();
    }
    const volumes = this.#layout.volumes.splice(0);
    if (volumes.length > 0) await callEngine(this.#engine, ['volume', 'rm', ...volumes]);
  }
}
