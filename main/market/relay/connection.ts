import type { Filter } from 'nostr-tools/filter';
import { type Cancel, type Clock, every } from '../../platform/clock.ts';
import { Listeners } from '../../platform/listeners.ts';
import type { Log } from '../../platform/log.ts';
import { explain, Problem, type Reason, reasonOf } from '../../platform/problem.ts';
import { backoffMs } from '../../platform/retry.ts';
import { isGenuine, type NostrEvent, type Signer } from '../../protocol/events.ts';
import { RateLimited } from './refusals.ts';
import { ANSWER_TIMEOUT_MS, noAnswer, RelaySession } from './session.ts';

const SILENCE_MS = 20_000;
const LONGEST_RECONNECT_WAIT_MS = 30_000;
// A relay that lets us in and drops us at once must not reset the backoff.
const STABLE_AFTER_MS = 3000;
// Live events would keep a request alive for good if the end of its stored ones were lost.
const LONGEST_SCAN_MS = 5 * 60_000;

export interface Subscription {
  /** Asked again for each request, so that it can follow a cursor. */
  filters(): Filter[];
  /** Well-shaped, but not yet verified. */
  onEvent(event: NostrEvent): void;
  onCaughtUp?(): void;
}

export interface RelayOptions {
  url: string;
  signer: Signer;
  clock: Clock;
  log: Log;
}

/** A connection that stays up: it signs in, resubscribes, tests a silent socket and reconnects. */
export class RelayConnection {
  readonly #options: RelayOptions;
  readonly #subscriptions = new Map<Subscription, Cancel | undefined>();
  readonly #changes = new Listeners();
  #session: RelaySession | undefined;
  #cancelTimer: Cancel | undefined;
  #running = false;
  #failures = 0;
  #onlineSince = Infinity;

  state: 'connecting' | 'online' | 'offline' = 'offline';
  /** Why it is offline. */
  reason: Reason | undefined;
  /** Also called after each further sign-in on the same socket. */
  readonly onChange = this.#changes.add;

  constructor(options: RelayOptions) {
    this.#options = options;
  }

  get url(): string {
    return this.#options.url;
  }

  start(): void {
    if (this.#running) return;
    this.#running = true;
    this.state = 'connecting';
    this.#connect();
  }

  stop(): Promise<void> {
    this.#running = false;
    this.#session?.end(new Problem('stopped', 'The connection was closed.'));
    this.#cancelTimer?.();
    return Promise.resolve();
  }

  /** Drops the socket, if any, and connects now. */
  reconnect(): void {
    if (!this.#running) return;
    this.#session?.end(new Problem('reconnecting', 'Reconnecting to the relay.'));
    this.#failures = 0;
    this.#connect();
  }

  whenOnline(signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const settle = () => {
        if (!signal?.aborted && !this.#session?.signedIn) return;
        stopListening();
        signal?.removeEventListener('abort', settle);
        if (signal?.aborted) reject(signal.reason);
        else resolve();
      };
      const stopListening = this.onChange(settle);
      signal?.addEventListener('abort', settle);
      settle();
    });
  }

  subscribe(subscription: Subscription): Cancel {
    this.#subscriptions.set(subscription, undefined);
    this.#request(subscription);
    return () => {
      this.#subscriptions.get(subscription)?.();
      this.#subscriptions.delete(subscription);
    };
  }

  /** Resolves only on the relay's OK. */
  async publish(event: NostrEvent): Promise<void> {
    const session = this.#signedInSession();
    try {
      await session.publish(event);
    } catch (error) {
      if (reasonOf(error).code === 'no_answer') this.#testLiveness(session);
      throw error;
    }
  }

  /** The genuine stored events that match. */
  async query(filters: Filter[]): Promise<NostrEvent[]> {
    const events: NostrEvent[] = [];
    await this.scan(filters, (event) => {
      if (isGenuine(event)) events.push(event);
    });
    return events;
  }

  /** Streams the stored events that match, unverified. */
  scan(filters: Filter[], onEvent: (event: NostrEvent) => void): Promise<void> {
    return new Promise((resolve, reject) => {
      const { clock } = this.#options;
      let lastEventAt = clock.now();
      const giveUpAt = lastEventAt + LONGEST_SCAN_MS;
      const finish = (problem?: Problem) => {
        cancelTimeout();
        close();
        if (problem) reject(problem);
        else resolve();
      };
      const close = this.#signedInSession().request({
        filters,
        onEvent(event) {
          lastEventAt = clock.now();
          onEvent(event);
        },
        onStoredEnd: () => finish(),
        onClosed: finish,
      });
      const cancelTimeout = every(clock, ANSWER_TIMEOUT_MS, () => {
        const stalled = clock.now() - lastEventAt >= ANSWER_TIMEOUT_MS / 2;
        if (stalled || clock.now() >= giveUpAt) finish(noAnswer());
      });
    });
  }

  #signedInSession(): RelaySession {
    if (this.#session?.signedIn) return this.#session;
    throw new Problem('relay_down', this.reason?.sentence ?? 'Not signed in to the relay.');
  }

  #connect(): void {
    this.#cancelTimer?.();
    const session: RelaySession = new RelaySession({
      ...this.#options,
      onSignedIn: () => this.#onSignedIn(session),
      onEnd: (problem) => this.#onEnd(problem),
    });
    this.#session = session;
  }

  #onSignedIn(session: RelaySession): void {
    const { clock, log, url } = this.#options;
    if (this.state !== 'online') log.info(`Signed in to the relay ${url}.`);
    this.state = 'online';
    this.reason = undefined;
    this.#onlineSince = Math.min(this.#onlineSince, clock.now());
    this.#cancelTimer?.();
    this.#cancelTimer = every(clock, SILENCE_MS, () => {
      if (clock.now() - session.lastHeardAt >= SILENCE_MS) this.#testLiveness(session);
    });
    for (const subscription of this.#subscriptions.keys()) this.#request(subscription);
    this.#changes.emit();
  }

  #onEnd(problem: Problem): void {
    const { clock, log } = this.#options;
    this.#session = undefined;
    this.#cancelTimer?.();
    for (const cancel of this.#subscriptions.values()) cancel?.();
    if (clock.now() - this.#onlineSince >= STABLE_AFTER_MS) this.#failures = 0;
    this.#onlineSince = Infinity;
    const reason = reasonOf(problem);
    if (this.#running) {
      if (reason.sentence !== this.reason?.sentence) log.warn(`${explain(reason)} Trying again.`);
      const wait = backoffMs(this.#failures++, LONGEST_RECONNECT_WAIT_MS);
      this.#cancelTimer = clock.after(wait, () => this.#connect());
    }
    this.state = 'offline';
    this.reason = reason;
    this.#changes.emit();
  }

  #request(subscription: Subscription, failures = 0): void {
    const { clock, log } = this.#options;
    this.#subscriptions.get(subscription)?.();
    if (!this.#session?.signedIn) return;
    const close = this.#session.request({
      filters: subscription.filters(),
      onEvent: (event) => subscription.onEvent(event),
      onStoredEnd: () => subscription.onCaughtUp?.(),
      onClosed: (problem) => {
        if (failures === 0) log.warn(`A subscription was closed. ${problem.message} Trying again.`);
        const wait = problem instanceof RateLimited ? problem.waitMs : backoffMs(failures + 1);
        const retry = () => this.#request(subscription, failures + 1);
        this.#subscriptions.set(subscription, clock.after(wait, retry));
      },
    });
    this.#subscriptions.set(subscription, close);
  }

  // An open socket proves nothing: only an answer to a request does.
  #testLiveness(session: RelaySession): void {
    const own = { kinds: [0], authors: [this.#options.signer.pubkey], limit: 0 };
    this.scan([own], () => {}).catch((error: unknown) => {
      if (reasonOf(error).code === 'no_answer') session.end(noAnswer());
    });
  }
}
