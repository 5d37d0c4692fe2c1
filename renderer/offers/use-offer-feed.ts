import { useCallback, useEffect, useRef, useState } from 'react';
import type { OfferRow, Verdict } from '../../preload/contract.ts';
import { ask, reasonOf, type Watch, watch } from '../state/bridge.ts';
import type { Query } from '../state/use-query.ts';

const PAGE = 50;
const NEAR_END = 15;
const TYPING_MS = 120;

/** A row that has not changed stays the same object, and so is not drawn again. */
function keepingUnchanged(known: OfferRow[], page: OfferRow[]): OfferRow[] {
  const byId = new Map(known.map((row) => [row.id, row]));
  return page.map((row) => {
    const old = byId.get(row.id);
    return old && JSON.stringify(old) === JSON.stringify(row) ? old : row;
  });
}

/**
 * At its top the list follows the market, one page long. Once the reader has moved away it holds
 * still: the rows in view are kept current, and older pages are added below.
 */
export function useOfferFeed(search: string, verdict: Verdict | undefined) {
  const [query, setQuery] = useState<Query<OfferRow[]>>({});
  // Of the rows on show, which lag behind what is being typed.
  const [answered, setAnswered] = useState('');
  const view = useRef({ first: 0, last: 0, following: true });
  const feed = useRef<Watch>(undefined);

  useEffect(() => {
    let rows: OfferRow[] = [];
    let complete = false;
    let tookMs = 0;
    const page = (before?: number, limit = PAGE) =>
      ask('offers', { search: search || undefined, verdict, before, limit });

    const load = async () => {
      const { first, last, following } = view.current;
      const top = rows[first];
      if (following || !top) {
        rows = keepingUnchanged(rows, await page());
        complete = rows.length < PAGE;
        return;
      }
      const inView = rows.slice(first, last + 1);
      const current = keepingUnchanged(inView, await page(top.seq + 1, inView.length));
      const changed = new Map(
        current.flatMap((row) => (inView.includes(row) ? [] : [[row.id, row]])),
      );
      if (changed.size > 0) rows = rows.map((row) => changed.get(row.id) ?? row);
      if (complete || last < rows.length - NEAR_END) return;
      const older = await page(rows.at(-1)?.seq);
      rows = [...rows, ...older];
      complete = older.length < PAGE;
    };

    const watching: Watch = watch(['offers', 'peers', 'settings'], async (stopped) => {
      // A search may read every stored offer, so it rests three times as long as it works.
      if (search) await new Promise((rested) => setTimeout(rested, TYPING_MS + 3 * tookMs));
      if (stopped.aborted) return;
      const startedAt = performance.now();
      const answer = await load().then(
        () => ({ data: rows }),
        (error: unknown) => ({ error: reasonOf(error), retry: () => watching.refresh() }),
      );
      tookMs = performance.now() - startedAt;
      if (stopped.aborted) return;
      setAnswered(`${verdict} ${search}`);
      setQuery((shown) => ('data' in answer && answer.data === shown.data ? shown : answer));
    });
    feed.current = watching;
    return () => watching.stop();
  }, [search, verdict]);

  const look = useCallback((first: number, last: number, following: boolean) => {
    const wasFollowing = view.current.following;
    view.current = { first, last, following };
    if (!following || !wasFollowing) feed.current?.refresh();
  }, []);

  return { query, answered, look };
}
