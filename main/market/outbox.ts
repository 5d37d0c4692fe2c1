import type { Filter } from 'nostr-tools/filter';
import { type Clock, sleep, unixNow } from '../platform/clock.ts';
import type { Log } from '../platform/log.ts';
import { explain, type Reason, reasonOf } from '../platform/problem.ts';
import { backoffMs } from '../platform/retry.ts';
import type { NostrEvent, Signer } from '../protocol/events.ts';
import type { Outgoing } from '../protocol/job.ts';
import { firstValue } from '../protocol/tags.ts';
import { turnIdOf } from '../protocol/trade-event.ts';
import { makeWrap, reviewMessage } from '../protocol/wrap.ts';
import type { RelayConnection } from './relay/connection.ts';
import { PRIORITY, type Priority } from './relay/pacer.ts';
import type { Publisher } from './relay/publisher.ts';
import type { Store } from '../home/store/store.ts';
import type { OfferEvents } from './offer-events.ts';
import type { Trades } from './trades.ts';

const PRIORITY_OF = {
  result: PRIORITY.result,
  // It frees the buyer's funds.
  'failure report': PRIORITY.claim,
  claim: PRIORITY.claim,
  'review request': PRIORITY.presence,
  'progress note': PRIORITY.note,
  release: PRIORITY.note,
  refusal: PRIORITY.note,
} satisfies Record<string, Priority>;

export type Purpose = keyof typeof PRIORITY_OF;

interface Entry {
  id: number;
  offerId: string;
  purpose: Purpose;
  event: NostrEvent;
  envelope: Outgoing['envelope'];
  expiresAt: number;
}

interface OutboxParts {
  store: Store;
  clock: Clock;
  log: Log;
  signer: Signer;
  relay: RelayConnection;
  publisher: Publisher;
  events: OfferEvents;
  trades: Trades;
}

/** Signed events that stay on disk until the relay has said OK to them. */
export class Outbox {
  readonly #parts: OutboxParts;
  readonly #sending = new Map<number, { stop: AbortController; done: Promise<unknown> }>();
  #running = false;

  constructor(parts: OutboxParts) {
    this.#parts = parts;
  }

  get size(): number {
    return this.#sending.size;
  }

  /** Signs and records it inside the caller's transaction, and sends it after the commit. */
  queue(offerId: string, purpose: Purpose, { draft, envelope }: Outgoing, expiresAt: number): void {
    const { store, signer, clock, events } = this.#parts;
    const event = signer.sign({ ...draft, created_at: unixNow(clock) });
    events.add(offerId, event);
    const [row] = store.all<{ id: number }>(
      'INSERT INTO outbox VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id',
      offerId,
      purpose,
      JSON.stringify(event),
      JSON.stringify(envelope ?? null),
      expiresAt,
    );
    if (!row) return;
    store.afterCommit(() =>
      this.#begin({ id: row.id, offerId, purpose, event, envelope, expiresAt }),
    );
  }

  /** Drops what has become pointless, if it is still unsent. */
  withdraw(offerId: string, purpose: Purpose): void {
    const { store } = this.#parts;
    const sql = 'DELETE FROM outbox WHERE offer_id = ? AND purpose = ? RETURNING id';
    for (const { id } of store.all<{ id: number }>(sql, offerId, purpose)) {
      store.afterCommit(() => this.#sending.get(id)?.stop.abort());
    }
  }

  /** Sends whatever is recorded and not already on its way. */
  resume(): void {
    this.#running = true;
    const rows = this.#parts.store.all<Record<keyof Entry, never>>(
      `SELECT id, offer_id AS offerId, purpose, event, envelope, expires_at AS expiresAt
       FROM outbox ORDER BY id`,
    );
    for (const row of rows) {
      this.#begin({ ...row, event: JSON.parse(row.event), envelope: JSON.parse(row.envelope) });
    }
  }

  async emptied(): Promise<void> {
    await Promise.all([...this.#sending.values()].map(({ done }) => done));
  }

  stop(): void {
    this.#running = false;
    for (const { stop } of this.#sending.values()) stop.abort();
  }

  #begin(entry: Entry): void {
    if (!this.#running || this.#sending.has(entry.id)) return;
    const stop = new AbortController();
    const done = this.#deliver(entry, stop.signal)
      // Withdrawn, stopped, or the disk failed. What is still recorded is resumed later.
      .catch(() => {})
      .finally(() => this.#sending.delete(entry.id));
    this.#sending.set(entry.id, { stop, done });
  }

  async #deliver(entry: Entry, signal: AbortSignal): Promise<void> {
    const { clock, relay } = this.#parts;
    const unwrapped = new Set(entry.envelope?.recipients);
    let last: Reason | undefined;
    for (let failures = 1; ; failures++) {
      await relay.whenOnline(signal);
      if (clock.now() > entry.expiresAt)
        return this.#finish(entry, 'expired before it could be sent');
      try {
        const alreadyThere = last?.code === 'stale_event' && (await this.#renew(entry, signal));
        if (!alreadyThere) await this.#send(entry, unwrapped, signal);
        break;
      } catch (error) {
        signal.throwIfAborted();
        const reason = reasonOf(error);
        if (reason.code !== last?.code) this.#report(entry, reason);
        // A result is worth money, so it outlasts a relay that refuses it for a while.
        if (reason.code === 'event_refused' && entry.purpose !== 'result') {
          return this.#finish(entry, 'was given up');
        }
        last = reason;
        await sleep(clock, backoffMs(failures, 30_000), signal);
      }
    }
    signal.throwIfAborted();
    this.#finish(entry, 'was confirmed by the relay');
  }

  async #send(entry: Entry, unwrapped: Set<string>, signal: AbortSignal): Promise<void> {
    const { publisher, signer, clock } = this.#parts;
    const priority = PRIORITY_OF[entry.purpose];
    const { text = '', holdsEvent } = entry.envelope ?? {};
    const message = holdsEvent ? reviewMessage(entry.event) : text;
    // V2.1: wraps go first, and each try makes a fresh one.
    for (const recipient of unwrapped) {
      const wrap = () => makeWrap(signer, recipient, message, unixNow(clock));
      await publisher.publish(wrap, priority, signal);
      unwrapped.delete(recipient);
    }
    if (!holdsEvent) await publisher.publish(() => entry.event, priority, signal);
  }

  /**
   * Signs a stale event anew, unless the relay has it after all: an award names one claim id, and
   * a buyer binds one result. Says whether the relay has it.
   */
  async #renew(entry: Entry, signal: AbortSignal): Promise<boolean> {
    const { relay, store, signer, clock, events } = this.#parts;
    const { id, kind, pubkey } = entry.event;
    const filters: Filter[] = [{ ids: [id], kinds: [kind] }];
    // The copy that a backup came from may have signed this result anew, under another id.
    const isResult = entry.purpose === 'result';
    if (isResult) filters.push({ kinds: [kind], authors: [pubkey], '#e': [entry.offerId] });
    const sent = (await relay.query(filters)).find(
      (one) =>
        one.id === id ||
        (isResult &&
          one.kind === kind &&
          one.pubkey === pubkey &&
          turnIdOf(one) === turnIdOf(entry.event) &&
          // A repair follows an earlier result of its turn.
          firstValue(one, 'commit') === firstValue(entry.event, 'commit')),
    );
    signal.throwIfAborted();
    if (sent && sent.id !== id) store.transaction(() => events.add(entry.offerId, sent));
    if (sent) return true;
    const event = signer.sign({ ...entry.event, created_at: unixNow(clock) });
    store.transaction(() => {
      events.add(entry.offerId, event);
      store.run('UPDATE outbox SET event = ? WHERE id = ?', JSON.stringify(event), entry.id);
    });
    entry.event = event;
    return false;
  }

  #report({ offerId, purpose }: Entry, reason: Reason): void {
    const { log, trades } = this.#parts;
    const sentence = `Our ${purpose} has not reached the relay. ${explain(reason)}`;
    log.warn(`Offer ${offerId.slice(0, 8)}: ${sentence}`);
    trades.note(offerId, sentence);
  }

  #finish({ id, offerId, purpose }: Entry, outcome: string): void {
    const { store, trades } = this.#parts;
    store.transaction(() => {
      store.run('DELETE FROM outbox WHERE id = ?', id);
      trades.note(offerId, `Our ${purpose} ${outcome}.`);
    });
  }
}
