import { closeSync, fstatSync, fsyncSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { explainDiskError } from '../platform/files.ts';

export const LARGEST_LOG_BYTES = 16 * 1024 * 1024;
const SLICE_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

/** Output goes to disk as it comes, so none is held in memory or lost when a process is ended. */
export class CappedFile {
  readonly #path: string;
  readonly #fd: number;
  #closed = false;
  size: number;
  /** The first write that failed. Writers are stream handlers, so they are not thrown at. */
  trouble: unknown;

  constructor(path: string, flags: 'a' | 'w') {
    this.#path = path;
    try {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      this.#fd = openSync(path, flags, 0o600);
    } catch (error) {
      throw explainDiskError(error, path);
    }
    this.size = fstatSync(this.#fd).size;
  }

  get room(): number {
    return Math.max(0, LARGEST_LOG_BYTES - this.size);
  }

  write(bytes: Uint8Array): void {
    this.#attempt(() => writeFileSync(this.#fd, bytes));
    this.size += bytes.length;
  }

  sync(): void {
    this.#attempt(() => fsyncSync(this.#fd));
  }

  close(): void {
    if (!this.#closed) closeSync(this.#fd);
    this.#closed = true;
  }

  #attempt(action: () => void): void {
    try {
      if (!this.#closed) action();
    } catch (error) {
      this.trouble ??= explainDiskError(error, this.#path);
    }
  }
}

/**
 * Reads whole lines from an offset; a line longer than a slice comes in parts. A last line with no
 * end yet is left for later, unless the file is `finished`. A missing file is empty.
 */
export async function readLines(path: string, offset: number, finished: boolean) {
  const from = Number.isSafeInteger(offset) && offset > 0 ? offset : 0;
  const file = await open(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
  if (!file) return { text: '', next: from, more: false };
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(SLICE_BYTES), { position: from });
    const more = bytesRead === SLICE_BYTES;
    const lines = buffer.subarray(0, bytesRead).lastIndexOf(NEWLINE) + 1;
    const length = (more ? lines === 0 : finished) ? bytesRead : lines;
    return { text: buffer.toString('utf8', 0, length), next: from + length, more };
  } finally {
    await file.close();
  }
}
