// Reading a folder that a job wrote. Its processes have ended, so nothing moves under us.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Problem } from '../platform/problem.ts';

const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK, R_OK, X_OK } = fs.constants;
const CHUNK_BYTES = 1024 * 1024;
const SLICE_MS = 8;

/** Synchronous calls are several times quicker on small files; this lets other work in between. */
export function timeSlicer(): () => Promise<void> | undefined {
  let since = performance.now();
  return () => {
    if (performance.now() - since < SLICE_MS) return undefined;
    return nextTurn().then(() => void (since = performance.now()));
  };
}

/** Gives the owner back what it needs to read a regular file or a folder. False if it cannot. */
export function ensureReadable(path: Buffer, stats: fs.Stats): boolean {
  const [bits, access] = stats.isDirectory() ? [0o500, R_OK | X_OK] : [0o400, R_OK];
  try {
    if ((stats.mode & bits) !== bits) fs.chmodSync(path, stats.mode | bits);
    if (stats.uid !== process.getuid?.()) fs.accessSync(path, access);
    return true;
  } catch {
    return false;
  }
}

/** Exactly `size` bytes of a regular file. Never follows a link, and never waits on a FIFO. */
export function* readChunks(path: Buffer, size: number): Generator<Buffer> {
  const file = fs.openSync(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  try {
    for (let left = size; left > 0;) {
      const chunk = Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES));
      const read = fs.readSync(file, chunk);
      if (read === 0) throw new Problem('folder_changed', 'A file changed while it was recorded.');
      left -= read;
      yield chunk.subarray(0, read);
    }
  } finally {
    fs.closeSync(file);
  }
}

export async function blobId(
  size: number,
  chunks: Iterable<Buffer>,
  pause: () => Promise<void> | undefined,
): Promise<string> {
  const hash = createHash('sha1').update(`blob ${size}\0`);
  for (const chunk of chunks) {
    hash.update(chunk);
    await pause();
  }
  return hash.digest('hex');
}
