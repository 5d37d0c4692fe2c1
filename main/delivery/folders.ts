import { lstatSync, readdirSync } from 'node:fs';
import { timeSlicer } from './job-files.ts';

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
