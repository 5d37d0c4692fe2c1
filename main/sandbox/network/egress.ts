import { lookup } from 'node:dns/promises';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { connect, isIP } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { Duplex } from 'node:stream';
import ipaddr from 'ipaddr.js';
import { classifyAddress } from '../../platform/addresses.ts';
import { KeyedQueue } from '../../platform/keyed-queue.ts';
import { messageOf, Problem } from '../../platform/problem.ts';
import { oneLine } from '../../platform/text.ts';
import { splice } from '../../platform/link.ts';

const CONNECT_TIMEOUT_MS = 10_000;
const MOST_ADDRESSES_TRIED = 4;
const MOST_WAITING_LOOKUPS = 512;
const PROXY_HEADERS = /^(proxy-.*|connection|keep-alive)$/;

export interface EgressPolicy {
  /** `host`, `*.domain` or either with `:port`. Absent means the whole public internet. */
  allowedHosts?: string[];
  onRefused?: (sentence: string) => void;
}

export interface Network {
  resolve(host: string): Promise<string[]>;
  dial(address: string, port: number): Promise<Duplex>;
  /** This computer's addresses, as `address/prefix`. */
  ownRanges(): string[];
}

export const systemNetwork: Network = {
  resolve: async (host) => (await lookup(host, { all: true })).map(({ address }) => address),
  dial: (host, port) =>
    new Promise((resolve, reject) => {
      const socket = connect({ host, port, allowHalfOpen: true, timeout: CONNECT_TIMEOUT_MS });
      socket.on('error', reject);
      socket.once('timeout', () => socket.destroy(new Error('The connection timed out.')));
      socket.once('connect', () => resolve(socket.setTimeout(0).setNoDelay()));
    }),
  ownRanges: () =>
    Object.values(networkInterfaces()).flatMap((list = []) => list.flatMap((i) => i.cidr ?? [])),
};

function endpointOf(url: URL): { host: string; port: number } {
  const host = url.hostname.replace(/^\[|\]$|\.$/g, '');
  return { host, port: Number(url.port || (url.protocol === 'https:' ? 443 : 80)) };
}

export function isHostAllowed(host: string, port: number, allowedHosts?: string[]): boolean {
  const matches = (entry: string) => {
    // Operators paste whole URLs as well as names.
    const bare = entry.replace(/^\w+:\/\//, '').replace(/\/.*/, '');
    const url = URL.parse(`http://${bare.replace(/^\*?\./, '')}`);
    if (!url) return false;
    const listed = endpointOf(url);
    if (/:\d+$/.test(bare) && listed.port !== port) return false;
    return /^\*?\./.test(bare) ? host.endsWith(`.${listed.host}`) : host === listed.host;
  };
  return allowedHosts?.some(matches) ?? true;
}

/** Why a job may not reach this address. A LAN can have public addresses, as most IPv6 ones do. */
export function whyUnreachable(address: string, ownRanges: string[]): string | undefined {
  const addressClass = classifyAddress(address);
  if (addressClass !== 'public') return `a ${addressClass} address`;
  const ip = ipaddr.process(address);
  const isNear = ownRanges
    .map((range) => ipaddr.parseCIDR(range))
    .some((range) => range[0].kind() === ip.kind() && ip.match(range));
  return isNear ? "on this computer's own network" : undefined;
}

/** Resolves once, and dials only an address that it checked. */
async function reach(url: URL | null, policy: EgressPolicy, network: Network): Promise<Duplex> {
  const refuse = (sentence: string) => {
    policy.onRefused?.(sentence);
    return new Problem('refused', sentence);
  };
  if (url?.protocol !== 'http:') throw refuse('The proxy takes CONNECT and http:// requests.');
  const { host, port } = endpointOf(url);
  if (!isHostAllowed(host, port, policy.allowedHosts)) {
    throw refuse(`${host} is not among the seller's allowed hosts.`);
  }
  const addresses = isIP(host) ? [host] : await network.resolve(host);
  for (const address of addresses) {
    const why = whyUnreachable(address, network.ownRanges());
    if (why) throw refuse(`${host} is ${why}, which jobs may not reach.`);
  }
  let failure: unknown = new Error(`${host} has no address.`);
  const ipv4First = addresses.toSorted((a, b) => isIP(a) - isIP(b));
  for (const address of ipv4First.slice(0, MOST_ADDRESSES_TRIED)) {
    try {
      return await network.dial(address, port);
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

function answerTo(error: unknown) {
  return { status: error instanceof Problem ? 403 : 502, body: `${oneLine(messageOf(error))}\n` };
}

function forward(url: URL, upstream: Duplex, incoming: IncomingMessage, reply: ServerResponse) {
  const kept = Object.entries(incoming.headers).filter(([name]) => !PROXY_HEADERS.test(name));
  const outgoing = request(url, {
    method: incoming.method,
    headers: { ...Object.fromEntries(kept), host: url.host },
    createConnection: () => upstream,
  });
  outgoing.on('response', (response) => {
    response.on('error', () => reply.destroy());
    try {
      response.pipe(reply.writeHead(response.statusCode ?? 502, response.rawHeaders));
    } catch {
      // Node reads some replies, such as status 0, that it refuses to write.
      reply.destroy();
    }
  });
  outgoing.on('error', () => reply.destroy());
  reply.on('close', () => upstream.destroy());
  incoming.pipe(outgoing);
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

/** An HTTP proxy that listens nowhere: it serves the connections that it is handed. */
export function createEgressProxy(policy: EgressPolicy, outside = systemNetwork) {
  const network = oneLookupAtATime(outside);
  // Requests can be pipelined, and each would hold a socket of the host.
  const server = Object.assign(createServer(), { maxRequestsPerSocket: 1 });
  server.on('request', (incoming, reply) => {
    const url = URL.parse(incoming.url ?? '');
    reach(url, policy, network)
      .then((upstream) => {
        if (url && !incoming.socket.destroyed) forward(url, upstream, incoming, reply);
        else upstream.destroy();
      })
      .catch((error: unknown) => {
        const { status, body } = answerTo(error);
        reply.writeHead(status, { 'content-type': 'text/plain' }).end(body);
      });
  });
  server.on('connect', (incoming, client, head) => {
    client.on('error', () => client.destroy());
    reach(URL.parse(`http://${incoming.url}`), policy, network).then(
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
