import type { LookupAddress } from 'node:dns';
import { unescape } from 'node:querystring';
import { isProtectedUrl, publicAddresses, type Resolver } from '../platform/addresses.ts';
import { Problem } from '../platform/problem.ts';
import type { Config } from '../home/config/config.ts';
import { isRelayGit } from '../protocol/repos.ts';

/** A repository that we may contact. */
export interface Remote {
  /** Its root, as it was given: tokens name this. */
  url: string;
  /** Whether requests carry a NIP-98 token. */
  signed: boolean;
  /** The addresses that were checked, and the only ones used. Absent for the operator's own origins. */
  addresses?: LookupAddress[];
}

function marketOrigins({ relay_url, privacy }: Config): string[] {
  const urls = [relay_url.replace(/^ws/, 'http'), privacy.git_base];
  return urls.flatMap((url) => (url ? [new URL(url).origin] : []));
}

const refusal = (sentence: string) => new Problem('address_refused', sentence);

/** A stranger's URL must not reach this computer or its network. Sends nothing to the host. */
export async function admitRemote(
  url: string,
  config: Config,
  resolve?: Resolver,
): Promise<Remote> {
  const parsed = URL.parse(url);
  if (!parsed || parsed.username || parsed.password || /[?#\s]/.test(url)) {
    throw refusal('A repository address must be a URL with no user name, query or fragment.');
  }
  const onMarket = marketOrigins(config).includes(parsed.origin);
  const signed = onMarket || isRelayGit(url);
  const ownRemote = config.seller.git_remote;
  const isConfigured = onMarket || (ownRemote && new URL(ownRemote).origin === parsed.origin);
  if (isConfigured && parsed.protocol.startsWith('http') && isProtectedUrl(parsed))
    return { url, signed };
  return { ...(await admitPublic(parsed, resolve)), url, signed };
}

/** Any https address on the public internet. It gets no token. */
export async function admitPublic(url: URL, resolve?: Resolver): Promise<Remote> {
  if (url.protocol !== 'https:') throw refusal('A repository address must begin with https://.');
  const addresses = await publicAddresses(url.hostname, resolve).catch((cause: unknown) => {
    if (cause instanceof Problem) throw cause;
    throw new Problem('remote_unreachable', "The git host's name does not resolve.", { cause });
  });
  return { url: url.href, signed: false, addresses };
}

/** An address to read from, which `namedBy` led to. That must not use our access to another host. */
export async function admitSource(url: string, namedBy: string, scope: string, config: Config) {
  const remote = await admitRemote(url, config);
  refuseOthersJobRepo(remote, scope);
  return { ...remote, signed: remote.signed && new URL(url).origin === new URL(namedBy).origin };
}

/**
 * Our key can read the job repositories of every buyer who hired us. Another buyer must not name
 * one of them as a base and have it delivered, nor as a destination and take its ref. That holds
 * wherever we would sign, since the market's host can have other names, such as one with a final dot.
 */
export function refuseOthersJobRepo({ url, addresses, signed }: Remote, scope: string): void {
  if (addresses && !signed) return;
  const path = unescape(new URL(url).pathname).toLowerCase();
  const [, buyer] = /\/([0-9a-f]{64})\/+[0-9a-f]{64}(?:\.git)*(?:\/|$)/.exec(path) ?? [];
  if (buyer && buyer !== scope)
    throw refusal("The repository belongs to another buyer's private job.");
}
