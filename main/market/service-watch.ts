import type { Cancel } from '../platform/clock.ts';
import { type Reason, reasonOf } from '../platform/problem.ts';
import { backoffMs } from '../platform/retry.ts';
import type { SeatContext } from './context.ts';

type WatchParts = Pick<SeatContext, 'clock' | 'relay' | 'holds' | 'stopping'>;

const SOON_MS = 75;
const HEALTHY_CHECK_MS = 60_000;
const LONGEST_RETRY_MS = 30_000;
// One lost request is no outage, and a new seat's repository takes a moment to appear.
const FAILURES_BEFORE_HOLD = 4;
const CLEAR_REFUSALS = [
  ['remote_denied', 'remote_unlinked', 'mint_unfit'],
  ['cannot_mount', 'no_image', 'pod_refused'],
].flat();

const CONSEQUENCE = {
  sandbox_down: 'The seat takes no work while it could not run it.',
  remote_down: 'The seat takes no work while it could not deliver it.',
  mint_down: 'The seat takes no work while it could not be paid for it.',
};

/** Holds the seat while a service that every job needs is failing, and resumes it unasked. */
export class ServiceWatch {
  readonly #context: WatchParts;
  readonly #hold: keyof typeof CONSEQUENCE;
  readonly #ask: () => Promise<unknown>;
  #cancelNext: Cancel | undefined;
  #checking = false;
  #failures = 0;

  constructor(context: WatchParts, hold: keyof typeof CONSEQUENCE, ask: () => Promise<unknown>) {
    this.#context = context;
    this.#hold = hold;
    this.#ask = ask;
    context.stopping.signal.addEventListener('abort', () => this.#cancelNext?.());
  }

  /** A check loads libraries the first time, so a heartbeat or a claim that is due goes before it. */
  checkSoon(): void {
    if (this.#context.stopping.signal.aborted) return;
    this.#cancelNext?.();
    this.#cancelNext = this.#context.clock.after(SOON_MS, () => this.checkNow());
  }

  /** Goes on by itself while the relay is online. Without it, the whole network may be gone. */
  checkNow(): void {
    const { relay, stopping } = this.#context;
    if (this.#checking || relay.state !== 'online' || stopping.signal.aborted) return;
    void this.check();
  }

  /** Also before the relay is online. It never rejects. */
  check(): Promise<void> {
    this.#cancelNext?.();
    this.#checking = true;
    return this.#ask().then(
      () => this.#answered(undefined),
      (error: unknown) => this.#answered(reasonOf(error)),
    );
  }

  #answered(failure: Reason | undefined): void {
    const { clock, holds, stopping } = this.#context;
    this.#checking = false;
    if (stopping.signal.aborted) return;
    this.#failures = failure ? this.#failures + 1 : 0;
    const waitMs = failure ? backoffMs(this.#failures, LONGEST_RETRY_MS) : HEALTHY_CHECK_MS;
    this.#cancelNext?.();
    this.#cancelNext = clock.after(waitMs, () => this.checkNow());
    if (!failure) return holds.set(this.#hold, false);
    if (this.#failures < FAILURES_BEFORE_HOLD && !CLEAR_REFUSALS.includes(failure.code)) return;
    const sentence = `${CONSEQUENCE[this.#hold]} ${failure.sentence}`;
    holds.set(this.#hold, true, { sentence, fix: failure.fix });
  }
}
