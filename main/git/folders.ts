import { lstatSync, readdirSync } from 'node:fs';
import { timeSlicer } from './job-files.ts';

/**
 * The room that it takes on the disk, which for a small repository is mostly folders and part-filled
 * blocks. A file with several links counts once for each `counted` set.
 */
export async function folderBytes(dir: string, counted = new Set<number>()): Promise<number> {
  const pause = timeSlicer();
  const pending = [Buffer.from(dir)];
  let bytes = 0;
  for (let path = pending.pop(); path; path = pending.pop()) {
    try {
      const stats = lstatSync(path);
      if (!counted.has(stats.ino)) bytes += Math.max(stats.size, stats.blocks * 512);
      if (stats.nlink > 1) counted.add(stats.ino);
      for (const name of stats.isDirectory() ? readdirSync(path, 'buffer') : []) {
        pending.push(Buffer.concat([path, Buffer.from('/'), name]));
      }
    } catch {
      continue;
    }
    await pause();
  }
  return bytes;
}
