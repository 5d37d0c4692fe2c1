import type {
  Bridge,
  ChangeTopic,
  InputOf,
  OutputOf,
  Reason,
  RequestName,
} from '../../preload/contract.ts';

export const { boxseat: bridge } = window as unknown as { boxseat: Bridge };

/** The seat's own explanation of why it did not do something. */
export class Refusal extends Error {
  readonly reason: Reason;

  constructor(reason: Reason) {
    super(reason.sentence);
    this.reason = reason;
  }
}

export function reasonOf(error: unknown): Reason {
  if (error instanceof Refusal) return error.reason;
  return { code: 'unexpected', sentence: error instanceof Error ? error.message : String(error) };
}

type Arguments<Name extends RequestName> = undefined extends InputOf<Name> ? [] : [InputOf<Name>];

export async function ask<Name extends RequestName>(
  name: Name,
  ...[input]: Arguments<Name> | [InputOf<Name>]
): Promise<OutputOf<Name>> {
  const reply = await bridge.request(name, input);
  if (!reply.ok) throw new Refusal(reply.reason);
  return reply.value as OutputOf<Name>;
}

const watchers = new Set<(topics: ChangeTopic[]) => void>();
bridge.onSignal((signal) => {
  if (signal.type === 'changed') for (const watcher of watchers) watcher(signal.topics);
});

export interface Watch {
  refresh(): void;
  stop(): void;
}

/**
 * Runs `load` now and whenever a topic changes. Changes that arrive while it runs cause one more
 * run, however many they are. `load` deals with its own errors.
 */
export function watch(topics: ChangeTopic[], load: (stopped: AbortSignal) => Promise<void>): Watch {
  const stopper = new AbortController();
  let running = false;
  let stale = false;

  const drain = async () => {
    running = true;
    while (stale && !stopper.signal.aborted) {
      stale = false;
      await load(stopper.signal);
    }
    running = false;
  };
  const refresh = () => {
    stale = true;
    if (!running) void drain();
  };
  const watcher = (changed: ChangeTopic[]) => {
    if (changed.some((topic) => topic === 'app' || topics.includes(topic))) refresh();
  };

  watchers.add(watcher);
  refresh();
  return {
    refresh,
    stop() {
      watchers.delete(watcher);
      stopper.abort();
    },
  };
}
