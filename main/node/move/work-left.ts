import type { Slots } from '../../platform/slots.ts';
import type { Store } from '../../home/store/store.ts';
import { RETIRED } from '../../market/timers.ts';

/**
 * Claims that may yet be awarded, jobs that are not delivered, and local missions. A sealed seat
 * starts no job, so an award that comes that late travels in the archive, as parked sessions do.
 */
export function workLeft({ store, slots }: { store: Store; slots: Slots }): number {
  if (store.fact(RETIRED)) return 0;
  const sql = "SELECT count(*) AS open FROM turns WHERE state IN ('claimed', 'awarded')";
  return Math.max(store.get<{ open: number }>(sql)?.open ?? 0, slots.total - slots.free);
}
