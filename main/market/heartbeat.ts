import { type Cancel, sleep, unixNow } from '../platform/clock.ts';
import { explain, type Reason, reasonOf } from '../platform/problem.ts';
import { backoffMs } from '../platform/retry.ts';
import type { NostrEvent } from '../protocol/events.ts';
import { buildHeartbeat, readHeartbeat } from '../protocol/heartbeat.ts';
import { PRIORITY } from './relay/pacer.ts';
import type { SeatContext } from './context.ts';
import { listingOf, workingAgents, type ListingParts } from './listing.ts';

type HeartbeatParts = Pick<
  SeatContext,
  | 'store'
  | 'clock'
  | 'log'
  | 'signer'
  | 'config'
  | 'relay'
  | 'slots'
  | 'agents'
  | 'trades'
  | 'publisher'
  | 'holds'
  | 'stopping'
  | 'survive'
> &
  ListingParts;

// V2.18: a change of load is announced at most this often.
const LOAD_UPDATE_MS = 15_000;
// V2.18: how long a beat counts as online.
const ONLINE_MS = 750_000;
const FAREWELL_TIMEOUT_MS = 5000;
const LAST_DATE = 'heartbeat-date';
const REMEMBERED_BEATS = 50;

/** §4.2: says what the seat offers, and notices when another copy of it says so too. */
export class Heartbeat {
  readonly #context: HeartbeatParts;
  #ownIds: string[] = [];
  #date: number;
  readonly #dateAtStart: number;
  #announced: { terms: string; load: string; at: number } | undefined;
  #cancelTimer: Cancel | undefined;
  #cancelTwinTimer: Cancel | undefined;
  #sending = false;
  #failures = 0;

  /** When the relay last said OK to one. */
  confirmedAt: number | undefined;
  /** Why the relay did not take the latest one. */
  refusal: Reason | undefined;

  constructor(context: HeartbeatParts) {
    this.#context = context;
    this.#date = this.#dateAtStart = context.store.fact<number>(LAST_DATE) ?? 0;
  }

  /** Announces as soon as what has changed deserves it; `now` announces regardless. */
  update({ now = false } = {}): void {
    if (now) this.#announced = undefined;
    if (!this.#sending) this.#schedule(0, () => this.#beatIfDue());
  }

  /** §4.2: the last word on a clean exit is `accepting=n`. Call once the seat is stopping. */
  async farewell(): Promise<void> {
    this.stop();
    if (!this.#mayBeat() || this.#ownIds.length === 0) return;
    const patience = new AbortController();
    await Promise.race([
      this.#publish(patience.signal),
      sleep(this.#context.clock, FAREWELL_TIMEOUT_MS, patience.signal),
    ]).catch(() => {});
    patience.abort();
  }

  stop(): void {
    this.#cancelTimer?.();
    this.#cancelTwinTimer?.();
  }

  /** Takes a verified heartbeat under our own key. */
  noticeOwn(event: NostrEvent, live: boolean): void {
    const { holds, clock } = this.#context;
    if (this.#ownIds.includes(event.id)) return;
    const superseded = event.created_at < this.#date;
    this.#date = Math.max(this.#date, event.created_at);
    // A stored beat may be all that is left of a copy that crashed; only a live one proves a twin.
    const read = readHeartbeat(event);
    const replayed = superseded || event.created_at <= this.#dateAtStart;
    if (live && read.ok && !replayed) {
      holds.set('twin_seat', read.value.accepting);
      this.#cancelTwinTimer?.();
      this.#cancelTwinTimer = clock.after(ONLINE_MS, () => holds.set('twin_seat', false));
    }
    // The relay keeps only the newest beat, so ours must be said again to be seen.
    if (!live && !superseded) this.update({ now: true });
  }

  // A copy that has stepped aside stays silent, or it would overwrite the live copy's listing.
  #mayBeat(): boolean {
    const { config, relay, holds } = this.#context;
    const aside = holds.has('twin_seat') || holds.has('retired');
    return config().seller_heartbeat.enabled && relay.state === 'online' && !aside;
  }

  #beatIfDue(): void {
    const { clock, config, stopping } = this.#context;
    if (!this.#mayBeat()) return;
    const state = this.#state();
    const last = this.#announced;
    const intervalMs = config().seller_heartbeat.interval_secs * 1000;
    const gapMs = last?.load === state.load ? intervalMs : Math.min(LOAD_UPDATE_MS, intervalMs);
    const waitMs = last?.terms === state.terms ? Math.min(last.at + gapMs - clock.now(), gapMs) : 0;
    if (waitMs > 0) return this.#schedule(waitMs, () => this.#beatIfDue());
    this.#sending = true;
    this.#announced = { ...state, at: clock.now() };
    void this.#publish(stopping.signal).then(
      () => this.#settle(undefined),
      (error: unknown) => this.#settle(reasonOf(error)),
    );
  }

  #settle(refusal: Reason | undefined): void {
    const { clock, log, store, stopping } = this.#context;
    if (stopping.signal.aborted) return;
    if (refusal && refusal.code !== this.refusal?.code) {
      log.warn(`Our heartbeat has not reached the relay. ${explain(refusal)}`);
    }
    this.refusal = refusal;
    this.#failures = refusal ? this.#failures + 1 : 0;
    if (refusal) this.#announced = undefined;
    else this.confirmedAt = clock.now();
    store.changed('seat');
    this.#schedule(refusal ? backoffMs(this.#failures) : 0, () => {
      this.#sending = false;
      this.#beatIfDue();
    });
  }

  #publish(signal: AbortSignal): Promise<void> {
    return this.#context.publisher.publish(() => this.#sign(), PRIORITY.presence, signal);
  }

  #sign(): NostrEvent {
    const { signer, clock, store } = this.#context;
    // Of two beats in one second the relay keeps the lower id, so each is dated after the last.
    const now = unixNow(clock);
    this.#date = this.#date >= now && this.#date < now + 600 ? this.#date + 1 : now;
    const { draft } = buildHeartbeat({ ...this.#terms(), ...this.#load() });
    const event = signer.sign({ ...draft, created_at: this.#date });
    this.#ownIds = [...this.#ownIds.slice(-REMEMBERED_BEATS), event.id];
    try {
      store.setFact(LAST_DATE, this.#date);
    } catch (error) {
      // With a full disk it matters most that buyers hear `accepting=n`.
      this.#context.survive(error);
    }
    return event;
  }

  #state() {
    return { terms: JSON.stringify(this.#terms()), load: JSON.stringify(this.#load()) };
  }

  #terms() {
    const { agents, config } = this.#context;
    const { rateSats, accepting, mints, admitsPool, admitsTargeted } = listingOf(this.#context);
    return {
      rateSats,
      accepting,
      mints,
      admitsPool,
      admitsTargeted,
      agents: workingAgents(this.#context),
      configuredAgents: agents.statuses().length,
      capabilities: agents.capabilities(),
      takesFreeJobs: config().seller.accept_free_jobs,
    };
  }

  #load() {
    const { slots, trades } = this.#context;
    return { slots: slots.total, freeSlots: slots.free, inFlight: trades.count('awarded') };
  }

  #schedule(ms: number, action: () => void): void {
    this.#cancelTimer?.();
    if (!this.#context.stopping.signal.aborted)
      this.#cancelTimer = this.#context.clock.after(ms, action);
  }
}
