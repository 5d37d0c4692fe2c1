// The API on a byte stream: one JSON value a line. The client speaks first, with a greeting.
import type { Readable, Writable } from 'node:stream';
import manifest from '../../package.json' with { type: 'json' };
import { linesOf } from '../platform/lines.ts';
import { Problem, type Reason } from '../platform/problem.ts';
import { parseJson } from '../platform/text.ts';
import type { NodeInfo } from './client.ts';
import type { ApiEvent } from './events.ts';

/** Rises when a request or an event changes so that one side would misread the other. */
export const API_VERSION = 1;
export const APP_VERSION = manifest.version;

const LONGEST_LINE_BYTES = 256 * 1024 * 1024;

export interface Streams {
  input: Readable;
  output: Writable;
}

export type ClientMessage =
  | { type: 'hello'; api: number; version: string }
  | { type: 'request'; id: number; name: string; input?: unknown };

export type NodeMessage =
  | { type: 'hello'; api: number; node: NodeInfo }
  /** The last message of a connection. */
  | { type: 'goodbye'; reason: Reason }
  | { type: 'reply'; id: number; value?: unknown; error?: Reason }
  | { type: 'event'; event: ApiEvent };

export function asLine(message: ClientMessage | NodeMessage): string {
  return `${JSON.stringify(message)}\n`;
}

/** Other lines are passed over, since a login shell may print some before the bridge starts. */
export async function* messagesOf<Message>(input: Readable): AsyncGenerator<Message> {
  // The caller closes the stream, after its own last message.
  const chunks = input.iterator({ destroyOnReturn: false });
  for await (const line of linesOf(chunks, LONGEST_LINE_BYTES)) {
    if (line === undefined) throw new Problem('too_large', 'A message was larger than 256 MiB.');
    const message = parseJson(line);
    if (typeof message === 'object' && message && 'type' in message) yield message as Message;
  }
}
