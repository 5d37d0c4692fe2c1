import { useQuery as useCachedQuery } from '@tanstack/react-query';
import type {
  ChangeTopic,
  InputOf,
  OutputOf,
  Reason,
  RequestName,
} from '../../preload/contract.ts';
import { ask, reasonOf } from './bridge.ts';
import { queryClient, refetchKey } from './queries.ts';

export interface Query<Data> {
  data?: Data;
  error?: Reason;
  retry?: () => void;
}

/** TanStack Query takes a bare `undefined` for a missing answer. */
interface Answer<Data> {
  data: Data;
}

/**
 * Whatever `load` gives, loaded again when a topic changes. It is handed its own last answer, so
 * that a log or a list can go on from there.
 */
export function useLiveQuery<Data>(
  key: readonly unknown[],
  topics: ChangeTopic[],
  load: (known: Data | undefined) => Promise<Data>,
  { keepsPrevious = false } = {},
): Query<Data> {
  const { data: answer, error } = useCachedQuery<Answer<Data>>(
    {
      queryKey: key,
      queryFn: async () => ({
        data: await load(queryClient.getQueryData<Answer<Data>>(key)?.data),
      }),
      meta: { topics },
      refetchOnMount: 'always',
      placeholderData: (previous) => (keepsPrevious ? previous : undefined),
    },
    queryClient,
  );
  if (error) return { error: reasonOf(error), retry: () => refetchKey(key) };
  return { data: answer?.data };
}

/**
 * A request's answer, kept current. A list stays on show while its next page or search loads; the
 * answer about one item never stands in for another's.
 */
export function useQuery<Name extends RequestName>(
  name: Name,
  topics: ChangeTopic[],
  input?: InputOf<Name>,
): Query<OutputOf<Name>> {
  const isList = typeof input === 'object' && input !== null && !('id' in input);
  return useLiveQuery([name, topics, input], topics, () => ask(name, input as InputOf<Name>), {
    keepsPrevious: isList,
  });
}
