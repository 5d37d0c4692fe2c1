import type { NostrEvent } from '../protocol/events.ts';
import type { Store } from '../home/store/store.ts';

/** The verified events that follow each offer, ours included. */
export class OfferEvents {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  add(offerId: string, event: NostrEvent): void {
    this.#store.run(
      'INSERT OR IGNORE INTO offer_events VALUES (?, ?, ?, ?, ?, ?)',
      event.id,
      offerId,
      event.kind,
      event.pubkey,
      event.created_at,
      JSON.stringify(event),
    );
  }

  has(id: string): boolean {
    return this.#store.get('SELECT 1 FROM offer_events WHERE id = ?', id) !== undefined;
  }

  /** By time, then kind, then id: one order for every reader. */
  following(offerId: string, author?: string): NostrEvent[] {
    const sql = `SELECT event FROM offer_events
      WHERE offer_id = ? AND author = coalesce(?, author) ORDER BY created_at, kind, id`;
    const rows = this.#store.all<{ event: string }>(sql, offerId, author ?? null);
    return rows.map(({ event }) => JSON.parse(event) as NostrEvent);
  }

  /** The event with this id, if it has this kind and author and follows this offer. */
  find(
    id: string,
    expected: { offerId: string; kind: number; author: string },
  ): NostrEvent | undefined {
    const sql = `SELECT event FROM offer_events
      WHERE id = :id AND offer_id = :offerId AND kind = :kind AND author = :author`;
    const row = this.#store.get<{ event: string }>(sql, { id, ...expected });
    return row && (JSON.parse(row.event) as NostrEvent);
  }
}
