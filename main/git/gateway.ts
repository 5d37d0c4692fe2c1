import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, createServer as createListener } from 'node:net';
import { type Duplex, Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { HttpReply } from '../platform/http.ts';
import { Problem } from '../platform/problem.ts';
import { problemOf, repoUrl, send, type Service } from './http.ts';
import type { Remote } from './remote.ts';
import { capped } from '../platform/streams.ts';

const PASSED_UP = ['accept', 'content-type', 'content-encoding', 'content-length', 'git-protocol'];
const MOST_REDIRECTS = 5;
/** The relay may pack a large repository in silence for 300 s (V2.15). */
export const LONGEST_SILENCE_MS = 330_000;

export interface Route {
  remote: Remote;
  service: Service;
  /** The Authorization header for one request. `presented` is the one that git sent. */
  authorize: (remote: Remote, presented: string | undefined) => string | undefined;
  /** Admits the repository that a redirect names. Without this, a redirect is a failure. */
  follow?: (url: string) => Promise<Remote>;
  /** In both directions together. */
  maxBytes: number;
  signal: AbortSignal;
}

/** How git reaches a gateway: an `http://` address and the header that lets it in. */
export interface GatewayAddress {
  url: string;
  authorization: string;
}

export function gatewayConfig({ authorization }: GatewayAddress): Record<string, string> {
  return { 'http.extraHeader': `Authorization: ${authorization}`, 'http.followRedirects': 'false' };
}

/**
 * Stands between git and one service of one repository. Git, on the host or in a container, can
 * then reach nothing else; the checked address is pinned, bytes are counted, and a failure is known
 * by its status and not by git's wording.
 */
export class Gateway {
  readonly #route: Route;
  readonly #server = createServer((request, response) => void this.#serve(request, response));
  readonly #connections = new Set<Duplex>();
  readonly #done = new AbortController();
  #remote: Remote;
  #secret: string | undefined;
  #bytes = 0;
  #failure: unknown;

  constructor(route: Route) {
    this.#route = route;
    this.#remote = route.remote;
  }

  readonly accept = (connection: Duplex): void => {
    if (this.#done.signal.aborted) return void connection.destroy();
    this.#connections.add(connection);
    this.#server.emit('connection', connection);
  };

  /** Runs a git command that uses `accept`. If it fails, what the remote said is the reason. */
  async during<T>(action: () => Promise<T>): Promise<T> {
    try {
      return await action();
    } catch (error) {
      throw this.#failure ?? error;
    } finally {
      this.#done.abort();
      for (const connection of this.#connections) connection.destroy();
    }
  }

  /** The same for git on this computer. Other programs here do not know the gateway's secret. */
  async onLoopback<T>(action: (address: GatewayAddress) => Promise<T>): Promise<T> {
    const authorization = (this.#secret = `Bearer ${randomUUID()}`);
    const listener = createListener({ noDelay: true }, this.accept).listen(0, '127.0.0.1');
    try {
      await once(listener, 'listening');
      const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
      return await this.during(() => action({ url, authorization }));
    } finally {
      listener.close();
    }
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { service } = this.#route;
    const allowed = request.method === 'GET' ? `/info/refs?service=${service}` : `/${service}`;
    const isStranger = this.#secret && request.headers.authorization !== this.#secret;
    if (request.url !== allowed || isStranger) return void response.writeHead(403).end();
    try {
      const reply = await this.#forward(request, allowed);
      if (reply.statusCode !== 200) throw await problemOf(reply);
      const type = String(reply.headers['content-type']);
      if (!type.startsWith(`application/x-${service}`)) {
        void reply.body.dump();
        throw new Problem('remote_refused', 'That address does not answer as a git repository.');
      }
      response.writeHead(200, { 'content-type': type });
      await pipeline(this.#counted(reply.body), response);
    } catch (error) {
      if (error instanceof Problem) this.#failure ??= error;
      // Git would silently repeat a request whose connection broke before any answer.
      if (response.headersSent) response.destroy();
      else response.writeHead(502, { connection: 'close' }).end();
    }
  }

  async #forward(request: IncomingMessage, suffix: string): Promise<HttpReply> {
    const { follow, signal } = this.#route;
    const passed = Object.entries(request.headers).filter(([name]) => PASSED_UP.includes(name));
    const isGet = request.method === 'GET';
    for (let redirects = 0; ; redirects++) {
      const url = repoUrl(this.#remote, suffix);
      const authorization = this.#route.authorize(this.#remote, request.headers.authorization);
      const reply = await send(this.#remote, url, {
        method: isGet ? 'GET' : 'POST',
        headers: { ...Object.fromEntries(passed), ...(authorization && { authorization }) },
        body: isGet ? undefined : Readable.from(this.#counted(request)),
        silenceMs: LONGEST_SILENCE_MS,
        signal: AbortSignal.any([signal, this.#done.signal]),
      });
      const location = reply.headers.location?.toString();
      const isRedirect = isGet && location && String(reply.statusCode).startsWith('3');
      if (!isRedirect || !follow || redirects === MOST_REDIRECTS) return reply;
      void reply.body.dump();
      const target = URL.parse(location, url)?.href ?? '';
      this.#remote = await follow(target.replace(/\/info\/refs(\?.*)?$/, ''));
    }
  }

  async *#counted(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    const { maxBytes } = this.#route;
    const tooLarge = () =>
      new Problem(
        'transfer_too_large',
        `The repository is larger than ${Math.floor(maxBytes / 2 ** 20)} MiB.`,
      );
    for await (const chunk of capped(source, maxBytes - this.#bytes, tooLarge)) {
      this.#bytes += chunk.length;
      yield chunk;
    }
  }
}
