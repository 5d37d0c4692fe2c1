import { spawn } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { nodeRuntime } from '../platform/app-files.ts';
import { findOnPath } from './programs.ts';
import { linesOf } from '../platform/lines.ts';

const LOGIN_SHELL_TIMEOUT_MS = 3000;
const LONGEST_LINE_BYTES = 64 * 1024;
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

const loginPaths = new WeakMap<NodeJS.ProcessEnv, Promise<string>>();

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
    findOnPath(name, await loginPath(env)) ??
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

function loginPath(env: NodeJS.ProcessEnv): Promise<string> {
  const path = loginPaths.get(env) ?? askLoginShell(env);
  loginPaths.set(env, path);
  return path;
}

/** `env` prints PATH the same way under every shell, whatever the profile prints around it. */
async function askLoginShell(env: NodeJS.ProcessEnv): Promise<string> {
  if (!env.SHELL) return '';
  const shell = spawn(env.SHELL, ['-ilc', 'echo; /usr/bin/env'], {
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
    // In a session of its own, or an interactive shell would take over the seat's terminal.
    detached: true,
  }).on('error', () => {});
  addAbortSignal(AbortSignal.timeout(LOGIN_SHELL_TIMEOUT_MS), shell.stdout);
  try {
    for await (const line of linesOf(shell.stdout, LONGEST_LINE_BYTES)) {
      if (line?.startsWith('PATH=')) return line.slice('PATH='.length);
    }
  } catch {
    // The profile is too slow, or waits for an answer.
  } finally {
    shell.kill('SIGKILL');
  }
  return '';
}
