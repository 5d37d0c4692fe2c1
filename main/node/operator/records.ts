// The store of a seat that is not open. None of this needs the key.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { reasonOf } from '../../platform/problem.ts';
import type { Config } from '../../api/views/config.ts';
import type { Home } from '../../home/home.ts';
import { lockHome } from '../../home/lock.ts';
import { Store } from '../../home/store/store.ts';

const UPGRADE_PATIENCE_MS = 15_000;

export interface Records {
  home: Home;
  store: Store;
  config: () => Config;
}

/** Only the holder of the lock upgrades a store, so that it never changes under a running seat. */
export async function upgradeStore(home: Home): Promise<void> {
  for (const deadline = Date.now() + UPGRADE_PATIENCE_MS; isOutdated(home); await sleep(50)) {
    try {
      const unlock = lockHome(home);
      try {
        return new Store(home.storeFile).close();
      } finally {
        unlock();
      }
    } catch (error) {
      // Another command may be upgrading it at this moment.
      if (reasonOf(error).code !== 'home_in_use' || Date.now() > deadline) throw error;
    }
  }
}

function isOutdated(home: Home): boolean {
  if (!existsSync(home.storeFile)) return false;
  try {
    new Store(home.storeFile, { readOnly: true }).close();
    return false;
  } catch (error) {
    return reasonOf(error).code === 'store_outdated';
  }
}

/** For reading, a home that has recorded nothing has an empty store. */
export async function withStore<T>(
  home: Home,
  { readOnly }: { readOnly: boolean },
  work: (store: Store) => T | Promise<T>,
): Promise<T> {
  await upgradeStore(home);
  const isEmpty = readOnly && !existsSync(home.storeFile);
  const store = isEmpty ? new Store(':memory:') : new Store(home.storeFile, { readOnly });
  try {
    return await work(store);
  } finally {
    store.close();
  }
}
