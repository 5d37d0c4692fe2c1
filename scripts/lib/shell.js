import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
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
  const words = shell ? args.map((word) => `"${word}"`) : args;
  return spawnSync(program, words, { cwd: root, stdio: 'inherit', shell, ...options }).status === 0;
}

/**
 * @param {string[]} argv
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(argv, options) {
  if (!attempt(argv, options)) throw new Error(`This step failed: ${argv.join(' ')}`);
}

/**
 * Runs a program to its end. A signal to stop is passed on to it, so that it is never orphaned.
 * @param {string[]} argv
 * @returns {Promise<{ status: number | null, stopped: boolean }>}
 */
export async function follow([program = '', ...args]) {
  const child = spawn(program, args, { cwd: root, stdio: 'inherit' });
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  const passOn = (/** @type {NodeJS.Signals} */ signal) => child.kill(signal);
  for (const name of signals) process.on(name, passOn);
  const [status, signal] = await once(child, 'exit');
  for (const name of signals) process.off(name, passOn);
  return { status, stopped: child.killed || signals.includes(signal) };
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
