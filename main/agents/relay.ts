// What the model proxy and the MCP proxy share: serving a job, and passing a reply on to it.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { HttpReply } from '../platform/http.ts';
import { linesOf } from '../platform/lines.ts';
import { readCapped } from '../platform/streams.ts';

const LARGEST_BODY_BYTES = 32 * 1024 * 1024;
// A local model server often takes any word as its key; hiding that would mangle its replies.
const SHORTEST_REAL_KEY = 12;

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** Aborted when the job hangs up or the turn ends. */
  signal: AbortSignal;
}

export type Service = (connection: Duplex) => void;

/** Serves HTTP to one turn's processes, which know it by a placeholder key. */
export class JobServer {
  readonly placeholder = `boxseat-placeholder-${randomBytes(16).toString('hex')}`;
  readonly #connections = new Set<Duplex>();
  readonly #exchanges = new Set<Promise<void>>();
  readonly #closed = new AbortController();

  service(serve: (exchange: Exchange) => Promise<void>): Service {
    // The job's client decides how long to wait, and when an idle connection goes.
    const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 }, (request, response) => {
      const hungUp = new AbortController();
      response.once('close', () => hungUp.abort());
      const signal = AbortSignal.any([hungUp.signal, this.#closed.signal]);
      const exchange = serve({ request, response, signal })
        .catch(() => void response.destroy())
        .finally(() => this.#exchanges.delete(exchange));
      this.#exchanges.add(exchange);
    });
    return (connection) => {
      if (this.#closed.signal.aborted) return void connection.destroy();
      this.#connections.add(connection);
      connection.once('close', () => this.#connections.delete(connection));
      server.emit('connection', connection);
    };
  }

  admits({ headers }: IncomingMessage): boolean {
    const bearer = headers.authorization?.replace(/^Bearer /i, '');
    return [bearer, headers['x-api-key'], headers['x-goog-api-key']].includes(this.placeholder);
  }

  /** Voids the placeholder, and resolves once every exchange is cut off. */
  async close(): Promise<void> {
    this.#closed.abort();
    for (const connection of this.#connections) connection.destroy();
    await Promise.all(this.#exchanges);
  }
}

/** Undefined if it is too large, or was broken off. */
export function readRequest(request: IncomingMessage): Promise<Buffer | undefined> {
  const body = request.iterator({ destroyOnReturn: false });
  return readCapped(body, LARGEST_BODY_BYTES).catch(() => undefined);
}

export function plainHeaders(headers: HttpReply['headers'], allowed = /./): Record<string, string> {
  const kept = Object.entries(headers).filter(([name]) => allowed.test(name));
  return Object.fromEntries(kept.map(([name, value]) => [name, String(value)]));
}

export function hideKey(text: string, key = ''): string {
  return key.length < SHORTEST_REAL_KEY ? text : text.replaceAll(key, '[key]');
}

export function sendError(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json', connection: 'close' });
  response.end(JSON.stringify(body));
}

export const isEventStream = ({ headers }: HttpReply) =>
  String(headers['content-type']).includes('text/event-stream');

/** Passes on all of a reply but its end. `onData` sees a plain body, or each event's data, first. */
export async function relay(
  reply: HttpReply,
  { response, signal }: Exchange,
  terms: { key?: string; headers: RegExp; onData?: (text: string) => void },
): Promise<void> {
  const { key, onData } = terms;
  if (reply.statusCode >= 300 && reply.statusCode < 400) {
    await reply.body.dump();
    throw new Error('it answered with a redirect, which a key never follows.');
  }
  for (const [name, value] of Object.entries(plainHeaders(reply.headers, terms.headers))) {
    response.setHeader(name, hideKey(value, key));
  }
  response.statusCode = reply.statusCode;
  const tooLarge = () => new Error('its reply is too large.');
  if (!isEventStream(reply)) {
    const text = hideKey(String(await readCapped(reply.body, LARGEST_BODY_BYTES, tooLarge)), key);
    onData?.(text);
    return void response.write(text);
  }
  // A model may think for minutes before its first event.
  response.flushHeaders();
  // Line by line, so that a key split between two packets is still seen whole.
  for await (const whole of linesOf(reply.body, LARGEST_BODY_BYTES)) {
    if (whole === undefined) throw tooLarge();
    const line = hideKey(whole, key);
    if (line.startsWith('data:')) onData?.(line.slice('data:'.length));
    if (!response.write(`${line}\n`)) await once(response, 'drain', { signal });
  }
}
