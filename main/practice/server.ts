import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import {
  createServer,
  type IncomingMessage,
  type RequestListener,
  type ServerResponse,
} from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { WebSocketServer } from 'ws';
import { type Clock, systemClock } from '../platform/clock.ts';
import { messageOf } from '../platform/problem.ts';
import { GitHost } from './git-host/git-host.ts';
import { Refusal } from './git-host/refusal.ts';
import { Interceptors } from './interceptors.ts';
import { Relay } from './relay/relay.ts';
import { LIMITS } from './relay/rules.ts';

export interface ServerOptions {
  /** Holds the events and the repositories. */
  dir: string;
  port?: number;
  /** PEM text. */
  tls?: { key: string; cert: string };
  clock?: Clock;
  /** May read every private repository. */
  servicePubkey?: string;
  rateLimits?: boolean;
  isMember?: (pubkey: string) => boolean;
  /** The longest life of a scoped push token. Zero ignores scopes, as older relays do. */
  tokenCapSecs?: number;
  /** Answers for `/v1/`, so that a mint can share the address. */
  serveMint?: RequestListener;
}

interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
}

export type PracticeServer = Awaited<ReturnType<typeof startPracticeServer>>;

/** NIP-11. */
function describeRelay(tokenCapSecs: number): string {
  return JSON.stringify({
    name: 'Boxseat practice relay',
    supported_nips: [1, 11, 42, 98],
    limitation: {
      max_message_length: LIMITS.frameBytes,
      max_subscriptions: LIMITS.subscriptions,
      max_filters: LIMITS.filters,
      max_limit: LIMITS.eventsPerFilter,
      scoped_token_max_lifetime_secs: tokenCapSecs || undefined,
    },
  });
}

function refuse({ request, response }: Exchange, error: unknown): void {
  if (response.headersSent) return void response.destroy();
  const status = error instanceof Refusal ? error.status : 500;
  request.resume();
  response.writeHead(status, { 'content-type': 'text/plain' }).end(`${messageOf(error)}\n`);
}

/** The relay and the git host on one loopback origin, as the production market has them. */
export async function startPracticeServer(options: ServerOptions) {
  const { dir, tls, clock = systemClock, tokenCapSecs = 21_600 } = options;
  const server = tls ? createSecureServer(tls) : createServer();
  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const origin = `${tls ? 'https' : 'http'}://127.0.0.1:${port}`;

  mkdirSync(dir, { recursive: true, mode: 0o700 });
  const relay = new Relay({ ...options, clock, file: join(dir, 'relay.sqlite') });
  const git = new GitHost({ ...options, clock, relay, tokenCapSecs, dir: join(dir, 'repos') });
  const interceptors = new Interceptors<Exchange>();
  const serving = new Set<Promise<void>>();

  async function serve({ request, response }: Exchange): Promise<void> {
    // A token names the host that its signer asked for, which may be a proxy's or `localhost`.
    const url = new URL(request.url ?? '/', `${tls ? 'https' : 'http'}://${request.headers.host}`);
    const [, area] = url.pathname.split('/');
    if (area === 'v1' && options.serveMint) return options.serveMint(request, response);
    if (/^\/api\/jobs\/private\/\w+$/.test(url.pathname))
      return git.serveProvisioning(request, response, url);
    if (area) return git.serveGit(request, response, url);
    response.writeHead(200, { 'content-type': 'application/nostr+json' });
    response.end(describeRelay(tokenCapSecs));
  }

  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    interceptors.run({ request, response }, (exchange) => {
      const served: Promise<void> = serve(exchange)
        .catch((error: unknown) => refuse(exchange, error))
        .finally(() => serving.delete(served));
      serving.add(served);
    });
  });
  const sockets = new WebSocketServer({ server, maxPayload: LIMITS.frameBytes });
  sockets.on('connection', (socket) => relay.accept(socket));

  let closed: Promise<void> | undefined;
  async function close(): Promise<void> {
    sockets.close();
    relay.disconnect();
    server.close().closeAllConnections();
    await Promise.all([once(server, 'close'), ...serving]);
    relay.close();
  }

  return {
    origin,
    port,
    relayUrl: origin.replace(/^http/, 'ws'),
    gitBase: `${origin}/git/`,
    relay,
    git,
    intercept: interceptors.add,
    close: () => (closed ??= close()),
  };
}
