import { useCallback, useEffect, useRef, useState } from 'react';
import type { InputOf, OfferRow } from '../../preload/contract.ts';
import { ask } from '../state/bridge.ts';
import { refetchKey } from '../state/queries.ts';
import { useLiveQuery } from '../state/use-query.ts';

const PAGE = 50;
const NEAR_END = 15;
const TYPING_MS = 120;

export type OfferFilter = Omit<InputOf<'offers'>, 'before' | 'limit'>;

interface Feed {
  /** The filter of these rows, which lag behind what is being typed. */
  question: string;
  rows: OfferRow[];
  complete: boolean;
}

interface View {
  first: number;
  last: number;
  following: boolean;
}

async function loadRows(filter: OfferFilter, { first, last, following }: View, known?: Feed) {
  const page = (before?: number, limit = PAGE) => ask('offers', { ...filter, before, limit });
  const top = known?.rows[first];
  if (following || !top) {
    const rows = await page();
    return { rows, complete: rows.length < PAGE };
  }
  const inView = known.rows.slice(first, last + 1);
  const current = new Map((await page(top.seq + 1, inView.length)).map((row) => [row.id, row]));
  // A row that is not in the answer no longer matches the filter.
  const rows = known.rows.toSpliced(
    first,
    inView.length,
    ...inView.flatMap(({ id }) => current.get(id) ?? []),
  );
  if (known.complete || last < rows.length - NEAR_END) return { rows, complete: known.complete };
  const older = await page(known.rows.at(-1)?.seq);
  return { rows: [...rows, ...older], complete: older.length < PAGE };
}

/**
 * At its top the list follows the market, one page long. Once the reader has moved away it holds
 * still: the rows in view are kept current, and older pages are added below.
 */
export function useOfferFeed(typed: OfferFilter) {
  const typedQuestion = JSON.stringify(typed);
  const [question, setQuestion] = useState(typedQuestion);
  useEffect(() => {
    const timer = setTimeout(() => setQuestion(typedQuestion), typed.search ? TYPING_MS : 0);
    return () => clearTimeout(timer);
  }, [typedQuestion, typed.search]);
  const view = useRef<View>({ first: 0, last: 0, following: true });
  const searchMs = useRef(0);

  const { data, ...query } = useLiveQuery<Feed>(
    ['offer feed', question],
    ['offers', 'peers', 'settings'],
    async (known) => {
      const filter = JSON.parse(question) as OfferFilter;
      // A search may read every stored offer, so it rests three times as long as it works.
      if (known && filter.search) await new Promise((go) => setTimeout(go, 3 * searchMs.current));
      const startedAt = performance.now();
      const loaded = await loadRows(filter, view.current, known);
      searchMs.current = performance.now() - startedAt;
      return { question, ...loaded };
    },
    { keepsPrevious: true },
  );

  const look = useCallback(
    (first: number, last: number, following: boolean) => {
      const wasFollowing = view.current.following;
      view.current = { first, last, following };
      if (!following || !wasFollowing) refetchKey(['offer feed', question]);
    },
    [question],
  );

  return { query: { ...query, data: data?.rows }, answered: data?.question, look };
}
