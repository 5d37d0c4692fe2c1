import { type Reason, reasonOf } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import type { Client } from './client.ts';
import type { RequestName } from './requests.ts';
import {
  API_VERSION,
  APP_VERSION,
  asLine,
  type ClientMessage,
  messagesOf,
  type NodeMessage,
  type Streams,
} from './wire.ts';

/** A client that has stopped reading must not fill the seat's memory. */
const MOST_UNREAD_EVENT_BYTES = 8 * 1024 * 1024;

/** One client's view of the node. */
export type Session = Pick<Client, 'node' | 'request' | 'onEvent' | 'closed'>;

function mismatch({ api, version }: { api: unknown; version: unknown }): Reason {
  const theirs = oneLine(`Boxseat ${String(version)} (API ${String(api)})`, 60);
  return {
    code: 'version_mismatch',
    sentence: `The seat runs Boxseat ${APP_VERSION} (API ${API_VERSION}), and this is ${theirs}.`,
    fix: 'Update the older one. After an update, restart the seat.',
  };
}

/** Answers one client until either side ends the connection. */
export async function serveOver({ input, output }: Streams, session: Session): Promise<void> {
  let unreadEventBytes = 0;
  let stopEvents: (() => void) | undefined;
  const send = (message: NodeMessage) => output.writable && output.write(asLine(message));
  const sayGoodbye = (reason: Reason) => {
    if (output.writable) output.end(asLine({ type: 'goodbye', reason }), () => input.destroy());
  };

  function forwardEvents() {
    return session.onEvent((event) => {
      const line = asLine({ type: 'event', event });
      unreadEventBytes += line.length;
      if (unreadEventBytes > MOST_UNREAD_EVENT_BYTES) input.destroy();
      else if (output.writable) output.write(line, () => (unreadEventBytes -= line.length));
    });
  }

  async function answer({ id, name, input }: ClientMessage & { type: 'request' }) {
    try {
      send({
        type: 'reply',
        id,
        value: await session.request(name as RequestName, input as never),
      });
    } catch (error) {
      send({ type: 'reply', id, error: reasonOf(error) });
    }
  }

  output.on('error', () => {});
  void session.closed.then(sayGoodbye);
  try {
    for await (const message of messagesOf<ClientMessage>(input)) {
      if (message.type === 'request' && stopEvents) void answer(message);
      else if (message.type !== 'hello' || stopEvents) {
        return sayGoodbye({ code: 'bad_request', sentence: 'Send one hello, and then requests.' });
      } else if (message.api !== API_VERSION) return sayGoodbye(mismatch(message));
      else {
        send({ type: 'hello', api: API_VERSION, node: session.node });
        stopEvents = forwardEvents();
      }
    }
    output.end();
  } catch (error) {
    sayGoodbye(reasonOf(error));
  } finally {
    stopEvents?.();
  }
}
