import { lstatSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { runProgram } from './process.ts';

const run = (program: string, args: string[]) =>
  runProgram(program, args, { env: { PATH: process.env.PATH }, timeout: 600_000 });

/** A job may leave folders that are read-only, or nested deeper than Node can name. */
export async function removeFolder(dir: string): Promise<void> {
  if (!lstatSync(dir, { throwIfNoEntry: false })) return;
  if (process.platform === 'win32') return rm(dir, { recursive: true, force: true });
  await run('rm', ['-rf', dir]).catch(async () => {
    await run('chmod', ['-R', 'u+rwX', dir]).catch(() => {});
    await run('rm', ['-rf', dir]);
  });
}
