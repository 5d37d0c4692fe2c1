import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect } from 'vitest';

export const checkout = join(import.meta.dirname, '../..');
/** Packing and installing on a busy machine. It catches only a hang. */
export const SLOW_MS = 600_000;

export function start([program = '', ...args]: string[], options: SpawnOptions = {}) {
  const child = spawn(program, args, { ...options, stdio: 'pipe' });
  const output = { stdout: '', stderr: '' };
  child.stdout.on('data', (chunk) => (output.stdout += chunk));
  child.stderr.on('data', (chunk) => (output.stderr += chunk));
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  return { child, output, ended };
}

/** Gives the program's output, or throws with all that it said. */
export async function run(argv: string[], options: SpawnOptions = {}) {
  const { code, stdout, stderr } = await start(argv, options).ended;
  if (code !== 0) throw new Error(`${argv.join(' ')} ended with ${code}:\n${stdout}${stderr}`);
  return { stdout, stderr };
}

/** A folder that is removed when the suite ends. Call it where the suite is declared. */
export function suiteDir() {
  let dir: string | undefined;
  afterAll(() => dir && rmSync(dir, { recursive: true, force: true, maxRetries: 3 }), SLOW_MS);
  return (...parts: string[]) =>
    join((dir ??= realpathSync(mkdtempSync(join(tmpdir(), 'bx-')))), ...parts);
}

/** For the output of `boxseat demo --json`. */
export function expectPaidDemo({ stdout, stderr }: { stdout: string; stderr: string }) {
  const commit = expect.stringMatching(/^[0-9a-f]{40}$/);
  expect(JSON.parse(stdout)).toEqual({ paid_sats: 100, commit, wire: 'v1' });
  expect(stderr).toContain('inside the sandbox');
}
