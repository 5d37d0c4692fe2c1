// Requests and replies between the app and its helpers in a sandbox. A call is one channel of a
// Link, on which each side sends one line of JSON and then any bytes. Helpers bundle this file, so
// it uses nothing newer than Node 18.
import type { Duplex } from 'node:stream';
import type { Link } from './link.ts';
import { problemFrom, type Reason, reasonOf } from './problem.ts';
import { feed } from './streams.ts';
import { parseJson } from './text.ts';

export type Bytes = AsyncIterable<Buffer>;
type Reply<Value> = { value: Value } | { problem: Reason };

const LONGEST_LINE_BYTES = 8 * 1024 * 1024;

async function* message(head: object, bytes: Bytes | Buffer[] = []): AsyncGenerator<Buffer> {
  yield Buffer.from(`${JSON.stringify(head)}\n`);
  yield* bytes;
}

/** The head is undefined if the first line is no JSON object, runs on too long or never ends. */
async function readMessage<Head>(channel: Duplex) {
  const chunks = channel.iterator({ destroyOnReturn: false }) as AsyncIterator<Buffer>;
  const read: Buffer[] = [];
  for (let size = 0; !read.at(-1)?.includes('\n') && size < LONGEST_LINE_BYTES;) {
    const next = await chunks.next();
    if (next.done) break;
    read.push(next.value);
    size += next.value.length;
  }
  const start = Buffer.concat(read);
  const end = start.indexOf('\n');
  async function* rest(): AsyncGenerator<Buffer> {
    yield start.subarray(end + 1);
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  const head = parseJson(start.toString('utf8', 0, end));
  return { head: head instanceof Object ? (head as Head) : undefined, bytes: rest() };
}

/** The other side went away, or sent something that is no reply. */
export class NoReply extends Error {}

export interface CallOptions {
  /** Follows the request. If it fails, so does the call. */
  send?: Bytes;
  /** Takes the bytes that follow the reply. */
  receive?: (bytes: Bytes) => Promise<void>;
}

/** Rejects with the other side's Problem, or with NoReply. The value is only what that side claims. */
export async function call<Value>(
  link: Link,
  name: string,
  request: object,
  { send, receive }: CallOptions = {},
): Promise<Value> {
  const channel = link.open(name);
  // Not awaited: a helper that fails early reads no more.
  const unsent = new Promise<never>((_resolve, reject) => {
    feed(channel, message(request, send)).catch(reject);
  });
  try {
    const { head, bytes } = await Promise.race([readMessage<Reply<Value>>(channel), unsent]);
    if (!head) throw new NoReply(`The call ${name} got no reply.`);
    if ('problem' in head) throw problemFrom(head.problem);
    await receive?.(bytes);
    return head.value;
  } finally {
    channel.destroy();
  }
}

/** Serves one call. It never rejects: a failure goes to the caller. */
export async function answer<Request>(
  channel: Duplex,
  handle: (request: Request, bytes: Bytes) => Promise<{ value: unknown; bytes?: Bytes }>,
): Promise<void> {
  try {
    const request = await readMessage<Request>(channel);
    if (!request.head) throw new Error('The request cannot be read.');
    const { value, bytes } = await handle(request.head, request.bytes);
    await feed(channel, message({ value }, bytes)).catch(() => channel.destroy());
  } catch (error) {
    await feed(channel, message({ problem: reasonOf(error) }));
  }
}
