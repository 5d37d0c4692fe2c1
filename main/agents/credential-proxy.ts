import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { messageOf, type Reason } from '../platform/problem.ts';
import type { ModelRoute } from './credentials.ts';
import { linesOf } from '../platform/lines.ts';
import type { TokenBudget } from './token-budget.ts';
import { ReplyMeter, TOKEN_KINDS, type Tokens } from './token-meter.ts';

const LARGEST_BODY_BYTES = 32 * 1024 * 1024;
// Calls under way are not counted yet, so this also bounds how far a job can overshoot a cap.
const MOST_CALLS_AT_ONCE = 8;
const REQUEST_HEADERS =
  /^(accept|content-(type|encoding)|user-agent|anthropic-(version|beta)|openai-beta|originator|session[-_]id|x-app|x-(stainless|codex|openai)-.*)$/;
const REPLY_HEADERS = /^(content-type|retry-after(-ms)?|x-should-retry|(x-)?request-id)$/;

interface Options {
  routes: ModelRoute[];
  budget: TokenBudget;
  jobId: string;
  onCap: (reason: Reason<'token_cap'>) => void;
}

/** Lends one turn the operator's model access, and never the key. */
export class CredentialProxy {
  readonly env: Record<string, string> = {};
  readonly services: Record<string, (connection: Duplex) => void> = {};
  /** The status of the model's latest answer. */
  lastStatus: number | undefined;
  readonly #options: Options;
  readonly #placeholder = `boxseat-placeholder-${randomBytes(16).toString('hex')}`;
  readonly #connections = new Set<Duplex>();
  readonly #calls = new Set<Promise<void>>();
  readonly #closed = new AbortController();
  readonly #tokens: Tokens = {};
  readonly #weightByModel = new Map<string | undefined, number>();

  constructor(options: Options) {
    this.#options = options;
    for (const route of options.routes) {
      const server = createServer((request, response) => this.#accept(route, request, response));
      this.env[route.keyVariable] = this.#placeholder;
      this.services[route.provider.baseUrlVariable] = (connection) => {
        if (this.#closed.signal.aborted) return void connection.destroy();
        this.#connections.add(connection);
        connection.once('close', () => this.#connections.delete(connection));
        server.emit('connection', connection);
      };
    }
  }

  /** Undefined if no reply came this way. The model is the one that did most of the work. */
  usage(): (Tokens & { model?: string }) | undefined {
    const [busiest] = [...this.#weightByModel].sort(([, a], [, b]) => b - a);
    return busiest && { ...this.#tokens, ...(busiest[0] && { model: busiest[0] }) };
  }

  /** Voids the placeholder, and resolves once every call is cut off and counted. */
  async close(): Promise<void> {
    this.#closed.abort();
    for (const connection of this.#connections) connection.destroy();
    await Promise.all(this.#calls);
  }

  #accept(route: ModelRoute, request: IncomingMessage, response: ServerResponse): void {
    const { headers, method, url = '' } = request;
    const presented = [headers['x-api-key'], headers.authorization?.replace(/^Bearer /i, '')];
    if (!presented.includes(this.#placeholder)) {
      return refuse(response, 401, 'This is not the key that the job was given.');
    }
    const path = method === 'POST' && route.provider.inferencePath.exec(url)?.[1];
    if (!path) return refuse(response, 404, 'A job may only ask the model for replies.');
    if (this.#calls.size >= MOST_CALLS_AT_ONCE) {
      return refuse(response, 429, 'The job has too many model calls under way.');
    }
    const call = this.#forward(route, path, request, response)
      .catch((error: unknown) => {
        if (response.headersSent) return void response.destroy();
        const cause = messageOf((error as Error).cause ?? error);
        refuse(response, 502, hideKey(`The model cannot be reached: ${cause}`, route));
      })
      .finally(() => this.#calls.delete(call));
    this.#calls.add(call);
  }

  async #forward(
    route: ModelRoute,
    path: string,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const hungUp = new AbortController();
    response.once('close', () => hungUp.abort());
    const signal = AbortSignal.any([hungUp.signal, this.#closed.signal]);
    const body = await readBody(request.iterator({ destroyOnReturn: false }));
    if (!body) return refuse(response, 413, 'The request is too large.');
    const capped = this.#options.budget.refusal(this.#options.jobId);
    if (capped) {
      refuse(response, 403, capped.sentence);
      return this.#options.onCap(capped);
    }

    const meter = new ReplyMeter(body.length);
    let billed = !path.includes('count_tokens');
    try {
      const headers = upstreamHeaders(request, route);
      const options = { method: 'POST', headers, body, signal, redirect: 'manual' } as const;
      const reply = await fetch(route.baseUrl + path, options).catch((error: unknown) => {
        billed &&= signal.aborted;
        throw error;
      });
      this.lastStatus = reply.status;
      billed &&= reply.ok;
      await relay(reply, response, { route, meter, signal });
    } finally {
      if (billed) this.#charge(meter);
    }
    response.end();
  }

  #charge(meter: ReplyMeter): void {
    const tokens = meter.tokens();
    for (const kind of TOKEN_KINDS) {
      if (tokens[kind] !== undefined) this.#tokens[kind] = (this.#tokens[kind] ?? 0) + tokens[kind];
    }
    const weight = meter.charge();
    this.#weightByModel.set(meter.model, (this.#weightByModel.get(meter.model) ?? 0) + weight);
    this.#options.budget.charge(this.#options.jobId, weight);
  }
}

async function relay(
  reply: Response,
  response: ServerResponse,
  { route, meter, signal }: { route: ModelRoute; meter: ReplyMeter; signal: AbortSignal },
): Promise<void> {
  if (reply.status >= 300 && reply.status < 400) {
    await reply.body?.cancel();
    throw new Error('it answered with a redirect, which a key never follows.');
  }
  for (const [name, value] of reply.headers) {
    if (REPLY_HEADERS.test(name)) response.setHeader(name, hideKey(value, route));
  }
  response.statusCode = reply.status;
  if (!reply.body) return;
  if (!reply.headers.get('content-type')?.includes('text/event-stream')) {
    const text = (await readBody(reply.body))?.toString();
    if (text === undefined) throw new Error('its reply is too large.');
    meter.read(text);
    return void response.write(hideKey(text, route));
  }
  // Line by line, so that a key split between two packets is still seen whole.
  for await (const line of linesOf(reply.body, LARGEST_BODY_BYTES)) {
    if (line === undefined) throw new Error('its reply is too large.');
    if (line.startsWith('data:')) meter.read(line.slice('data:'.length));
    if (!response.write(`${hideKey(line, route)}\n`)) await once(response, 'drain', { signal });
  }
}

function upstreamHeaders(request: IncomingMessage, { provider, keyVariable, key }: ModelRoute) {
  const headers = new Headers();
  for (const [name, value] of Object.entries(request.headers)) {
    if (REQUEST_HEADERS.test(name)) headers.set(name, String(value));
  }
  const header = provider.keyVariables[keyVariable];
  if (key && header) headers.set(header, header === 'authorization' ? `Bearer ${key}` : key);
  return headers;
}

async function readBody(source: AsyncIterable<Uint8Array>) {
  const chunks = [];
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > LARGEST_BODY_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

// A local model server often takes any word as its key; hiding that would mangle its replies.
const SHORTEST_REAL_KEY = 12;

function hideKey(text: string, { key = '' }: ModelRoute): string {
  return key.length < SHORTEST_REAL_KEY ? text : text.replaceAll(key, '[key]');
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json', connection: 'close' });
  response.end(JSON.stringify({ type: 'error', error: { type: 'proxy_error', message } }));
}
