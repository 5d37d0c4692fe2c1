import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { KeyedQueue } from '../../platform/keyed-queue.ts';
import { messageOf } from '../../platform/problem.ts';
import { MB } from '../limits.ts';
import type { Box, BoxSpec, SandboxContext } from '../sandbox.ts';
import type { CacheUsage } from '../../api/views/sandbox.ts';

/** A file's times come from a clock that ticks as seldom as every 10 ms. */
const FILE_CLOCK_LAG_MS = 20;

/** Where a back end keeps caches: folders, or a container engine's volumes. */
export interface CacheStore {
  /** Each cache's name, with when it was last used as far as the store can tell. */
  list(): Promise<Map<string, number>>;
  /** Makes it if it is missing, and gives what a box mounts. */
  provide(name: string): Promise<string>;
  measure(name: string): Promise<number>;
  remove(name: string): Promise<void>;
}

/** One box's use of two caches of its owner. */
export interface CacheLease {
  shared: string;
  exclusive: string;
  /** Whether they have outgrown the budget by a job's disk limit. It takes their disk's use now. */
  isOver(bytesOnDisk: number): Promise<boolean>;
  release(): void;
}

interface Cache {
  users: number;
  /** When its last user left. One from before this run counts as used at the start. */
  leftAt: number;
  /** Orders eviction. */
  usedAt: number;
  lastWorkFolder?: string;
  /** Absent until it has been measured. */
  bytes?: number;
  changed: boolean;
  removeWhenIdle?: boolean;
}

/** Keeps each owner's caches apart, and all of them within the budget. */
export class Caches {
  readonly #store: CacheStore;
  readonly #context: Pick<SandboxContext, 'config' | 'log'>;
  readonly #queue = new KeyedQueue();
  readonly #startedAt = Date.now();
  #known: Map<string, Cache> | undefined;

  constructor(store: CacheStore, context: Pick<SandboxContext, 'config' | 'log'>) {
    this.#store = store;
    this.#context = context;
  }

  /** Undefined if the box is to have no lasting cache. `user` keeps apart the files of two uids. */
  async lease({ cacheOwner, hostDir }: BoxSpec, user = ''): Promise<CacheLease | undefined> {
    if (!cacheOwner || this.#budgetBytes === 0) return undefined;
    const key = createHash('sha256').update(`${user}\0${cacheOwner}`).digest('hex').slice(0, 32);
    return this.#alone(async (known) => {
      // One that has to go gets no new user, or a busy owner's jobs would keep it for ever.
      const common = known.get(`${key}-shared`);
      if (common && common.users > 0 && this.#mustGo(common)) return undefined;
      const work = workFolderOf(hostDir);
      const names = [`${key}-shared`, freeName(key, known, work)];
      const [shared = '', exclusive = ''] = await Promise.all(
        names.map((name) => this.#store.provide(name)),
      );
      const held = new Map(names.map((name) => [name, known.get(name) ?? this.#unused(0)]));
      for (const [name, cache] of held) {
        known.set(name, cache);
        Object.assign(cache, { users: cache.users + 1, changed: true, lastWorkFolder: work?.id });
      }
      return { shared, exclusive, isOver: this.#watch(held), release: () => this.#release(held) };
    });
  }

  async usage(): Promise<CacheUsage> {
    await this.#measureChanged();
    const caches = await this.#alone(async (known) => [...known]);
    return {
      bytes: totalOf(caches.map(([, cache]) => cache)),
      owners: new Set(caches.map(([name]) => name.split('-')[0])).size,
      inUse: caches.some(([, cache]) => cache.users > 0),
    };
  }

  /** One that a job is using goes when that job ends. */
  async clear(): Promise<void> {
    await this.#alone(async (known) => {
      for (const cache of known.values()) cache.removeWhenIdle = true;
    });
    await this.#queue.run('upkeep', () => this.#alone((known) => this.#evict(known)));
  }

  /** Removes the caches that were used longest ago until the rest fit. It never rejects. */
  async trim(): Promise<void> {
    try {
      await this.#measureChanged();
      await this.#queue.run('upkeep', () => this.#alone((known) => this.#evict(known)));
    } catch (error) {
      this.#context.log.warn(`The caches could not be trimmed: ${messageOf(error)}`);
    }
  }

  get #budgetBytes(): number {
    return this.#context.config().sandbox.cache_mb * MB;
  }

  #mustGo({ removeWhenIdle, bytes = 0 }: Cache): boolean {
    return Boolean(removeWhenIdle) || bytes > this.#budgetBytes;
  }

  #unused(usedAt: number): Cache {
    return { users: 0, leftAt: this.#startedAt, usedAt, changed: true };
  }

  /** Handing out and removing never overlap. */
  #alone<Result>(task: (known: Map<string, Cache>) => Promise<Result>): Promise<Result> {
    return this.#queue.run('change', async () => {
      this.#known ??= new Map(
        [...(await this.#store.list())].map(([name, usedAt]) => [name, this.#unused(usedAt)]),
      );
      return task(this.#known);
    });
  }

  /** This is slow for a large cache, so no job waits for it. Nothing is removed meanwhile. */
  #measureChanged(): Promise<void> {
    return this.#queue.run('upkeep', async () => {
      for (const [name, cache] of await this.#alone(async (known) => known)) {
        if (!cache.changed) continue;
        cache.changed = cache.users > 0;
        // One that cannot be measured could hold anything, and is not kept.
        cache.bytes = await this.#store.measure(name).catch(() => {
          cache.removeWhenIdle = true;
          return cache.bytes;
        });
      }
    });
  }

  async #evict(known: Map<string, Cache>): Promise<void> {
    const budget = this.#budgetBytes;
    const mustGo = (cache: Cache) => this.#mustGo(cache);
    // Those go first, so that one oversize cache does not push out everyone else's.
    const inOrder = [...known].sort(
      ([, a], [, b]) => Number(mustGo(b)) - Number(mustGo(a)) || a.usedAt - b.usedAt,
    );
    for (const [name, cache] of inOrder) {
      const others = [...known.values()].filter((other) => !mustGo(other));
      if (cache.users > 0 || (!mustGo(cache) && totalOf(others) <= budget)) continue;
      await this.#store.remove(name);
      known.delete(name);
    }
  }

  /** Measures only when the disk has grown by enough to matter. */
  #watch(held: Map<string, Cache>): CacheLease['isOver'] {
    const most = this.#budgetBytes + this.#context.config().sandbox.limits.disk_mb * MB;
    const caches = [...held.values()];
    let diskAtMeasure: number | undefined;
    return async (bytesOnDisk) => {
      diskAtMeasure = Math.min(diskAtMeasure ?? bytesOnDisk, bytesOnDisk);
      if (totalOf(caches) + bytesOnDisk - diskAtMeasure <= most) return false;
      diskAtMeasure = bytesOnDisk;
      // A job that hides its files is charged with all that the disk has grown by.
      for (const [name, cache] of held) {
        cache.bytes = await this.#store.measure(name).catch(() => most + 1);
      }
      return totalOf(caches) > most;
    };
  }

  #release(held: Map<string, Cache>): void {
    if (held.size === 0) return;
    const now = Date.now();
    for (const cache of held.values()) {
      Object.assign(cache, { users: cache.users - 1, leftAt: now, usedAt: now, changed: true });
    }
    held.clear();
    void this.trim();
  }
}

/** Opens a box, and gives its caches back when it closes or fails to open. */
export async function withCaches(
  lease: CacheLease | undefined,
  open: () => Box | Promise<Box>,
): Promise<Box> {
  try {
    const box = await open();
    return { ...box, close: () => box.close().finally(() => lease?.release()) };
  } catch (error) {
    lease?.release();
    throw error;
  }
}

function totalOf(caches: Cache[]): number {
  return caches.reduce((sum, { bytes = 0 }) => sum + bytes, 0);
}

function workFolderOf(hostDir: string | undefined) {
  if (hostDir === undefined) return undefined;
  const { birthtimeMs, ctimeMs } = statSync(hostDir);
  return { id: `${hostDir}:${birthtimeMs}`, madeAt: birthtimeMs || ctimeMs };
}

/**
 * The first exclusive cache that is free. Cargo takes a source for unchanged if it is older than
 * the last build, so a cache in which another job built after this checkout is passed over.
 */
function freeName(
  key: string,
  known: Map<string, Cache>,
  work: ReturnType<typeof workFolderOf>,
): string {
  const suits = (cache: Cache) =>
    cache.users === 0 &&
    (!work || cache.lastWorkFolder === work.id || cache.leftAt <= work.madeAt + FILE_CLOCK_LAG_MS);
  for (let number = 1; ; number++) {
    const cache = known.get(`${key}-${number}`);
    if (!cache || suits(cache)) return `${key}-${number}`;
  }
}
