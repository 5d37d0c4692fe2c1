import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { PLAIN_PATH } from './needs.ts';
import { tempDir } from './temp.ts';

const BOXSEAT = join(import.meta.dirname, '../../bin/boxseat');

/** Starts the built command line, outside the checkout and with an environment made from nothing. */
export function startBoxseat(args: string[], { env = {}, input = '' } = {}) {
  const elsewhere = tempDir();
  const child = spawn(BOXSEAT, args, {
    cwd: elsewhere,
    env: { PATH: PLAIN_PATH, HOME: elsewhere, ...env },
  });
  const run = {
    child,
    stdout: '',
    stderr: '',
    exited: once(child, 'close').then(([code]) => code),
  };
  child.stdout.on('data', (chunk) => (run.stdout += chunk));
  child.stderr.on('data', (chunk) => (run.stderr += chunk));
  child.stdin.on('error', () => {}).end(input);
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await run.exited;
  });
  return run;
}

export async function boxseat(args: string[], options = {}) {
  const run = startBoxseat(args, options);
  const code = await run.exited;
  return { code, stdout: run.stdout, stderr: run.stderr, json: () => JSON.parse(run.stdout) };
}
