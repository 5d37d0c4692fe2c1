import { execFile } from 'node:child_process';
import { lstatSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { promisify } from 'node:util';
import { timeSlicer } from './job-files.ts';

const run = (program: string, args: string[]) =>
  promisify(execFile)(program, args, { env: { PATH: process.env.PATH }, timeout: 600_000 });

/** A job may leave folders that are read-only, or nested deeper than Node can name. */
export async function removeFolder(dir: string): Promise<void> {
  if (!lstatSync(dir, { throwIfNoEntry: false })) return;
  if (process.platform === 'win32') return rm(dir, { recursive: true, force: true });
  await run('rm', ['-rf', dir]).catch(async () => {
    await run('chmod', ['-R', 'u+rwX', dir]).catch(() => {});
    await run('rm', ['-rf', dir]);
  });
}

/** A file with several links counts once for each `counted` set. A shut folder counts nothing. */
export async function folderBytes(dir: string, counted = new Set<number>()): Promise<number> {
  const pause = timeSlicer();
  const pending = [Buffer.from(dir)];
  let bytes = 0;
  for (let path = pending.pop(); path; path = pending.pop()) {
    try {
      const stats = lstatSync(path);
      if (stats.isDirectory()) {
        for (const name of readdirSync(path, 'buffer')) {
          pending.push(Buffer.concat([path, Buffer.from('/'), name]));
        }
      } else if (!counted.has(stats.ino)) bytes += stats.size;
      if (stats.nlink > 1) counted.add(stats.ino);
    } catch {
      continue;
    }
    await pause();
  }
  return bytes;
}
