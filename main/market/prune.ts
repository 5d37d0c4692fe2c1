import { unixNow } from '../platform/clock.ts';
import type { SeatContext } from './context.ts';

export type PruneParts = Pick<SeatContext, 'store' | 'clock'>;

const DAY_SECS = 86_400;
const KEPT_SECS = 7 * DAY_SECS;
const MOST_OFFERS = 200_000;
const MOST_VIOLATIONS = 10_000;
const CROWDED_STORE_BYTES = 1024 ** 3;
const CROWDED_KEPT_SECS = 3600;
const CROWDED_VIOLATIONS = 100;
// Each pass is short, and passes come often enough to outrun the relay.
const BATCH = 1000;

/** Drops a batch of what others wrote and no trade of ours needs. Says whether more is due. */
export function pruneOldEvents(context: PruneParts): boolean {
  const { store, clock } = context;
  const before = unixNow(clock) - KEPT_SECS;
  const crowded = isCrowded(context);
  const offers = store.all<{ id: string }>(
    `DELETE FROM offers WHERE seq IN (
       SELECT seq FROM (
         SELECT seq, created_at FROM offers WHERE verdict = 'skipped' ORDER BY seq LIMIT ${BATCH}
       ) WHERE created_at < :before OR seq <= (SELECT max(seq) FROM offers) - :most
       UNION ALL
       SELECT seq FROM (
         SELECT seq, created_at FROM offers WHERE verdict = 'unreadable' ORDER BY seq LIMIT ${BATCH}
       ) WHERE created_at < :before OR seq <= (SELECT max(seq) FROM offers) - :most
     ) RETURNING id`,
    { before, most: crowded ? BATCH : MOST_OFFERS },
  );
  for (const { id } of offers) {
    store.run('DELETE FROM offer_events WHERE offer_id = ?', id);
    store.run('DELETE FROM timeline WHERE offer_id = ?', id);
  }
  if (offers.length > 0) store.changed('offers');

  // Only the days just past the limit are searched: older events were kept because of their trade.
  const orphans = store.run(
    `DELETE FROM offer_events WHERE rowid IN (
       SELECT rowid FROM offer_events WHERE created_at BETWEEN ? AND ?
         AND NOT EXISTS (SELECT 1 FROM offers WHERE offers.id = offer_id) LIMIT ${BATCH})`,
    Math.min(store.fact<number>('forgotten-until') ?? 0, before - 2 * DAY_SECS),
    crowded ? unixNow(clock) - CROWDED_KEPT_SECS : before,
  );
  if (orphans < BATCH) store.setFact('forgotten-until', before - 2 * DAY_SECS);

  store.run('DELETE FROM opened_wraps WHERE created_at < ?', before);
  store.run('DELETE FROM early_envelopes WHERE received_at < ?', clock.now() - DAY_SECS * 1000);
  store.run(
    'DELETE FROM violations WHERE rowid <= (SELECT max(rowid) FROM violations) - ?',
    crowded ? CROWDED_VIOLATIONS : MOST_VIOLATIONS,
  );
  return offers.length >= BATCH || orphans >= BATCH;
}

function isCrowded({ store }: PruneParts): boolean {
  const sql = `SELECT (page_count - freelist_count) * page_size AS bytes
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size`;
  return (store.get<{ bytes: number }>(sql)?.bytes ?? 0) > CROWDED_STORE_BYTES;
}
