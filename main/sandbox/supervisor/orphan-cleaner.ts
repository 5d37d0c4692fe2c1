import type { Socket } from 'node:net';
import { helperScript, nodeRuntime } from '../../platform/app-files.ts';
import { runProgram } from '../../platform/process.ts';
import { pick } from '../job-environment.ts';

/** A shell does the waiting, so Node starts only if the app leaves something behind. */
const WAIT =
  'while read -r line; do last=$line; done; [ "${last:-[]}" = "[]" ] || printf "%s\\n" "$last" | "$@"';

/** The commands that run with no supervisor: each one's mark, and its pid once it has one. */
const living = new Map<string, number | null>();
let cleaner: Socket | undefined;

function startCleaner(): Socket {
  const helper = [nodeRuntime(), helperScript('orphan-cleaner')];
  const [program = '', ...args] =
    process.platform === 'win32' ? helper : ['/bin/sh', '-c', WAIT, 'orphan-cleaner', ...helper];
  const { nodeChildProcess: child } = runProgram(program, args, {
    cwd: '/',
    env: pick(process.env, ['PATH', 'SystemRoot']),
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    reject: false,
  });
  child.on('error', () => (cleaner = undefined)).unref();
  child.on('exit', () => {
    cleaner = undefined;
    if (living.size > 0) tell();
  });
  return (child.stdin as Socket).on('error', () => {}).unref();
}

function tell(): void {
  (cleaner ??= startCleaner()).write(`${JSON.stringify([...living])}\n`);
}

/** Has this process tree ended if the app dies: one process, shared by all, waits for its pipe to close. */
export function endOnCrash(mark: string, leader?: number): void {
  living.set(mark, leader ?? null);
  tell();
}

export function cancelEndOnCrash(mark: string): void {
  if (living.delete(mark)) tell();
}
