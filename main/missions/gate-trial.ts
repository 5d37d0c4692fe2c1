// "Try the gate": a runner's setup and gate on a repository as it is, with no agent and no mission.
import { join } from 'node:path';
import type { GateTrialView, RefusedHost, Runner } from '../api/views/missions.ts';
import { repositoryAt } from '../git/operator-repo.ts';
import type { Cancel } from '../platform/clock.ts';
import { Problem, type Reason, reasonOf } from '../platform/problem.ts';
import { GateLog } from './gate-log.ts';
import type { MissionParts } from './parts.ts';
import { runInCleanCheckout } from './pipeline/runner-gate.ts';
import { checkedDraft } from './runners.ts';

const ANNOUNCE_EVERY_MS = 200;
const MOST_REFUSED_HOSTS = 20;
const CHECKOUT_ID = 'gate-trial';

interface Trial {
  id: number;
  log: GateLog;
  controller: AbortController;
  refusedHosts: RefusedHost[];
  ended?: Promise<void>;
  outcome?: { failure?: Reason };
}

/** One at a time: a new trial ends the one before it. */
export class GateTrials {
  readonly #parts: MissionParts;
  #trial?: Trial;
  #cancelAnnouncement?: Cancel;

  constructor(parts: MissionParts) {
    this.#parts = parts;
  }

  async start(draft: Runner, repoDir: string, baseBranch?: string): Promise<number> {
    const runner = checkedDraft(draft, repoDir);
    const { tip } = await repositoryAt(repoDir, baseBranch);
    while (this.#trial && !this.#trial.outcome) await this.stop();
    const trial: Trial = {
      id: (this.#trial?.id ?? 0) + 1,
      log: new GateLog(join(this.#parts.home.missionsDir, `${CHECKOUT_ID}.log`), this.#announce),
      controller: new AbortController(),
      refusedHosts: [],
    };
    this.#trial = trial;
    trial.ended = this.#run(trial, runner, repoDir, tip);
    return trial.id;
  }

  view(id: number): GateTrialView {
    if (this.#trial?.id !== id)
      throw new Problem('trial_gone', 'Another trial has taken its place.');
    const { outcome, log, refusedHosts } = this.#trial;
    const output = this.#parts.redact(log.tail());
    return { isRunning: !outcome, failure: outcome?.failure, output, refusedHosts };
  }

  /** Whichever is running, if no `id` is given. */
  async stop(id = this.#trial?.id): Promise<void> {
    const trial = this.#trial?.id === id ? this.#trial : undefined;
    trial?.controller.abort(new Problem('stopped', 'The trial was stopped.'));
    await trial?.ended;
  }

  async #run(trial: Trial, runner: Runner, repoDir: string, base: string): Promise<void> {
    const { log, refusedHosts } = trial;
    const { signal } = trial.controller;
    const onRefused = (host: string, port: number, why: RefusedHost['why'] = 'not_listed') => {
      if (refusedHosts.length < MOST_REFUSED_HOSTS) refusedHosts.push({ host, port, why });
      this.#announce();
    };
    const job = { parts: this.#parts, runner, repoDir, log, signal, onRefused };
    try {
      const verdict = await runInCleanCheckout(job, { id: CHECKOUT_ID, base });
      signal.throwIfAborted();
      trial.outcome = verdict.passed ? {} : { failure: verdict.reason };
    } catch (error) {
      trial.outcome = { failure: reasonOf(error) };
    }
    log.close();
    this.#cancelAnnouncement?.();
    this.#tellClients();
  }

  readonly #tellClients = (): void => {
    this.#cancelAnnouncement = undefined;
    this.#parts.store.changed('missions');
  };

  readonly #announce = (): void => {
    this.#cancelAnnouncement ??= this.#parts.clock.after(ANNOUNCE_EVERY_MS, this.#tellClients);
  };
}
