import { decode } from 'nostr-tools/nip19';
import { isBareHttpsUrl } from './repos.ts';
import { attempt } from './violation.ts';

const LONGEST_MINT_BYTES = 2048;

/** Scheme and host in lower case and no trailing slash. The path's case counts. */
export function normalizeMintUrl(url: string): string {
  return url
    .replace(/(?<!\/)\/+$/, '')
    .replace(/^[^/]*\/\/[^/]*/, (origin) => origin.toLowerCase());
}

export function sameMint(a: string, b: string): boolean {
  return normalizeMintUrl(a) === normalizeMintUrl(b);
}

/** For display. What is not a URL stands for itself. */
export function mintHost(url: string): string {
  return URL.parse(url)?.host || url;
}

/** Whether a v2 payment request may name this mint (V2.14). Loopback may be plain http. */
export function isV2Mint(url: string): boolean {
  if (Buffer.byteLength(url) > LONGEST_MINT_BYTES) return false;
  const npub = /^nostr:\/\/(npub1[a-z0-9]{58})$/.exec(url)?.[1];
  return npub ? attempt(() => decode(npub)) !== undefined : isBareHttpsUrl(url);
}
