// Reading a folder that a job wrote. Its processes have ended, so nothing moves under us.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Problem } from '../platform/problem.ts';
import { bytesOf, type RawPath } from './tree.ts';

const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK, R_OK, X_OK } = fs.constants;
const CHUNK_BYTES = 1024 * 1024;
export const HEAD_BYTES = 4096;
const SLICE_MS = 8;

export function pathIn(folder: string, path: RawPath): Buffer {
  return Buffer.concat([Buffer.from(`${folder}/`), bytesOf(path)]);
}

/** What is at `path` under the folder `from`. Undefined if the way there leads through a link. */
export function lstatWithin(root: string, from: RawPath, path: RawPath): fs.Stats | undefined {
  let stats: fs.Stats | undefined;
  let reached = from;
  try {
    for (const name of path.split('/')) {
      if (stats && !stats.isDirectory()) return undefined;
      reached = `${reached}/${name}`;
      stats = fs.lstatSync(pathIn(root, reached), { throwIfNoEntry: false });
      if (!stats) return undefined;
    }
    return stats;
  } catch {
    return undefined;
  }
}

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

export function readWhole(path: Buffer, size: number): Buffer {
  return Buffer.concat([...readChunks(path, size)]);
}

/** The first bytes of a regular file, as latin1. Empty for anything else. */
export function readHead(root: string, from: RawPath, path: RawPath): string {
  const stats = lstatWithin(root, from, path);
  const file = pathIn(root, `${from}/${path}`);
  if (!stats?.isFile() || !ensureReadable(file, stats)) return '';
  return readWhole(file, Math.min(stats.size, HEAD_BYTES)).toString('latin1');
}

export async function digestOf(algorithm: string, chunks: Iterable<Buffer>, prefix = '') {
  const hash = createHash(algorithm).update(prefix);
  const pause = timeSlicer();
  for (const chunk of chunks) {
    hash.update(chunk);
    await pause();
  }
  return hash.digest('hex');
}

export function blobId({ size, read }: { size: number; read: () => Iterable<Buffer> }) {
  return digestOf('sha1', read(), `blob ${size}\0`);
}
