export type Cancel = () => void;

/** Time is passed in, so that tests can skew it, skip ahead and put the computer to sleep. */
export interface Clock {
  /** Milliseconds since the Unix epoch. */
  now(): number;
  after(ms: number, action: () => void): Cancel;
}

// setTimeout fires at once when given more than this, and a buyer chooses the deadline.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => Date.now(),
  after(ms, action) {
    const timer = setTimeout(action, Math.min(Math.max(ms, 0), LONGEST_TIMER_MS));
    return () => clearTimeout(timer);
  },
};

export function unixNow(clock: Clock): number {
  return Math.floor(clock.now() / 1000);
}

/** Rejects with the signal's reason if it is aborted first. */
export function sleep(clock: Clock, ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      cancel();
      reject(signal?.reason);
    };
    const cancel = clock.after(ms, () => {
      signal?.removeEventListener('abort', abort);
      resolve();
    });
    signal?.addEventListener('abort', abort, { once: true });
  });
}

export function every(clock: Clock, ms: number, action: () => void): Cancel {
  const tick = () => {
    cancel = clock.after(ms, tick);
    action();
  };
  let cancel = clock.after(ms, tick);
  return () => cancel();
}
