import type { Clock } from '../../platform/clock.ts';

/** So many uses for each key in a window that opens with the first. */
export class Quota {
  readonly #windows = new Map<string, { closesAt: number; used: number }>();
  readonly #clock: Clock;
  readonly #uses: number;
  readonly #windowMs: number;

  constructor(clock: Clock, uses: number, windowMs: number) {
    this.#clock = clock;
    this.#uses = uses;
    this.#windowMs = windowMs;
  }

  /** Counts one use, and gives the relay's refusal if it is one too many. */
  spend(key: string): string | undefined {
    const now = this.#clock.now();
    let window = this.#windows.get(key);
    if (!window || window.closesAt <= now) {
      window = { closesAt: now + this.#windowMs, used: 0 };
      this.#windows.set(key, window);
    }
    if (++window.used <= this.#uses) return undefined;
    return `rate-limited: quota exceeded; retry in ${Math.ceil((window.closesAt - now) / 1000)}s`;
  }
}
