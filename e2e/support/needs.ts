import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

/** Our Node and the system's programs, without the developer's own toolchains, which are slow to try. */
export const PLAIN_PATH = [
  dirname(process.execPath),
  ...(process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => !/\/(\.[^/]+|go)\/(bin|shims|plugins)/.test(folder)),
].join(delimiter);

export function findProgram(program: string) {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', '/sbin'];
  return folders.map((folder) => join(folder, program)).find(existsSync);
}

/**
 * For `describe.skipIf(lacks({ bwrap: 'bubblewrap' }))`: programs and their Debian packages.
 * It prints the line that installs what is missing; with CI=true it fails instead.
 */
export function lacks(packagesByProgram: Record<string, string>) {
  const missing = Object.entries(packagesByProgram).filter(([program]) => !findProgram(program));
  if (missing.length === 0) return false;
  const programs = missing.map(([program]) => program).join(', ');
  const packages = missing.map(([, name]) => name).join(' ');
  return skipBecause(`This needs ${programs}. Install with: sudo apt-get install ${packages}`);
}

export function skipBecause(message: string) {
  if (process.env.CI === 'true') throw new Error(message);
  process.stderr.write(`Skipped. ${message}\n`);
  return true;
}

/** Other people's test data, from the `shared` folder beside the checkout; undefined without it. */
export function sharedJson(path: string) {
  const file = join(import.meta.dirname, '../../../shared', path);
  if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8'));
  process.stderr.write(`Skipped. This needs ../shared/${path} beside the checkout.\n`);
  return undefined;
}
