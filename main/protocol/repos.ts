import { isProtectedUrl } from '../platform/addresses.ts';
import type { Offer } from './job.ts';

// The URL parser forgives spaces, backslashes and extra slashes that git would read differently.
const WITHOUT_USERINFO = /^https?:\/\/[^/?#@\\\s\p{Cc}]+(?:[/?#][^\\\s\p{Cc}]*)?$/iu;

/**
 * Https, or plain http on loopback for a local market. This is the form alone: whoever connects
 * must still refuse an address that is neither public nor the operator's choice.
 */
export function isAllowedRepoUrl(url: string): boolean {
  return WITHOUT_USERINFO.test(url) && URL.canParse(url) && isProtectedUrl(url);
}

/** With no query or fragment, as a private job demands of every URL. */
export function isBareHttpsUrl(url: string): boolean {
  return isAllowedRepoUrl(url) && !/[?#]/.test(url);
}

/** Such a remote expects a NIP-98 header. */
export function isRelayGit(url: string): boolean {
  return isAllowedRepoUrl(url) && /\/git\//i.test(url);
}

export function gitBaseOf(relayUrl: string): string {
  const { protocol, host } = new URL(relayUrl);
  return `${protocol.replace('ws', 'http')}//${host}/git/`;
}

/** The reviewer reads only the relay's own repositories, so any other goes unpaid (V2.22). */
export function isReviewableRepo(url: string, relayUrl: string): boolean {
  const base = gitBaseOf(relayUrl);
  return url.startsWith(base) && /^[\w.-]+\/[\w.-]+$/.test(url.slice(base.length));
}

function under(gitBase: string, path: string): string {
  return `${gitBase.replace(/\/$/, '')}/${path}`;
}

export function defaultRemote(gitBase: string, pubkey: string): string {
  return under(gitBase, `${pubkey}/m${pubkey.slice(0, 16)}.git`);
}

export function jobRepoUrl(gitBase: string, offer: Pick<Offer, 'buyer' | 'jobTag'>): string {
  return under(gitBase, `${offer.buyer}/${offer.jobTag}`);
}

export function withoutGitSuffix(url: string): string {
  return url.replace(/\.git$/, '');
}

/** Whether a URL names this private job's repository, on whichever host. */
export function namesJobRepo(url: string, offer: Pick<Offer, 'buyer' | 'jobTag'>): boolean {
  return isBareHttpsUrl(url) && withoutGitSuffix(url).endsWith(`/${offer.buyer}/${offer.jobTag}`);
}

export function isDeliveryRef(ref: string): boolean {
  return /^refs\/heads\/delivery\/[0-9a-f]{64}$/.test(ref);
}

/** The name under which the relay's git host knows a remote, if it is a legal one. */
export function repoIdOf(remote: string): string | undefined {
  const id = withoutGitSuffix(remote.split('/').findLast(Boolean) ?? '');
  return /^[\w-][\w.-]{0,63}$/.test(id) && !id.includes('..') ? id : undefined;
}

/** Git's rules for a ref name, and no leading dash, which would pass for an option. */
export function isBranchName(name: string): boolean {
  if (name === '@' || /^-|\.\.|@\{|\.$|[ ~^:?*[\\\p{Cc}]/u.test(name)) return false;
  return name.split('/').every((part) => part && !part.startsWith('.') && !part.endsWith('.lock'));
}

/** V2.10. */
export function isSafePath(path: string): boolean {
  if (/[\\:\p{Cc}]/u.test(path) || !path.isWellFormed()) return false;
  return path.split('/').every((part) => !['', '.', '..', '.git'].includes(part.toLowerCase()));
}
