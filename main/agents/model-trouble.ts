import type { Clock } from '../platform/clock.ts';
import { backoffMs } from '../platform/retry.ts';
import type { CallEnding } from './reply-ending.ts';

const PATIENCE_MS = 5 * 60_000;
const FAILURES_OF_A_PROBE = 3;
const MOST_REJECTIONS = 5;
const SPENT_QUOTA = /insufficient_quota|usage_limit|billing/;

/** The same request may do better later. */
export function mayPass(ending: CallEnding | undefined): boolean {
  if (ending?.kind !== 'error') return ending?.kind === 'cut';
  const { status, code } = ending;
  return status >= 500 || ([408, 409, 429].includes(status) && !SPENT_QUOTA.test(code));
}

/** Decides how long a turn waits for a model that keeps failing, whoever makes the retries. */
export class ModelTrouble {
  /** The latest of the failures in a row. */
  latest: CallEnding | undefined;
  readonly #clock: Clock;
  readonly #deadline: number;
  readonly #patient: boolean;
  #failures = 0;
  #rejections = 0;
  #since = 0;

  constructor(clock: Clock, deadline: number, patient: boolean) {
    this.#clock = clock;
    this.#deadline = deadline;
    this.#patient = patient;
  }

  /** True if more tries are pointless. Some agents would go on until the deadline. */
  givesUpAfter(ending: CallEnding): boolean {
    if (!mayPass(ending)) {
      this.#failures = 0;
      this.latest = undefined;
      if (ending.kind !== 'error') {
        this.#rejections = 0;
        return false;
      }
      // An agent can mend a 400, by compacting the conversation or leaving a feature out. Where
      // that does not help, one may pay for summary after summary.
      return [401, 402, 429].includes(ending.status) || ++this.#rejections >= MOST_REJECTIONS;
    }
    if (this.#failures++ === 0) this.#since = this.#clock.now();
    this.latest = ending;
    if (!this.#patient && this.#failures >= FAILURES_OF_A_PROBE) return true;
    return !this.#hasTime(askedWait(ending));
  }

  /** For an agent that has stopped trying. Undefined if there is no time to wait. */
  waitMs(ending: CallEnding): number | undefined {
    if (this.#failures === 0) this.#since = this.#clock.now();
    const wait = Math.max(askedWait(ending), backoffMs(Math.max(this.#failures, 1) + 1));
    return this.#patient && this.#hasTime(wait) ? wait : undefined;
  }

  #hasTime(waitMs: number): boolean {
    return this.#clock.now() + waitMs < Math.min(this.#deadline, this.#since + PATIENCE_MS);
  }
}

const askedWait = (ending: CallEnding) => (ending.kind === 'error' && ending.retryAfterMs) || 0;
