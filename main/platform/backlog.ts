import type { Cancel, Clock } from './clock.ts';

const SLICE_MS = 8;

/** Bulk work, done in slices short enough that nothing else in the process has to wait. */
export class Backlog<Item> {
  readonly #clock: Clock;
  readonly #pauseMs: number;
  readonly #workOn: (slice: Iterable<Item>) => void;
  readonly #items = new Set<Item>();
  #emptied = Promise.withResolvers<void>();
  #cancel: Cancel | undefined;
  #isArriving = false;

  /** `workOn` must not throw. Items that it does not draw from the slice stay for the next one. */
  constructor(clock: Clock, pauseMs: number, workOn: (slice: Iterable<Item>) => void) {
    this.#clock = clock;
    this.#pauseMs = pauseMs;
    this.#workOn = workOn;
  }

  get size(): number {
    return this.#items.size;
  }

  add(item: Item): void {
    this.#items.add(item);
    this.#isArriving = true;
    this.#schedule(this.#pauseMs);
  }

  emptied(): Promise<void> {
    return this.size === 0 ? Promise.resolve() : this.#emptied.promise;
  }

  workOneSlice(): void {
    this.#workOn(this.#slice());
    if (this.size > 0) this.#scheduleInLull();
    else this.clear();
  }

  clear(): void {
    this.#cancel?.();
    this.#cancel = undefined;
    this.#items.clear();
    this.#emptied.resolve();
    this.#emptied = Promise.withResolvers();
  }

  #schedule(pauseMs: number, action = () => this.workOneSlice()): void {
    this.#cancel ??= this.#clock.after(pauseMs, () => {
      this.#cancel = undefined;
      action();
    });
  }

  /** A burst that is still being read goes first, since what matters may be right behind it. */
  #scheduleInLull(since = this.#clock.now()): void {
    this.#isArriving = false;
    this.#schedule(Math.min(this.#pauseMs, 1), () => {
      // The clock may have been set back.
      const waitedMs = Math.abs(this.#clock.now() - since);
      if (this.#isArriving && waitedMs < this.#pauseMs) this.#scheduleInLull(since);
      else this.workOneSlice();
    });
  }

  *#slice(): Iterable<Item> {
    const end = performance.now() + SLICE_MS;
    for (const item of this.#items) {
      this.#items.delete(item);
      yield item;
      if (performance.now() > end) return;
    }
  }
}
