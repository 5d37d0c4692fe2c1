import { problemFrom, type Reason } from '../platform/problem.ts';
import type { Session } from '../api/stream-server.ts';
import { dispatch } from '../api/dispatch.ts';
import { APP_VERSION } from '../api/wire.ts';
import { pubkeyOf } from '../home/keys.ts';
import type { Operator } from './operator/operator.ts';

const NEEDS_PASSPHRASE: Reason = {
  code: 'locked',
  sentence: "This needs the seat's passphrase.",
  fix: 'Enter it in the app or at a terminal, or pass it with --passphrase-fd.',
};

// Loaded at the first request, so that a seat that nobody asks starts without them.
const loadTable = () => Promise.all([import('../api/requests.ts'), import('./handlers.ts')]);

/**
 * Every request of every client comes through here. A client in the node's own process is `trusted`,
 * since the key got there by its passphrase or its keychain. Any other must give the passphrase.
 */
export function openSession(
  operator: Operator,
  closed: Promise<Reason>,
  trusted: boolean,
): Session {
  const { holder, home, keyHolder } = operator;
  /** The seat in a home can be replaced, and a passphrase proves nothing for the next one. */
  let provenFor: string | undefined;

  function requirePassphrase(): void {
    if (trusted || !keyHolder.isProtected() || provenFor === pubkeyOf(home)) return;
    throw problemFrom(NEEDS_PASSPHRASE);
  }

  async function answer(name: string, input: unknown): Promise<unknown> {
    const [{ REQUESTS }, { HANDLERS }] = await loadTable();
    const proves = name === 'unlock' && keyHolder.isProtected() ? pubkeyOf(home) : undefined;
    const output = await dispatch(REQUESTS, HANDLERS, operator, { name, input, requirePassphrase });
    provenFor = proves ?? provenFor;
    return output;
  }

  return {
    node: { version: APP_VERSION, holder, homeDir: home.dir },
    request: (name, ...[input]) => answer(name, input) as never,
    onEvent: operator.onEvent,
    closed,
  };
}
