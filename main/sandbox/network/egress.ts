import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { isIP, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { KeyedQueue } from '../../platform/keyed-queue.ts';
import { splice } from '../../platform/link.ts';
import { messageOf, Problem } from '../../platform/problem.ts';
import { oneLine } from '../../platform/text.ts';
import { operatorProxyFor, tunnelThrough } from './operator-proxy.ts';
import {
  type Endpoint,
  endpointOf,
  isAlwaysClosed,
  isHostAllowed,
  isNamed,
  type Network,
  type NetworkRules,
  systemNetwork,
  type WhyRefused,
  whyUnreachable,
} from './rules.ts';

const MOST_ADDRESSES_TRIED = 4;
const MOST_WAITING_LOOKUPS = 512;
/** These are about one connection, and are not passed on to the next. */
const HOP_HEADERS = /^(proxy-.*|connection|keep-alive|transfer-encoding|upgrade|expect|te)$/;

export interface EgressPolicy {
  /** Asked for each connection, so that a change holds at once. */
  rules: () => NetworkRules;
  /** Told of the refusals that the operator could lift. */
  onRefused?: (endpoint: Endpoint, why: WhyRefused) => void;
  /** The operator's variables, which may name a proxy of their own. */
  env?: NodeJS.ProcessEnv;
}

async function firstToAnswer(addresses: string[], dial: (address: string) => Promise<Duplex>) {
  let failure: unknown = new Error('That host has no address.');
  const ipv4First = addresses.toSorted((a, b) => isIP(a) - isIP(b));
  for (const address of ipv4First.slice(0, MOST_ADDRESSES_TRIED)) {
    try {
      return await dial(address);
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

/** Resolves once, and dials only an address that it checked. */
async function reach(endpoint: Endpoint, policy: EgressPolicy, network: Network): Promise<Duplex> {
  const { host, port } = endpoint;
  const refuse = (sentence: string, why?: WhyRefused) => {
    if (why) policy.onRefused?.(endpoint, why);
    return new Problem('refused', sentence);
  };
  const rules = policy.rules();
  const named = isNamed(endpoint, rules);
  if (!named && !isHostAllowed(host, port, rules.allowed_hosts)) {
    throw refuse(`${host} is not among the seller's allowed hosts.`, 'not_listed');
  }
  const proxy = operatorProxyFor(endpoint, policy.env ?? {});
  // That proxy looks a name up again, so it gets only names that the operator wrote down.
  const proxyTakesName = proxy && (named || rules.allowed_hosts !== undefined);
  const addresses = isIP(host)
    ? [host]
    : await network.resolve(host).catch((error: unknown) => {
        if (proxyTakesName) return [];
        throw error;
      });
  if (addresses.some(isAlwaysClosed)) {
    throw refuse(`${host} is a link-local address, which jobs may not reach.`);
  }
  const inside = addresses.map((it) => whyUnreachable(it, network.ownRanges())).find(Boolean);
  if (inside && !named) throw refuse(`${host} is ${inside}, which jobs may not reach.`, 'private');
  if (inside || !proxy) return firstToAnswer(addresses, (address) => network.dial(address, port));
  if (proxyTakesName) return tunnelThrough(proxy, endpoint);
  return firstToAnswer(addresses, (address) => tunnelThrough(proxy, { host: address, port }));
}

function httpUrl(text: string): URL {
  const url = URL.parse(text);
  if (url?.protocol === 'http:') return url;
  throw new Problem('refused', 'The proxy takes CONNECT and http:// requests.');
}

function answerTo(error: unknown) {
  return { status: error instanceof Problem ? 403 : 502, body: `${oneLine(messageOf(error))}\n` };
}

function withoutHopHeaders<Value>(headers: Record<string, Value>) {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADERS.test(name)));
}

/** Sends one plain request over a connection that has been checked. */
async function forward(
  url: URL,
  upstream: Duplex,
  incoming: IncomingMessage,
  reply: ServerResponse,
): Promise<void> {
  const { Client } = await import('undici');
  const client = new Client(url.origin, {
    connect: (_options, done) =>
      upstream.destroyed
        ? done(new Error('The server closed the connection.'), null)
        : queueMicrotask(() => done(null, upstream as Socket)),
  });
  const { headers, method = 'GET' } = incoming;
  reply.once('close', () => void client.destroy());
  try {
    const response = await client.request({
      method,
      path: url.pathname + url.search,
      headers: { ...withoutHopHeaders(headers), host: url.host },
      body: headers['transfer-encoding'] || Number(headers['content-length']) ? incoming : null,
    });
    reply.writeHead(response.statusCode, withoutHopHeaders(response.headers));
    await pipeline(response.body, reply);
  } finally {
    await client.destroy();
    upstream.destroy();
  }
}

/** The app's own lookups share a few threads with these, and a job can choose names that hang. */
function oneLookupAtATime(network: Network): Network {
  const queue = new KeyedQueue();
  let waiting = 0;
  async function resolve(host: string): Promise<string[]> {
    if (waiting >= MOST_WAITING_LOOKUPS) throw new Error('Too many names wait to be looked up.');
    waiting++;
    return queue.run('lookups', () => network.resolve(host)).finally(() => waiting--);
  }
  return { ...network, resolve };
}

/** Joins each connection to one host, for as long as the rules allow that host. */
export function createPortForward(to: Endpoint, policy: EgressPolicy, network = systemNetwork) {
  return (connection: Duplex): void =>
    void reach(to, policy, network).then(
      (upstream) => (connection.destroyed ? upstream.destroy() : splice(connection, upstream)),
      () => connection.destroy(),
    );
}

/** An HTTP proxy that listens nowhere: it serves the connections that it is handed. */
export function createEgressProxy(policy: EgressPolicy, outside = systemNetwork) {
  const network = oneLookupAtATime(outside);
  const open = async (text: string) => reach(endpointOf(httpUrl(text)), policy, network);
  // Requests can be pipelined, and each would hold a socket of the host.
  const server = Object.assign(createServer(), { maxRequestsPerSocket: 1 });
  server.on('request', (incoming, reply) => {
    const text = incoming.url ?? '';
    open(text)
      .then(async (upstream) => {
        if (incoming.socket.destroyed) upstream.destroy();
        else await forward(httpUrl(text), upstream, incoming, reply);
      })
      .catch((error: unknown) => {
        if (reply.headersSent) return void reply.destroy();
        const { status, body } = answerTo(error);
        reply.writeHead(status, { 'content-type': 'text/plain' }).end(body);
      });
  });
  server.on('connect', (incoming, client, head) => {
    client.on('error', () => client.destroy());
    open(`http://${incoming.url}`).then(
      (upstream) => {
        if (client.destroyed) return void upstream.destroy();
        client.write('HTTP/1.1 200 Connection established\r\n\r\n');
        upstream.write(head);
        splice(client, upstream);
      },
      (error: unknown) => {
        const { status, body } = answerTo(error);
        client.resume().end(`HTTP/1.1 ${status} Not connected\r\nConnection: close\r\n\r\n${body}`);
      },
    );
  });
  return (connection: Duplex): void => void server.emit('connection', connection);
}
