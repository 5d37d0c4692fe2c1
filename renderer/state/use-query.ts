import { useEffect, useState } from 'react';
import type {
  ChangeTopic,
  InputOf,
  OutputOf,
  Reason,
  RequestName,
} from '../../preload/contract.ts';
import { ask, reasonOf, type Watch, watch } from './bridge.ts';

export interface Query<Data> {
  data?: Data;
  error?: Reason;
  retry?: () => void;
}

/** A request's answer, kept current. The last answer stays until the next one is there. */
export function useQuery<Name extends RequestName>(
  name: Name,
  topics: ChangeTopic[],
  input?: InputOf<Name>,
): Query<OutputOf<Name>> {
  const [query, setQuery] = useState<Query<OutputOf<Name>>>({});
  // As text, so that an equal object made by a later render does not ask again.
  const question = JSON.stringify({ topics, input });

  useEffect(() => {
    const asked = JSON.parse(question) as { topics: ChangeTopic[]; input: InputOf<Name> };
    const watching: Watch = watch(asked.topics, async (stopped) => {
      const answer = await ask(name, asked.input).then(
        (data) => ({ data }),
        (error: unknown) => ({ error: reasonOf(error), retry: () => watching.refresh() }),
      );
      if (!stopped.aborted) setQuery(answer);
    });
    return () => watching.stop();
  }, [name, question]);

  return query;
}
