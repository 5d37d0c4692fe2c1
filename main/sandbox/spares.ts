import { type Cancel, systemClock } from '../platform/clock.ts';
import type { Box, BoxSpec } from './sandbox.ts';

/** An idle seat keeps no process for a job that may never come. */
const KEPT_MS = 60_000;

/** A box that was started ahead of its job. Nothing of any job has been in it, and it serves one only. */
export interface Spare {
  /** Undefined, with nothing changed, if it does not suit this job or has died meanwhile. */
  become(spec: BoxSpec): Box | undefined;
  discard(): Promise<void>;
}

/** Keeps at most one spare, so that a job need not wait for its sandbox to start. */
export class Spares {
  readonly #settings: () => string;
  readonly #discards = new Set<Promise<unknown>>();
  #kept: { spare: Promise<Spare | undefined>; settings: string } | undefined;
  #cancelTimer: Cancel | undefined;
  #closed = false;

  /** A spare that was made under other `settings` is not used. */
  constructor(settings: () => string) {
    this.#settings = settings;
  }

  /** A failure to start one goes unreported: the job's own start will meet and explain it. */
  keep(start: () => Promise<Spare | undefined>): void {
    if (this.#closed) return;
    this.#cancelTimer?.();
    // From a timer, so that the caller's own work, such as sending a claim, goes first.
    this.#cancelTimer = systemClock.after(0, () => {
      this.#kept ??= { spare: start().catch(() => undefined), settings: this.#settings() };
      this.#cancelTimer = systemClock.after(KEPT_MS, () => this.drop());
    });
  }

  async take(spec: BoxSpec): Promise<Box | undefined> {
    const kept = this.#release();
    const spare = await kept?.spare;
    let box: Box | undefined;
    try {
      return (box = kept?.settings === this.#settings() ? spare?.become(spec) : undefined);
    } finally {
      if (!box) this.#discard(kept?.spare);
    }
  }

  drop(): void {
    this.#discard(this.#release()?.spare);
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.drop();
    await Promise.all(this.#discards);
  }

  #release() {
    const kept = this.#kept;
    this.#cancelTimer?.();
    this.#kept = undefined;
    return kept;
  }

  #discard(spare: Promise<Spare | undefined> | undefined): void {
    if (!spare) return;
    const gone = spare.then((it) => it?.discard()).catch(() => {});
    this.#discards.add(gone);
    void gone.then(() => this.#discards.delete(gone));
  }
}
