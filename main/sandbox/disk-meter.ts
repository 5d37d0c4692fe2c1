import { statfsSync, statSync } from 'node:fs';
import { lstat, readdir, stat } from 'node:fs/promises';
import type { Limits } from '../api/views/config.ts';
import { BYTES_PER_FILE, MB } from './limits.ts';

const SLASH = Buffer.from('/');
const FILES_AT_ONCE = 64;
const LEAST_REST_MS = 1000;

function isGone(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR', 'ESRCH'].includes((error as NodeJS.ErrnoException).code ?? '');
}

export function usedOnVolume(path: string): number {
  const { blocks, bfree, bsize, files, ffree } = statfsSync(path);
  return (blocks - bfree) * bsize + (files - ffree) * BYTES_PER_FILE;
}

/**
 * Stops once it has counted more than `mostBytes`. With a job's pids it also counts files that were
 * deleted but are still open. `hidden` means that some folder could not be read.
 */
export async function measureFolders(folders: string[], mostBytes = Infinity, pids: number[] = []) {
  const counted = new Set<string>();
  // Names are bytes: one that is not UTF-8 could not be found again as text.
  const queue: Buffer[] = folders.map((folder) => Buffer.from(folder));
  let bytes = 0;
  let hidden = false;
  const count = ({ dev, ino, blocks }: { dev: number; ino: number; blocks: number }) => {
    bytes += Math.max(counted.has(`${dev}:${ino}`) ? 0 : blocks * 512, BYTES_PER_FILE);
    counted.add(`${dev}:${ino}`);
  };
  const visit = async (path: Buffer) => {
    const file = await lstat(path);
    count(file);
    if (!file.isDirectory()) return;
    for (const name of await readdir(path, 'buffer')) {
      queue.push(Buffer.concat([path, SLASH, name]));
    }
  };
  while (queue.length > 0 && bytes <= mostBytes) {
    const visits = queue.splice(-FILES_AT_ONCE).map(visit);
    for (const result of await Promise.allSettled(visits)) {
      if (result.status === 'rejected' && !isGone(result.reason)) hidden = true;
    }
  }
  for (const pid of pids) {
    const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
    const files = descriptors.map((fd) => stat(`/proc/${pid}/fd/${fd}`).catch(() => undefined));
    for (const file of await Promise.all(files)) {
      if (file?.isFile() && file.nlink === 0) count(file);
    }
  }
  return { bytes, hidden };
}

/**
 * Measures a job's folders. A walk is slow, so between walks it watches their volumes, and walks
 * early only when those have grown by enough to matter.
 */
export class DiskMeter {
  readonly #folders: string[];
  readonly #volumes: string[];
  readonly #mostBytes: number;
  readonly #volumesAtStart: number;
  #volumesAtWalk: number;
  #bytes = 0;
  #nextWalkAt = performance.now() + LEAST_REST_MS;
  #walking: Promise<void> | undefined;

  constructor(folders: string[], limits: Limits) {
    this.#folders = folders;
    this.#volumes = [...new Map(folders.map((folder) => [statSync(folder).dev, folder])).values()];
    this.#mostBytes = limits.disk_mb * MB;
    this.#volumesAtStart = this.#volumesAtWalk = this.#volumeUse();
  }

  /** As of the last walk. */
  get bytes(): number {
    return this.#bytes;
  }

  async isOver(pids: number[] = []): Promise<boolean> {
    await this.#walking;
    const estimate = this.#bytes + Math.max(this.#volumeUse() - this.#volumesAtWalk, 0);
    if (estimate > this.#mostBytes || performance.now() > this.#nextWalkAt) {
      await (this.#walking ??= this.#walk(pids).finally(() => (this.#walking = undefined)));
    }
    return this.#bytes > this.#mostBytes;
  }

  #volumeUse(): number {
    try {
      return this.#volumes.reduce((sum, path) => sum + usedOnVolume(path), 0);
    } catch {
      return this.#volumesAtWalk;
    }
  }

  async #walk(pids: number[]): Promise<void> {
    const began = performance.now();
    this.#volumesAtWalk = this.#volumeUse();
    const { bytes, hidden } = await measureFolders(this.#folders, this.#mostBytes, pids);
    // A job that locks us out of a folder is charged with all that its volumes have grown by.
    this.#bytes = hidden ? Math.max(bytes, this.#volumesAtWalk - this.#volumesAtStart) : bytes;
    const ended = performance.now();
    this.#nextWalkAt = ended + Math.max(LEAST_REST_MS, (ended - began) * 20);
  }
}
