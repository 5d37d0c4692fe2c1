import { every, systemClock } from '../platform/clock.ts';
import { launchFailure, neverStarted, type Supervised } from './job-process.ts';
import { checkCommand, WATCH_INTERVAL_MS } from './limits.ts';
import type { Command, Ending, LimitName } from './sandbox.ts';

export type Watch = () => Promise<LimitName | undefined>;

/** The commands of one box. They share its limits, so a breach ends them all. */
export class Running {
  readonly #commands = new Map<Supervised, Command>();
  readonly #stopWatching: (() => void)[];
  #closed = false;

  /** Each watch runs on its own, so that a slow one never holds up the others. */
  constructor(watches: Watch[], everyMs = WATCH_INTERVAL_MS) {
    this.#stopWatching = watches.map((watch) => {
      let busy = false;
      const look = async () => {
        busy = true;
        const limit = await watch().catch(() => undefined);
        if (limit) await this.end({ cause: 'limit', limit });
        busy = false;
      };
      return every(systemClock, everyMs, () => {
        if (!busy && this.#commands.size > 0) void look();
      });
    });
  }

  /** `prepare` does the slow part and returns the step that starts the command. */
  async start(command: Command, prepare: () => Promise<() => Supervised>): Promise<Supervised> {
    const isCalledOff = () => this.#closed || command.signal?.aborted;
    try {
      checkCommand(command);
      if (command.timeoutMs <= 0) return neverStarted({ cause: 'timeout' });
      const launch = isCalledOff() ? undefined : await prepare();
      if (!launch || isCalledOff()) return neverStarted({ cause: 'stopped' });
      const started = launch();
      this.#commands.set(started, command);
      void started.ended.then(() => this.#commands.delete(started));
      return started;
    } catch (error) {
      return launchFailure(error);
    }
  }

  async end(cause: Ending, which: (command: Command) => boolean = () => true): Promise<void> {
    const chosen = [...this.#commands].filter(([, command]) => which(command));
    await Promise.all(chosen.map(([started]) => started.end(cause)));
  }

  close(): Promise<void> {
    this.#closed = true;
    for (const stop of this.#stopWatching) stop();
    return this.end({ cause: 'stopped' });
  }
}
