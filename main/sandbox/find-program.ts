import { existsSync, readdirSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { nodeRuntime } from '../platform/app-files.ts';
import { findOnPath } from './programs.ts';
import { askLoginShell } from './toolchains/login-shell.ts';

const FOLDERS_IN_HOME = [
  '.local/bin',
  '.npm-global/bin',
  '.volta/bin',
  '.bun/bin',
  '.local/share/pnpm',
  'Library/pnpm',
  '.nix-profile/bin',
  'AppData/Roaming/npm',
];
const SYSTEM_FOLDERS = ['/opt/homebrew/bin', '/usr/local/bin', '/nix/var/nix/profiles/default/bin'];

/** A desktop session's PATH lacks what shell profiles add, so this looks further than PATH. */
export async function findProgram(
  name: string,
  env: NodeJS.ProcessEnv,
  preferred: string[] = [],
): Promise<string | undefined> {
  // The system's Node may be too old for an adapter.
  if (name === 'node') return nodeRuntime();
  const findIn = (folders: string[]) => findOnPath(name, folders.join(delimiter));
  return (
    findIn([...preferred, env.PATH ?? '']) ??
    findOnPath(name, (await askLoginShell(env))?.PATH ?? '') ??
    findIn(usualFolders(env))
  );
}

function usualFolders(env: NodeJS.ProcessEnv): string[] {
  const home = env.HOME ?? env.USERPROFILE;
  if (!home) return [];
  const nvm = join(home, '.nvm/versions/node');
  const newestFirst = (existsSync(nvm) ? readdirSync(nvm) : []).sort((a, b) =>
    b.localeCompare(a, 'en', { numeric: true }),
  );
  return [
    ...FOLDERS_IN_HOME.map((folder) => join(home, folder)),
    ...newestFirst.map((version) => join(nvm, version, 'bin')),
    ...SYSTEM_FOLDERS,
    dirname(nodeRuntime()),
  ];
}
