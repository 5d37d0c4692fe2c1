import { closeSync, fstatSync, fsyncSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { isDiskFull } from '../git/full-disk.ts';
import { explainDiskError } from '../platform/files.ts';

export const LARGEST_LOG_BYTES = 16 * 1024 * 1024;
const SLICE_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

/**
 * Output goes to disk as it comes, so none is lost when a process is ended. Writers are stream
 * handlers and cannot be thrown at, so what the disk refuses waits in memory for the next write.
 */
export class CappedFile {
  readonly #path: string;
  readonly #flags: 'a' | 'w';
  readonly #unwritten: Uint8Array[] = [];
  #fd?: number;
  #closed = false;
  size: number;

  constructor(path: string, flags: 'a' | 'w') {
    this.#path = path;
    this.#flags = flags;
    try {
      this.#flush();
    } catch (error) {
      if (!isDiskFull(error)) throw explainDiskError(error, path);
    }
    this.size = this.#fd === undefined ? 0 : fstatSync(this.#fd).size;
  }

  get room(): number {
    return Math.max(0, LARGEST_LOG_BYTES - this.size);
  }

  write(bytes: Uint8Array): void {
    if (this.#closed) return;
    this.size += bytes.length;
    this.#unwritten.push(bytes);
    this.#tryToFlush();
  }

  /** Throws unless all that was written is on disk. It can be called again. */
  sync(): void {
    try {
      fsyncSync(this.#flush());
    } catch (error) {
      throw explainDiskError(error, this.#path);
    }
  }

  close(): void {
    if (this.#closed) return;
    this.#tryToFlush();
    this.#closed = true;
    if (this.#fd !== undefined) closeSync(this.#fd);
  }

  #flush(): number {
    if (this.#fd === undefined) {
      mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
      this.#fd = openSync(this.#path, this.#flags, 0o600);
    }
    for (let bytes; (bytes = this.#unwritten[0]);) {
      const written = writeSync(this.#fd, bytes);
      if (written < bytes.length) this.#unwritten[0] = bytes.subarray(written);
      else this.#unwritten.shift();
    }
    return this.#fd;
  }

  #tryToFlush(): void {
    try {
      this.#flush();
    } catch {
      // `sync` reports it, if it lasts.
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
