import { setTimeout as delay } from 'node:timers/promises';
import { Problem } from '../platform/problem.ts';
import type { Limits, SandboxConfig } from '../home/config/config.ts';
import type { Home } from '../home/home.ts';
import {
  callEngine,
  confinementArgs,
  COURIER_UID,
  type Engine,
  type FolderUser,
  hostFolderUser,
  imageFix,
  JOB_UID,
  removeContainer,
} from './engine.ts';
import { within } from './job-process.ts';
import { diskCeilingBytes } from './limits.ts';
import { newMark } from './surroundings.ts';
import { Warden, wardenArgs } from './warden.ts';
import { INSIDE } from './warden-calls.ts';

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
 * One job's container. Its first process is the keeper: a warden under the courier's uid, which the
 * job cannot touch, so what it reports is true. The container ends when the keeper's stdin does.
 */
export class Container {
  readonly keeper: Warden;
  readonly jobUser: FolderUser;
  readonly #engine: Engine;
  readonly #name: string;
  readonly #limits: Limits;
  #jobWarden: Warden | undefined;

  constructor(engine: Engine, config: SandboxConfig, home: Home, hostDir: string | undefined) {
    this.#engine = engine;
    this.#name = newMark(home);
    this.#limits = config.limits;
    this.jobUser = hostDir ? hostFolderUser(engine) : { uid: JOB_UID, gid: JOB_UID, args: [] };
    const tmpfs = `rw,exec,nosuid,nodev,mode=1777,size=${diskCeilingBytes(config.limits)}`;
    const argv = [
      [engine.program, 'run', '--rm', '--interactive', '--pull=never', `--name=${this.#name}`],
      confinementArgs(engine, config, home),
      ['--network=none', `--user=${COURIER_UID}:${COURIER_UID}`, ...this.jobUser.args],
      [`--tmpfs=${INSIDE.root}:${tmpfs}`, `--tmpfs=${INSIDE.temp}:${tmpfs}`],
      volumeArgs(hostDir),
      ['--workdir=/', '--entrypoint=sh', '--', config.image, '-c', AS_INIT, 'sh'],
      [...wardenArgs(this.#name), 'keeper'],
    ].flat();
    const explain = (complaint: string) =>
      /image not known|no such image/i.test(complaint)
        ? `The image ${config.image} is missing. ${imageFix(engine, config.image)}`
        : `The container could not start: ${complaint}. Its image needs sh, git and Node 22 or later.`;
    this.keeper = new Warden({ argv, env: engine.env, explain });
  }

  async whenStarted(): Promise<void> {
    const ready = await within(LONGEST_START_MS, this.keeper.ready);
    if (ready) return;
    this.keeper.kill();
    const ending = await this.keeper.gone;
    const late = 'The container engine did not start the container in time.';
    const said = ready === false && ending.cause === 'launch_failed' ? ending.sentence : late;
    throw new Problem('launch_failed', said);
  }

  /** The warden under the job's uid, started again whenever the last one has gone. */
  jobWarden(): Warden {
    if (this.#jobWarden) return this.#jobWarden;
    const warden = new Warden({
      argv: [
        this.#engine.program,
        ...this.#asJob('--interactive'),
        'node',
        ...wardenArgs(this.#name),
      ],
      env: this.#engine.env,
      explain: (complaint) => `Nothing could be started in the job's container: ${complaint}.`,
    });
    void warden.gone.then(() => this.#jobWarden === warden && (this.#jobWarden = undefined));
    return (this.#jobWarden = warden);
  }

  #asJob(...options: string[]): string[] {
    return ['exec', ...options, `--user=${this.jobUser.uid}:${this.jobUser.gid}`, this.#name];
  }

  inspect(bytesElsewhere = 0) {
    const request = { jobUid: this.jobUser.uid, limits: this.#limits, bytesElsewhere };
    return this.keeper.call('inspect', request);
  }

  /** Whether the job's uid comes down to this many processes. A container that is gone has none. */
  async hasAtMost(processes: number, patienceMs = PATIENCE_MS): Promise<boolean> {
    const giveUpAt = performance.now() + patienceMs;
    do {
      const seen = await within(
        PATIENCE_MS,
        this.inspect().catch(() => (this.keeper.link.closed ? { jobProcesses: 0 } : undefined)),
      );
      if (seen && seen.jobProcesses <= processes) return true;
      await delay(10);
    } while (performance.now() < giveUpAt);
    return false;
  }

  /** Ends every process of the job's uid: through its warden, else the engine, else with the container. */
  async purge(): Promise<void> {
    const warden = this.#jobWarden;
    this.#jobWarden = undefined;
    if (warden) await within(LONGEST_START_MS, warden.ready);
    warden?.link.close();
    if (await this.hasAtMost(0)) return;
    // The name in process 1 proves that the shell is in this container and nowhere else.
    const killAll = 'read -r first </proc/1/cmdline; case $first in *"$0"*) kill -9 -1;; esac';
    await callEngine(this.#engine, [...this.#asJob(), 'sh', '-c', killAll, this.#name]).catch(
      () => {},
    );
    if (!(await this.hasAtMost(0, LAST_PATIENCE_MS))) await this.remove();
  }

  async remove(): Promise<void> {
    const jobWarden = this.#jobWarden;
    this.keeper.link.close();
    try {
      const ending = await within(PATIENCE_MS, this.keeper.gone);
      if (!ending || !this.keeper.leftQuietly) await removeContainer(this.#engine, this.#name);
    } finally {
      this.keeper.kill();
      jobWarden?.kill();
    }
  }
}
