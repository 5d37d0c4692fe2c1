import {
  hashKey,
  type Query as CachedQuery,
  QueryClient,
  QueryObserver,
  type QueryObserverResult,
} from '@tanstack/react-query';
import type { ChangeTopic } from '../../preload/contract.ts';
import { bridge } from './bridge.ts';

declare module '@tanstack/react-query' {
  interface Register {
    queryMeta: { topics: ChangeTopic[] };
  }
}

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // The seat says when an answer has changed, so nothing is asked again on a timer or on focus.
      staleTime: Infinity,
      // A screen that is opened again must not start with what was true when it was left.
      gcTime: 0,
      retry: false,
      // A seat on this computer answers without a network.
      networkMode: 'always',
    },
  },
});

const askedAgain = new WeakSet<CachedQuery>();

/**
 * An answer that is on its way may be older than the change, so the query is asked once more after
 * it. Cancelling it instead would show nothing for as long as changes keep coming.
 */
async function refetch(query: CachedQuery): Promise<void> {
  if (askedAgain.has(query)) return;
  askedAgain.add(query);
  if (query.state.fetchStatus === 'fetching') await query.promise?.catch(() => {});
  askedAgain.delete(query);
  await queryClient.invalidateQueries({ predicate: (other) => other === query });
}

export function refetchKey(key: readonly unknown[]): void {
  const query = queryClient.getQueryCache().get(hashKey(key));
  if (query) void refetch(query as CachedQuery);
}

bridge.onSignal((signal) => {
  if (signal.type !== 'changed') return;
  for (const query of queryClient.getQueryCache().getAll()) {
    const topics = query.meta?.topics ?? [];
    if (signal.topics.some((topic) => topic === 'app' || topics.includes(topic)))
      void refetch(query);
  }
});

/** Keeps an answer current for as long as the window is open. Gives the way to ask again at once. */
export function observe<Data>(
  name: string,
  topics: ChangeTopic[],
  load: () => Promise<Data>,
  onAnswer: (result: QueryObserverResult<Data>) => void,
): () => Promise<void> {
  const observer = new QueryObserver(queryClient, {
    queryKey: [name],
    queryFn: load,
    meta: { topics },
    notifyOnChangeProps: ['data', 'error'],
  });
  observer.subscribe(onAnswer);
  return async () => onAnswer(await observer.refetch());
}
