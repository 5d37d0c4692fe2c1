import { type Clock, sleep } from './clock.ts';

/** The wait after a number of failures in a row: half a second at first, then doubling, with jitter. */
export function backoffMs(failures: number, longestMs = 60_000): number {
  return Math.min(500 * 2 ** (failures - 1), longestMs) * (0.75 + Math.random() / 4);
}

export interface RetryOptions {
  clock: Clock;
  signal?: AbortSignal;
  /** False ends the retries with this error. */
  shouldRetry: (error: unknown, failures: number) => boolean;
}

export async function retry<T>(action: () => Promise<T>, options: RetryOptions): Promise<T> {
  for (let failures = 1; ; failures++) {
    options.signal?.throwIfAborted();
    try {
      return await action();
    } catch (error) {
      if (options.signal?.aborted || !options.shouldRetry(error, failures)) throw error;
      await sleep(options.clock, backoffMs(failures), options.signal);
    }
  }
}
