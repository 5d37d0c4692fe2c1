import { setImmediate } from 'node:timers/promises';
import type { Store } from '../../home/store/store.ts';

const SLICE = 2000;

/**
 * Runs `select` over the offers in slices, newest first, since there may be 200,000. It must bind
 * `:from` and `:before` to a range of `seq`. Stops early once it has `most` rows.
 */
export async function readOffersInSlices<Row>(
  store: Store,
  select: string,
  values: Record<string, string | number>,
  most = Infinity,
): Promise<Row[]> {
  const newest = 'SELECT max(seq) AS seq FROM offers WHERE seq < ?';
  const rows: Row[] = [];
  let from = Number.MAX_SAFE_INTEGER;
  while (rows.length < most) {
    const top = store.get<{ seq: number | null }>(newest, from)?.seq;
    if (!top) break;
    from = top - SLICE;
    rows.push(...store.all<Row>(select, { ...values, from, before: top + 1 }));
    await setImmediate();
  }
  return rows.slice(0, most);
}
