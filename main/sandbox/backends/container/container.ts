import { setTimeout as delay } from 'node:timers/promises';
import type { Limits } from '../../../api/views/config.ts';
import { within } from '../../job-process.ts';
import type { Supervisor } from '../../supervisor/supervisor.ts';
import type { Layout } from './layouts.ts';

export const LONGEST_START_MS = 120_000;
export const PATIENCE_MS = 3000;
/** Giving up costs the job its work, so a busy computer gets longer. */
const LAST_PATIENCE_MS = 30_000;
const LONGEST_PAUSE_MS = 250;

type Places = Pick<Layout, 'jobUser' | 'workDir' | 'ownDisks'>;

/**
 * One job's container, on an engine or as a Pod. Its main supervisor runs under the git worker's
 * uid, which the job cannot touch, so what it reports is true.
 */
export abstract class Container {
  readonly places: Places;
  readonly #limits: Limits;
  #jobSupervisor: Supervisor | undefined;

  constructor(places: Places, limits: Limits) {
    this.places = places;
    this.#limits = limits;
  }

  abstract get mainSupervisor(): Supervisor;
  abstract whenStarted(): Promise<void>;
  protected abstract startJobSupervisor(): Supervisor;
  /** Without relying on the job's supervisor. */
  protected abstract killJobProcesses(): Promise<unknown>;
  protected abstract destroy(): Promise<void>;

  /** The supervisor under the job's uid, started again whenever the last one has gone. */
  jobSupervisor(): Supervisor {
    if (this.#jobSupervisor) return this.#jobSupervisor;
    const supervisor = this.startJobSupervisor();
    void supervisor.gone.then(
      () => this.#jobSupervisor === supervisor && (this.#jobSupervisor = undefined),
    );
    return (this.#jobSupervisor = supervisor);
  }

  inspect(bytesElsewhere = 0) {
    const { jobUser, ownDisks } = this.places;
    const request = { jobUid: jobUser.uid, limits: this.#limits, bytesElsewhere, ownDisks };
    return this.mainSupervisor.call('inspect', request);
  }

  /** Whether the job's uid comes down to this many processes. A container that is gone has none. */
  async hasAtMost(processes: number, patienceMs = PATIENCE_MS): Promise<boolean> {
    await this.mainSupervisor.ready;
    const giveUpAt = performance.now() + patienceMs;
    for (let pause = 10; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
      const seen = await within(
        PATIENCE_MS,
        this.inspect().catch(() =>
          this.mainSupervisor.link.closed ? { jobProcesses: 0 } : undefined,
        ),
      );
      if (seen && seen.jobProcesses <= processes) return true;
      if (performance.now() >= giveUpAt) return false;
      await delay(pause);
    }
  }

  /** Ends every process of the job's uid: through its supervisor, else from outside, else with the container. */
  async purge(): Promise<void> {
    const supervisor = this.#jobSupervisor;
    this.#jobSupervisor = undefined;
    if (supervisor) await within(LONGEST_START_MS, supervisor.ready);
    supervisor?.link.close();
    if (await this.hasAtMost(0)) return;
    await this.killJobProcesses().catch(() => {});
    if (!(await this.hasAtMost(0, LAST_PATIENCE_MS))) await this.remove();
  }

  async remove(): Promise<void> {
    const jobSupervisor = this.#jobSupervisor;
    await this.destroy().finally(() => jobSupervisor?.kill());
  }
}
