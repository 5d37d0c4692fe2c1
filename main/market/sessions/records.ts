import type { Store } from '../../home/store/store.ts';
import type { Clock } from '../../platform/clock.ts';
import type { Reason } from '../../platform/problem.ts';
import type { FollowUp } from '../../protocol/follow-up.ts';
import { KIND } from '../../protocol/kinds.ts';
import { contentKey } from '../offers.ts';

export interface Session {
  offerId: string;
  /** When its latest turn began or ended. */
  activeAt: number;
  /** Why it takes no further turn. */
  ended?: Reason;
}

export interface StoredFollowUp extends FollowUp {
  offerId: string;
  /** One that is `taken` has a turn, and the buyer was told of one that is `refused`. */
  state: 'waiting' | 'taken' | 'refused' | 'dropped';
  reason?: Reason;
}

// V2.29.
const MOST_EXPIRY_NOTES = 8;

const reasonIn = (json: string | null) => (json ? (JSON.parse(json) as Reason) : undefined);

/** The offers whose missions a later turn may go on from. */
export function openSessionIds(store: Store): string[] {
  const sql = 'SELECT offer_id AS id FROM sessions WHERE ended IS NULL';
  return store.all<{ id: string }>(sql).map(({ id }) => id);
}

/** Which trades take further turns, and what their buyers have asked. */
export class SessionRecords {
  readonly #store: Store;
  readonly #clock: Clock;

  constructor(store: Store, clock: Clock) {
    this.#store = store;
    this.#clock = clock;
  }

  find(offerId: string): Session | undefined {
    return this.#sessions('offer_id = ?', offerId)[0];
  }

  /** Open ones with no turn under way. */
  parked(): Session[] {
    return this.#sessions(
      `ended IS NULL AND offer_id NOT IN (SELECT offer_id FROM turns WHERE state = 'awarded')`,
    );
  }

  open(offerId: string): void {
    const sql = 'INSERT OR IGNORE INTO sessions (offer_id, active_at) VALUES (?, ?)';
    this.#store.run(sql, offerId, this.#clock.now());
  }

  touch(offerId: string): void {
    const sql = 'UPDATE sessions SET active_at = ? WHERE offer_id = ?';
    this.#store.run(sql, this.#clock.now(), offerId);
  }

  /** Says whether it was open. A turn that is under way is still delivered. */
  end(offerId: string, reason: Reason): boolean {
    const sql = 'UPDATE sessions SET ended = ? WHERE offer_id = ? AND ended IS NULL';
    if (this.#store.run(sql, JSON.stringify(reason), offerId) === 0) return false;
    this.#store.changed('offers', offerId);
    this.#store.changed('seat');
    return true;
  }

  /** True for the first few follow-ups that come after the end. */
  mayNoteExpiry(offerId: string): boolean {
    const sql = `UPDATE sessions SET expiry_notes = expiry_notes + 1
      WHERE offer_id = ? AND expiry_notes < ${MOST_EXPIRY_NOTES}`;
    return this.#store.run(sql, offerId) > 0;
  }

  followUp(id: string): StoredFollowUp | undefined {
    return this.#followUps('id = ?', id)[0];
  }

  /** Oldest first, as are the next two. */
  followUpsOf(offerId: string): StoredFollowUp[] {
    return this.#followUps('offer_id = ?', offerId);
  }

  waiting(): StoredFollowUp[] {
    return this.#followUps(`state = 'waiting'`);
  }

  awaitingContent(key: string): StoredFollowUp[] {
    return this.#followUps(`state = 'waiting' AND awaited_content = ?`, key);
  }

  firstWaitingFor(offerId: string, turn: number): string | undefined {
    const sql = `SELECT id FROM follow_ups
      WHERE offer_id = ? AND state = 'waiting' AND body ->> 'turn' = ? ORDER BY created_at, rowid`;
    return this.#store.get<{ id: string }>(sql, offerId, turn)?.id;
  }

  countWaiting(offerId: string): number {
    const sql = `SELECT count(*) AS n FROM follow_ups WHERE offer_id = ? AND state = 'waiting'`;
    return this.#store.get<{ n: number }>(sql, offerId)?.n ?? 0;
  }

  /** With closes, and those that could not be read. */
  countWithoutTurn(offerId: string): number {
    const sql = `SELECT count(*) AS n FROM offer_events
      WHERE offer_id = ? AND kind = ${KIND.followUp} AND id NOT IN (SELECT id FROM turns)`;
    return this.#store.get<{ n: number }>(sql, offerId)?.n ?? 0;
  }

  /** Also once more, when a private one has met its wrap. */
  saveFollowUp(offerId: string, followUp: FollowUp): void {
    const { id, event, text, content } = followUp;
    const awaited = text === undefined && content && contentKey(event.pubkey, content.commitment);
    this.#store.run(
      `INSERT INTO follow_ups VALUES (:id, :offerId, :createdAt, 'waiting', NULL, :awaited, :body)
       ON CONFLICT DO UPDATE SET awaited_content = :awaited, body = :body`,
      {
        id,
        offerId,
        createdAt: event.created_at,
        awaited: awaited || null,
        body: JSON.stringify({ ...followUp, state: undefined, reason: undefined }),
      },
    );
    this.#store.changed('offers', offerId);
  }

  decide({ id, offerId }: StoredFollowUp, state: StoredFollowUp['state'], reason?: Reason): void {
    const sql = 'UPDATE follow_ups SET state = ?, reason = ? WHERE id = ?';
    this.#store.run(sql, state, reason ? JSON.stringify(reason) : null, id);
    this.#store.changed('offers', offerId);
  }

  #sessions(condition: string, ...values: string[]): Session[] {
    const sql = `SELECT offer_id AS offerId, active_at AS activeAt, ended FROM sessions WHERE ${condition}`;
    return this.#store
      .all<Omit<Session, 'ended'> & { ended: string | null }>(sql, ...values)
      .map((row) => ({ ...row, ended: reasonIn(row.ended) }));
  }

  #followUps(condition: string, ...values: string[]): StoredFollowUp[] {
    type Row = Pick<StoredFollowUp, 'offerId' | 'state'> & { reason: string | null; body: string };
    const sql = `SELECT offer_id AS offerId, state, reason, body FROM follow_ups
      WHERE ${condition} ORDER BY created_at, rowid`;
    return this.#store.all<Row>(sql, ...values).map(({ body, reason, ...row }) => ({
      ...(JSON.parse(body) as FollowUp),
      ...row,
      reason: reasonIn(reason),
    }));
  }
}
