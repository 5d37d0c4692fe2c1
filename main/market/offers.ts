import type { Reason } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import type { NostrEvent } from '../protocol/events.ts';
import type { FeedbackCode, Job, Offer } from '../protocol/job.ts';
import { withoutTaskMark } from '../protocol/swarms.ts';
import type { Store } from '../home/store/store.ts';
import type { Verdict } from './views.ts';

export type OperatorChoice = 'approved' | 'skipped';

export interface Decided {
  verdict: Verdict;
  reason: Reason;
}

// A buyer may name any 64-bit deadline; this is the last moment that a Date can hold.
const END_OF_TIME_MS = 8.64e15;

export function deadlineMs(offer: Pick<Offer, 'deadline'>): number {
  return Math.min(offer.deadline * 1000, END_OF_TIME_MS);
}

/** How a private task and its offer find each other, whichever arrives first. */
export function contentKey(author: string, commitment: string): string {
  return `${author}:${commitment}`;
}

function titleOf(offer: Offer): string {
  const firstLine = /\S.*/.exec(withoutTaskMark(offer.brief?.task ?? ''))?.[0];
  return oneLine(firstLine ?? (offer.brief ? 'Blank task' : 'Private task'), 200);
}

/** Every verified offer that the seat has seen, with what it decided. */
export class Offers {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  has(id: string): boolean {
    return this.#store.get('SELECT 1 FROM offers WHERE id = ?', id) !== undefined;
  }

  /** Undefined also for an offer that could not be parsed. */
  find(id: string): Offer | undefined {
    const sql = 'SELECT body FROM offers WHERE id = ? AND lane IS NOT NULL';
    const row = this.#store.get<{ body: string }>(sql, id);
    return row && (JSON.parse(row.body) as Offer);
  }

  add(offer: Offer, { verdict, reason }: Decided): void {
    const awaited = !offer.brief && offer.content;
    this.#insert(offer.event, {
      lane: offer.lane,
      title: titleOf(offer),
      amount: offer.amount,
      targeted: Number(offer.target !== undefined),
      deadline: deadlineMs(offer),
      awaited: awaited ? contentKey(offer.buyer, awaited.commitment) : null,
      verdict,
      decision: JSON.stringify(reason),
      body: JSON.stringify(offer),
    });
  }

  addUnreadable(event: NostrEvent, reason: Reason): void {
    this.#insert(event, {
      lane: null,
      title: 'Unreadable offer',
      amount: 0,
      targeted: 0,
      deadline: 0,
      awaited: null,
      verdict: 'unreadable',
      decision: JSON.stringify(reason),
      body: JSON.stringify({ event }),
    });
    this.#store.changed('seat');
  }

  /** Says whether the decision is a new one. */
  decide(id: string, { verdict, reason }: Decided): boolean {
    const sql = 'UPDATE offers SET verdict = ?, decision = ? WHERE id = ? AND decision <> ?';
    const decision = JSON.stringify(reason);
    const changed = this.#store.run(sql, verdict, decision, id, decision) > 0;
    if (changed) this.#store.changed('offers', id);
    return changed;
  }

  awaitingContent(key: string): Offer[] {
    const sql = 'SELECT body FROM offers WHERE awaited_content = ?';
    return this.#store.all<{ body: string }>(sql, key).map(({ body }) => JSON.parse(body) as Offer);
  }

  attachBrief(job: Job): void {
    const sql = 'UPDATE offers SET body = ?, title = ?, awaited_content = NULL WHERE id = ?';
    this.#store.run(sql, JSON.stringify(job), titleOf(job), job.id);
    this.#store.changed('offers', job.id);
  }

  isWaiting(id: string): boolean {
    const sql = "SELECT 1 FROM offers WHERE id = ? AND verdict = 'waiting'";
    return this.#store.get(sql, id) !== undefined;
  }

  choiceFor(id: string): OperatorChoice | undefined {
    const sql = 'SELECT operator_choice AS choice FROM offers WHERE id = ?';
    return this.#store.get<{ choice: OperatorChoice | null }>(sql, id)?.choice ?? undefined;
  }

  choose(id: string, choice: OperatorChoice): void {
    this.#store.run('UPDATE offers SET operator_choice = ? WHERE id = ?', choice, id);
  }

  /** True the first time for each offer and code. */
  noteRefusal(id: string, code: FeedbackCode): boolean {
    const sql = `UPDATE offers SET refusals = json_insert(refusals, '$[#]', :code)
      WHERE id = :id AND :code NOT IN (SELECT value FROM json_each(refusals))`;
    return this.#store.run(sql, { id, code }) > 0;
  }

  /** The best price first, then the oldest: the same order whatever order they arrived in. */
  waitingIds(): string[] {
    const sql = `SELECT id FROM offers WHERE verdict = 'waiting' ORDER BY amount DESC, created_at, id`;
    return this.#store.all<{ id: string }>(sql).map(({ id }) => id);
  }

  /** Skipped offers that new settings could still let us claim. */
  stillOpenIds(now: number, madeSince: number): string[] {
    const sql = `SELECT id FROM offers INDEXED BY offers_by_time
      WHERE created_at >= ? AND verdict = 'skipped' AND deadline > ?
        AND decision ->> 'code' != 'other_seller'
      ORDER BY amount DESC, created_at, id`;
    return this.#store.all<{ id: string }>(sql, madeSince, now).map(({ id }) => id);
  }

  #insert(event: NostrEvent, columns: Record<string, string | number | null>): void {
    this.#store.run(
      `INSERT INTO offers (id, buyer, created_at, lane, title, amount, targeted, deadline,
         awaited_content, verdict, decision, body)
       VALUES (:id, :buyer, :createdAt, :lane, :title, :amount, :targeted, :deadline,
         :awaited, :verdict, :decision, :body)`,
      { id: event.id, buyer: event.pubkey, createdAt: event.created_at, ...columns },
    );
    this.#store.changed('offers', event.id);
  }
}
