import type { Cancel, Clock } from '../platform/clock.ts';

export interface BackgroundTask {
  /** Resolves false, or rejects, to be run again later. */
  run: () => Promise<boolean | void>;
  waitMs: (failures: number) => number;
  onError: (error: unknown, failures: number) => void;
}

/** Background work by name: never twice at once, and retried until it succeeds. */
export class BackgroundTasks {
  readonly #clock: Clock;
  readonly #running = new Map<string, Promise<void>>();
  readonly #askedAgain = new Set<string>();
  readonly #retries = new Map<string, Cancel>();
  #stopped = false;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Runs it now, or once more after the run that is under way. */
  ask(name: string, task: BackgroundTask, failures = 0): void {
    if (this.#stopped) return;
    this.#retries.get(name)?.();
    this.#retries.delete(name);
    if (this.#running.has(name)) this.#askedAgain.add(name);
    else this.#running.set(name, this.#run(name, task, failures + 1));
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    for (const cancel of this.#retries.values()) cancel();
    await Promise.all(this.#running.values());
  }

  async #run(name: string, task: BackgroundTask, failures: number): Promise<void> {
    const finished = await task.run().catch((error: unknown) => {
      if (!this.#stopped) task.onError(error, failures);
      return false;
    });
    this.#running.delete(name);
    if (this.#askedAgain.delete(name)) this.ask(name, task);
    else if (finished === false && !this.#stopped) {
      const retry = () => this.ask(name, task, failures);
      this.#retries.set(name, this.#clock.after(task.waitMs(failures), retry));
    }
  }
}
