import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { helperScript, nodeRuntime } from '../platform/app-files.ts';
import { pick } from './surroundings.ts';

/** A shell does the waiting, so Node starts only if the app leaves something behind. */
const WAIT =
  'while read -r line; do last=$line; done; [ "${last:-[]}" = "[]" ] || printf "%s\\n" "$last" | "$@"';

/** The commands that run with no warden: each one's mark, and its pid once it has one. */
const living = new Map<string, number | null>();
let undertaker: Socket | undefined;

function hire(): Socket {
  const helper = [nodeRuntime(), helperScript('undertaker')];
  const [program = '', ...args] =
    process.platform === 'win32' ? helper : ['/bin/sh', '-c', WAIT, 'undertaker', ...helper];
  const child = spawn(program, args, {
    cwd: '/',
    env: pick(process.env, ['PATH', 'SystemRoot']),
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  child.on('error', () => (undertaker = undefined)).unref();
  child.on('exit', () => {
    undertaker = undefined;
    if (living.size > 0) tell();
  });
  return (child.stdin as Socket).on('error', () => {}).unref();
}

function tell(): void {
  (undertaker ??= hire()).write(`${JSON.stringify([...living])}\n`);
}

/** Has this family ended if the app dies: one process, shared by all, waits for its pipe to close. */
export function entrust(mark: string, leader?: number): void {
  living.set(mark, leader ?? null);
  tell();
}

export function withdraw(mark: string): void {
  if (living.delete(mark)) tell();
}
