import { useEffect, useState } from 'react';
import type { RepositoryView } from '../../preload/contract.ts';
import { useSeat } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { type Query, useLiveQuery, useQuery } from '../state/use-query.ts';

const TYPING_PAUSE_MS = 250;

/** What is at a path that is being typed. It has no answer until the typing pauses. */
export function useRepository(
  typed: string,
  { runners, baseBranch }: { runners?: unknown; baseBranch?: string },
): Query<RepositoryView | undefined> {
  const [path, setPath] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setPath(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  // Not on the missions' topic, which changes many times a second while one runs.
  const query = useLiveQuery(['repository', path, runners, baseBranch], [], async () =>
    path.trim() ? ask('inspectRepository', { workspace: path, baseBranch }) : undefined,
  );
  return path === typed ? query : {};
}

/** The agents that a mission can be given to, with their names. */
export function useAgentChoices(): Record<string, string> {
  const found = useQuery('findAgents', []).data?.filter(({ program }) => program) ?? [];
  // The seat's own agent may be a command that no search finds.
  const own = (useSeat()?.agents ?? []).map(({ id }) => ({ id, label: `The seat’s agent: ${id}` }));
  return Object.fromEntries([...own, ...found].map(({ id, label }) => [id, label]));
}
