// The operator's PATH as real folders. The shims of Volta, mise and asdf read settings that can hold
// tokens, and write beside them, so a job gets the folders that the shims would have chosen.
import { existsSync, globSync, readFileSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { realOrSame } from '../../platform/paths.ts';
import { runProgram } from '../../platform/process.ts';
import { findOnPath } from '../programs.ts';
import type { Locations } from './login-shell.ts';

const MISE_TIMEOUT_MS = 5000;

interface VoltaPlatform {
  node?: { runtime?: string; npm?: string | null };
  pnpm?: string | null;
  yarn?: string | null;
}

function voltaFolders(root: string): string[] {
  const text = readFileSync(join(root, 'tools/user/platform.json'), 'utf8');
  const { node, pnpm, yarn } = JSON.parse(text) as VoltaPlatform;
  const images = join(root, 'tools/image');
  const chosen = Object.entries({ npm: node?.npm, pnpm, yarn, node: node?.runtime });
  return [
    ...chosen.flatMap(([tool, version]) => (version ? join(images, tool, version, 'bin') : [])),
    ...globSync('packages/{*,@*/*}/bin', { cwd: images }).map((bin) => join(images, bin)),
  ];
}

function asdfFolders(root: string, home: string): string[] {
  const lines = readFileSync(join(home, '.tool-versions'), 'utf8').split('\n');
  return lines.flatMap((line) => {
    const [tool = '', ...versions] = line.replace(/#.*/, '').trim().split(/\s+/);
    return versions.flatMap((version) =>
      ['bin', 'go/bin'].map((bin) => join(root, 'installs', tool, version, bin)),
    );
  });
}

async function miseFolders(locations: Locations, home: string): Promise<string[]> {
  const mise = findOnPath('mise', [locations.PATH, join(home, '.local/bin')].join(delimiter));
  if (!mise) return [];
  const env = { ...locations, HOME: home, MISE_OFFLINE: '1' };
  const options = { env, cwd: home, stdin: 'ignore', timeout: MISE_TIMEOUT_MS } as const;
  return (await runProgram(mise, ['bin-paths'], options)).stdout.split('\n');
}

async function behindShims(folder: string, locations: Locations, home: string): Promise<string[]> {
  const root = dirname(folder);
  if (existsSync(join(root, 'tools/image'))) return voltaFolders(root);
  if (basename(folder) !== 'shims' || !existsSync(join(root, 'installs'))) return [folder];
  return basename(root).includes('asdf') ? asdfFolders(root, home) : miseFolders(locations, home);
}

/** With links resolved, since fnm's and Nix's entries are links that a job cannot follow. */
export async function searchPath(locations: Locations, home: string): Promise<string[]> {
  const entries = (locations.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  const folders = await Promise.all(
    // A manager with no default version provides nothing.
    entries.map((folder) => behindShims(folder, locations, home).catch(() => [])),
  );
  const existing = folders.flat().filter((folder) => isAbsolute(folder) && existsSync(folder));
  return [...new Set(existing.map(realOrSame))];
}
