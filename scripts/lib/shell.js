import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const runtimeDir = join(root, '.runtime');
export const onWindows = process.platform === 'win32';

/**
 * Runs a program in the project's folder and says whether it succeeded.
 * @param {string[]} argv
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function attempt([program = '', ...args], options = {}) {
  // On Windows npm and the tools that it installs are .cmd files, which need a shell.
  const shell = onWindows && !program.endsWith('.exe');
  return spawnSync(program, args, { cwd: root, stdio: 'inherit', shell, ...options }).status === 0;
}

/**
 * @param {string[]} argv
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(argv, options) {
  if (!attempt(argv, options)) throw new Error(`This step failed: ${argv.join(' ')}`);
}

/** @param {string} program */
export function isOnPath(program) {
  const file = onWindows ? `${program}.exe` : program;
  return (process.env.PATH ?? '').split(delimiter).some((dir) => existsSync(join(dir, file)));
}

/** @param {string} dir */
export function prependPath(dir) {
  process.env.PATH = `${dir}${delimiter}${process.env.PATH}`;
}
