import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { removeFolder } from '../platform/folders.ts';

const LONGEST_WAIT_MS = 200;

/** Folders that nothing needs after a restart. */
export class Scratch {
  readonly #dir: string;
  readonly #inUse = new Set<string>();

  constructor(dir: string) {
    this.#dir = dir;
  }

  /** The action gets the name of a folder that does not exist yet, and is removed afterwards. */
  async use<T>(action: (dir: string) => Promise<T>): Promise<T> {
    const name = randomUUID();
    this.#inUse.add(name);
    try {
      return await action(join(this.#dir, name));
    } finally {
      await removeFolder(join(this.#dir, name)).finally(() => this.#inUse.delete(name));
    }
  }

  /** The folder leaves its place at once. A job does not wait while its dependencies are deleted. */
  async discard(folder: string): Promise<void> {
    if (!existsSync(folder)) return;
    const removal = this.use(async (dir) => {
      try {
        mkdirSync(this.#dir, { recursive: true });
        renameSync(folder, dir);
      } catch {
        // It is on another disk, or the disk is full.
      }
    });
    await Promise.race([
      removal.catch(() => {}),
      delay(LONGEST_WAIT_MS, undefined, { ref: false }),
    ]);
    await removeFolder(folder);
  }

  /** Removes what an earlier run left. */
  async prune(): Promise<void> {
    for (const name of existsSync(this.#dir) ? readdirSync(this.#dir) : []) {
      if (!this.#inUse.has(name)) await removeFolder(join(this.#dir, name));
    }
  }
}
