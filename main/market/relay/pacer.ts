import type { Cancel, Clock } from '../../platform/clock.ts';

/** Lower goes first. */
export const PRIORITY = { result: 0, claim: 1, presence: 2, note: 3 } as const;
export type Priority = (typeof PRIORITY)[keyof typeof PRIORITY];

// The relay allows 60 events a minute, and 50 frames in 5 s, which our requests share. The windows
// are a little longer than the relay's, because events do not reach it as evenly as they leave.
const MINUTE = { ms: 61_000, events: 60 };
const BURST = { ms: 5500, events: 30 };
// Notes stop here, so that a claim or a result never waits for the rest of a minute behind them.
const NOTE_SHARE = 0.5;

interface Waiter {
  priority: Priority;
  proceed: () => void;
}

/** Keeps events within the relay's rate, and lets the most urgent go first. */
export class Pacer {
  readonly #clock: Clock;
  readonly #waiting: Waiter[] = [];
  #sentAt: number[] = [];
  #pause = { at: 0, ms: 0 };
  #throttled: boolean;
  #cancelTimer: Cancel | undefined;

  /** A loopback relay is not throttled until it asks to be. */
  constructor(clock: Clock, throttled: boolean) {
    this.#clock = clock;
    this.#throttled = throttled;
  }

  /** Resolves when one more event may be sent. */
  turn(priority: Priority, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const leave = () => {
        this.#waiting.splice(this.#waiting.indexOf(waiter), 1);
        reject(signal.reason);
        this.#serve();
      };
      const proceed = () => {
        signal.removeEventListener('abort', leave);
        resolve();
      };
      const waiter = { priority, proceed };
      signal.addEventListener('abort', leave, { once: true });
      const lastAhead = this.#waiting.findLastIndex((other) => other.priority <= priority);
      this.#waiting.splice(lastAhead + 1, 0, waiter);
      this.#serve();
    });
  }

  slowDown(waitMs: number): void {
    this.#throttled = true;
    this.#pause = { at: this.#clock.now(), ms: waitMs };
  }

  #serve(): void {
    this.#cancelTimer?.();
    for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
      const wait = this.#waitMs(next.priority);
      if (wait > 0) {
        this.#cancelTimer = this.#clock.after(wait, () => this.#serve());
        return;
      }
      this.#sentAt = [...this.#sentAt.slice(1 - MINUTE.events), this.#clock.now()];
      this.#waiting.shift();
      next.proceed();
    }
  }

  #waitMs(priority: Priority): number {
    if (!this.#throttled) return 0;
    const now = this.#clock.now();
    // If the clock was set back, these times lie ahead and would block for that long.
    this.#sentAt = this.#sentAt.map((at) => Math.min(at, now));
    this.#pause.at = Math.min(this.#pause.at, now);
    const share = priority === PRIORITY.note ? NOTE_SHARE : 1;
    const opensAt = [MINUTE, BURST].map(
      ({ ms, events }) => (this.#sentAt.at(-events * share) ?? -Infinity) + ms,
    );
    return Math.max(this.#pause.at + this.#pause.ms, ...opensAt) - now;
  }
}
