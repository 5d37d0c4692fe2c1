import { setImmediate as nextTurn } from 'node:timers/promises';
import { Problem } from '../platform/problem.ts';
import { refuseIf } from './letter-rules.ts';
import type { MissionParts } from './parts.ts';
import { Run } from './run.ts';

export const SHUTTING_DOWN = 'shutting_down';

interface LiveRun {
  run: Run;
  controller: AbortController;
  closed: Promise<void>;
}

/** Holds the one live run of each mission. */
export class LiveRuns {
  readonly #parts: MissionParts;
  readonly #live = new Map<string, LiveRun>();
  readonly #onClosed: (run: Run) => void;
  #stopped?: Problem;

  constructor(parts: MissionParts, onClosed: (run: Run) => void) {
    this.#parts = parts;
    this.#onClosed = onClosed;
  }

  runOf(id: string): Run | undefined {
    return this.#live.get(id)?.run;
  }

  requireRunning(): void {
    if (this.#stopped) throw this.#stopped;
  }

  /**
   * A result comes back at once, and the run's folders are put away behind it. A rejection waits
   * for that, so that the caller may start the mission again.
   */
  async launch<Result>(id: string, work: (run: Run) => Promise<Result>): Promise<Result> {
    this.requireRunning();
    refuseIf(this.#live.has(id), 'already_running', `Mission ${id} is already running.`);
    const controller = new AbortController();
    const run = new Run(this.#parts, id, controller.signal);
    const result = Promise.resolve(run).then(work);
    const closed = Promise.allSettled([result])
      .then(() => nextTurn())
      .then(() => run.close())
      .finally(() => {
        this.#live.delete(id);
        this.#onClosed(run);
      });
    this.#live.set(id, { run, controller, closed });
    return result.catch(async (error: unknown) => {
      await closed;
      throw error;
    });
  }

  abort(id: string, cause: Problem): void {
    this.#live.get(id)?.controller.abort(cause);
  }

  async closed(id: string): Promise<void> {
    await this.#live.get(id)?.closed;
  }

  start(): void {
    this.#stopped = undefined;
  }

  async stop(): Promise<void> {
    this.#stopped = new Problem(SHUTTING_DOWN, 'Boxseat was closed while this was running.');
    const live = [...this.#live.values()];
    for (const { controller } of live) controller.abort(this.#stopped);
    await Promise.all(live.map(({ closed }) => closed));
  }
}
