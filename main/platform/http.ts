// Every HTTP request that Boxseat makes goes through here.
import type { LookupAddress } from 'node:dns';
import { existsSync, readFileSync } from 'node:fs';
import type { LookupFunction } from 'node:net';
import { createSecureContext, rootCertificates, type SecureContext } from 'node:tls';
import type { Dispatcher } from 'undici';
import packageJson from '../../package.json' with { type: 'json' };
import { isLoopbackUrl } from './addresses.ts';

export const USER_AGENT = `Boxseat/${packageJson.version}`;
const SILENCE_MS = 120_000;
const MOST_DISPATCHERS = 32;

export interface HttpRequest extends Pick<Dispatcher.RequestOptions, 'body'> {
  method?: string;
  headers?: Record<string, string | string[] | undefined>;
  signal?: AbortSignal;
  /** From `publicAddresses`. No other address is used, unless the operator's proxy connects. */
  addresses?: LookupAddress[];
  /** Files of certificates to trust beside Node's own. Those that do not exist are passed over. */
  authorityFiles?: string[];
  /** How long the server may send nothing. 0 waits for ever. */
  silenceMs?: number;
}

/** Its `body` must be read or dumped. */
export type HttpReply = Dispatcher.ResponseData;

/** No redirect is followed, and nothing is decompressed. */
export async function send(url: string | URL, request: HttpRequest = {}): Promise<HttpReply> {
  const { method = 'GET', headers, body, signal, silenceMs = SILENCE_MS } = request;
  const { origin, pathname, search } = new URL(url);
  const dispatcher = await dispatcherFor(url, request);
  return dispatcher.request({
    body,
    signal,
    origin,
    path: pathname + search,
    method,
    headers: { 'user-agent': USER_AGENT, ...headers },
    headersTimeout: silenceMs,
    bodyTimeout: silenceMs,
  });
}

/** Kept apart by their addresses, so that a checked request never reuses an unchecked socket. */
const dispatchers = new Map<string, Dispatcher>();

async function dispatcherFor(
  url: string | URL,
  { addresses, authorityFiles = [] }: HttpRequest,
): Promise<Dispatcher> {
  // Loaded late, because a seat starts and claims without it.
  const { Agent, EnvHttpProxyAgent } = await import('undici');
  const { HTTPS_PROXY, https_proxy } = process.env;
  const httpsProxy = isLoopbackUrl(url) ? undefined : https_proxy || HTTPS_PROXY;
  const key = JSON.stringify([authorityFiles, httpsProxy, addresses]);
  const known = dispatchers.get(key);
  if (known) return known;
  const tls = { secureContext: authorities(authorityFiles) };
  const connect = { ...tls, lookup: addresses && pinnedTo(addresses) };
  const dispatcher = httpsProxy
    ? new EnvHttpProxyAgent({ httpsProxy, httpProxy: '', connect, requestTls: tls, proxyTls: tls })
    : new Agent({ connect });
  // The sockets of a forgotten one close by themselves once they are idle.
  if (dispatchers.size === MOST_DISPATCHERS) dispatchers.clear();
  dispatchers.set(key, dispatcher);
  return dispatcher;
}

function authorities(files: string[]): SecureContext | undefined {
  const present = files.filter((file) => existsSync(file));
  if (present.length === 0) return undefined;
  const extra = present.map((file) => readFileSync(file, 'utf8'));
  return createSecureContext({ ca: [...rootCertificates, ...extra] });
}

function pinnedTo(addresses: LookupAddress[]): LookupFunction {
  const [first] = addresses;
  return (_hostname, { all }, done) =>
    all || !first ? done(null, addresses) : done(null, first.address, first.family);
}
