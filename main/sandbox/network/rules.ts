// Which hosts a job may reach.
import { lookup } from 'node:dns/promises';
import { connect, isIP } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { Duplex } from 'node:stream';
import ipaddr from 'ipaddr.js';
import { classifyAddress, isLoopbackUrl } from '../../platform/addresses.ts';
import type { SandboxConfig } from '../../api/views/config.ts';
import { portOf } from '../../home/config/mirrors.ts';

export const CONNECT_TIMEOUT_MS = 10_000;

export type NetworkRules = Pick<SandboxConfig, 'allowed_hosts' | 'private_hosts' | 'mirrors'>;
/** The host is missing from `allowed_hosts`, or is on this computer or its network. */
export type WhyRefused = 'not_listed' | 'private';

export interface Endpoint {
  /** An IPv6 address has no brackets here. */
  host: string;
  port: number;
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

export function endpointOf(url: URL): Endpoint {
  return { host: url.hostname.replace(/^\[|\]$|\.$/g, ''), port: portOf(url) };
}

export const bracketed = (host: string) => (isIP(host) === 6 ? `[${host}]` : host);
export const hostAndPort = ({ host, port }: Endpoint) => `${bracketed(host)}:${port}`;

/** Each entry is `host`, `*.domain` or either with `:port`. No list allows every host. */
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

function namedUrls({ private_hosts, mirrors }: NetworkRules): URL[] {
  const addresses = [...private_hosts.map((entry) => `http://${entry}`), ...Object.values(mirrors)];
  return addresses.flatMap((address) => URL.parse(address) ?? []);
}

/** Every private host and mirror, as `host:port`. */
export function namedHosts(rules: NetworkRules): string[] {
  return [...new Set(namedUrls(rules).map((url) => hostAndPort(endpointOf(url))))];
}

/** The operator named exactly this host and port, as a private host or as a mirror. */
export function isNamed({ host, port }: Endpoint, rules: NetworkRules): boolean {
  return namedUrls(rules)
    .map(endpointOf)
    .some((named) => named.host === host && named.port === port);
}

/** Programs ask no proxy for `localhost`, so each of these is opened on the job's own loopback. */
export function namedOnLoopback(rules: NetworkRules): Endpoint[] {
  return namedUrls(rules).filter(isLoopbackUrl).map(endpointOf);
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

/** A cloud's metadata service is link-local, so naming such an address does not open it. */
export function isAlwaysClosed(address: string): boolean {
  return classifyAddress(address) === 'link-local';
}
