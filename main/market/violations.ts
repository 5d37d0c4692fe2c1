import type { NostrEvent } from '../protocol/events.ts';
import type { Violation } from '../protocol/job.ts';
import type { Store } from '../home/store/store.ts';
import type { SeatContext } from './context.ts';
import type { PeerViolation } from './views.ts';

export type ViolationParts = Pick<SeatContext, 'store' | 'clock'>;

const SHOWN = 100;

/** Keeps a peer's breach of the protocol for the drift table. */
export function recordViolation(
  { store, clock }: ViolationParts,
  event: NostrEvent,
  violation: Violation,
): void {
  const { clause, code, sentence } = violation;
  store.run(
    'INSERT OR IGNORE INTO violations VALUES (?, ?, ?, ?, ?, ?)',
    event.id,
    clause,
    code,
    sentence,
    clock.now(),
    JSON.stringify(event),
  );
  store.changed('peers');
}

export function violationCounts(store: Store): Record<string, number> {
  const sql = 'SELECT clause, count(*) AS n FROM violations GROUP BY clause';
  const rows = store.all<{ clause: string; n: number }>(sql);
  return Object.fromEntries(rows.map(({ clause, n }) => [clause, n]));
}

export function newestViolations(store: Store, clause: string): PeerViolation[] {
  const sql = `SELECT clause, code, sentence, seen_at AS seenAt, event FROM violations
    WHERE clause = ? ORDER BY seen_at DESC LIMIT ${SHOWN}`;
  const rows = store.all<Omit<PeerViolation, 'event'> & { event: string }>(sql, clause);
  return rows.map((row) => ({ ...row, event: JSON.parse(row.event) as NostrEvent }));
}
