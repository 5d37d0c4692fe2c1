import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import ipaddr from 'ipaddr.js';
import { Problem } from './problem.ts';

export type AddressClass = 'public' | 'loopback' | 'private' | 'link-local' | 'reserved';

const CLASS_OF_RANGE: Record<string, AddressClass> = {
  unicast: 'public',
  loopback: 'loopback',
  // Connecting to 0.0.0.0 or :: reaches this computer.
  unspecified: 'loopback',
  private: 'private',
  carrierGradeNat: 'private',
  uniqueLocal: 'private',
  linkLocal: 'link-local',
};
const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');

/** Takes an IP address, with or without a URL's brackets. Anything else is `reserved`. */
export function classifyAddress(address: string): AddressClass {
  const bare = address.replace(/^\[|\]$/g, '');
  if (!ipaddr.isValid(bare)) return 'reserved';
  const ip = ipaddr.process(bare);
  const addressClass = CLASS_OF_RANGE[ip.range()] ?? 'reserved';
  const outsideGlobal = ip instanceof ipaddr.IPv6 && !ip.match(GLOBAL_IPV6);
  return addressClass === 'public' && outsideGlobal ? 'reserved' : addressClass;
}

export function isLoopbackUrl(url: string | URL): boolean {
  const { hostname } = new URL(url);
  return hostname === 'localhost' || classifyAddress(hostname) === 'loopback';
}

/** Plain `ws://` and `http://` are allowed on loopback only. */
export function isProtectedUrl(url: string | URL): boolean {
  const { protocol } = new URL(url);
  if (protocol === 'https:' || protocol === 'wss:') return true;
  return (protocol === 'http:' || protocol === 'ws:') && isLoopbackUrl(url);
}

export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

export const systemResolver: Resolver = (hostname) => lookup(hostname, { all: true });

/**
 * The one check of a host that a stranger named. Connect to the addresses that it returns, since
 * the name may say something else later.
 */
export async function publicAddresses(
  hostname: string,
  resolve = systemResolver,
): Promise<LookupAddress[]> {
  const addresses = await resolve(hostname.replace(/^\[|\]$/g, ''));
  const inside = addresses
    .map(({ address }) => classifyAddress(address))
    .find((kind) => kind !== 'public');
  if (!inside) return addresses;
  const sentence = `${hostname} is at a ${inside} address, and is not on the public internet.`;
  throw new Problem('address_refused', sentence);
}
