import { git } from './git.ts';
import { isRegular, type Listing, type RawPath } from './tree.ts';

const LARGEST_CONFIG_BYTES = 1024 * 1024;

/** A file of a tree in git's config format, by key. Empty if it is absent or malformed. */
export async function readConfigBlob(gitDir: string, listing: Listing, path: RawPath) {
  const entry = listing.get(path);
  if (!entry || !isRegular(entry.mode) || entry.size > LARGEST_CONFIG_BYTES)
    return new Map<string, string>();
  const args = ['config', '--no-includes', '--null', '--list', '--blob', entry.oid];
  const output = await git(args, { gitDir, okExits: [1, 128] });
  const pairs = output.toString('latin1').matchAll(/([^\n\0]*)\n([^\0]*)\0/g);
  return new Map(Array.from(pairs, ([, key = '', value = '']) => [key, value]));
}

/** The URL of each submodule that `git submodule update` would fetch, by its path. */
export async function declaredSubmodules(gitDir: string, listing: Listing) {
  const config = await readConfigBlob(gitDir, listing, '.gitmodules');
  const urls = new Map<RawPath, string>();
  for (const [key, path] of config) {
    const section = /^(submodule\..+)\.path$/.exec(key)?.[1];
    const url = section && config.get(`${section}.url`);
    if (url && config.get(`${section}.update`) !== 'none') urls.set(path.replace(/\/+$/, ''), url);
  }
  return urls;
}

/** The seat has no SSH key, and hosts serve a public repository by https at the same path. */
function withHttps(url: string): string {
  return url
    .replace(/^(?:ssh|git):\/\/(?:[^@/]+@)?([^:/]+)(?::\d+)?\//, 'https://$1/')
    .replace(/^[^@/:]+@([^:/]+):\/?/, 'https://$1/');
}

/** As git reads it: a relative URL starts from the parent's, taken as a folder. */
export function resolveSubmoduleUrl(url: string, parentUrl: string | undefined): string {
  if (!/^\.\.?\//.test(url) || !parentUrl) return withHttps(url);
  return URL.parse(url, `${withHttps(parentUrl).replace(/\/+$/, '')}/`)?.href ?? url;
}
