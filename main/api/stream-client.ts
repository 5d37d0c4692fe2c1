import { Listeners } from '../platform/listeners.ts';
import { Problem, problemFrom, type Reason, reasonOf } from '../platform/problem.ts';
import type { Client, NodeInfo } from './client.ts';
import type { ApiEvent } from './events.ts';
import {
  API_VERSION,
  APP_VERSION,
  asLine,
  messagesOf,
  type NodeMessage,
  type Streams,
} from './wire.ts';

const DISCONNECTED: Reason = {
  code: 'disconnected',
  sentence: 'The connection to the seat ended.',
  fix: 'What was asked may have been done, so look before you ask again.',
};

/** Greets the node. Rejects with `version_mismatch`, `no_seat` or `disconnected`. */
export async function connectOver({ input, output }: Streams): Promise<Client> {
  const greeted = Promise.withResolvers<NodeInfo>();
  const waiting = new Map<number, PromiseWithResolvers<unknown>>();
  const events = new Listeners<ApiEvent>();
  let lastId = 0;
  let end: Reason | undefined;

  async function listen(): Promise<Reason> {
    for await (const message of messagesOf<NodeMessage>(input)) {
      if (message.type === 'goodbye') return message.reason;
      if (message.type === 'hello') greeted.resolve(message.node);
      if (message.type === 'event') events.emit(message.event);
      if (message.type !== 'reply') continue;
      if (message.error) waiting.get(message.id)?.reject(problemFrom(message.error));
      else waiting.get(message.id)?.resolve(message.value);
      waiting.delete(message.id);
    }
    return DISCONNECTED;
  }

  function hangUp(): void {
    output.destroy();
    input.destroy();
  }

  // A failed write also ends the reading, which reports it.
  output.on('error', () => {});
  output.write(asLine({ type: 'hello', api: API_VERSION, version: APP_VERSION }));
  const closed = listen()
    .catch((error: unknown) => (error instanceof Problem ? reasonOf(error) : DISCONNECTED))
    .then((reason) => {
      end = reason;
      hangUp();
      greeted.reject(problemFrom(reason));
      for (const { reject } of waiting.values()) reject(problemFrom(DISCONNECTED));
      return reason;
    });

  return {
    node: await greeted.promise,
    inProcess: false,
    onEvent: events.add,
    closed,
    request(name, ...[input]) {
      if (end) return Promise.reject(problemFrom({ code: 'disconnected', sentence: end.sentence }));
      const reply = Promise.withResolvers<unknown>();
      waiting.set(++lastId, reply);
      output.write(asLine({ type: 'request', id: lastId, name, input }));
      return reply.promise as never;
    },
    async close() {
      hangUp();
      await closed;
    },
  };
}
