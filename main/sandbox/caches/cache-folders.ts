import { mkdir, readdir, realpath, rename, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { explainDiskError } from '../../platform/files.ts';
import { removeFolder } from '../../platform/folders.ts';
import type { Home } from '../../home/home.ts';
import { measureFolders } from '../disk-meter.ts';
import { newMark } from '../job-environment.ts';
import type { CacheStore } from './caches.ts';

/** Caches as folders in the seat's home. */
export function cacheFolders(home: Home): CacheStore {
  const pathOf = (name: string) => join(home.cachesDir, name);
  return {
    async list() {
      const entries = await readdir(home.cachesDir, { withFileTypes: true }).catch(() => []);
      const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
      const dated = async (name: string) => [name, (await stat(pathOf(name))).mtimeMs] as const;
      return new Map(await Promise.all(names.map(dated)));
    },

    async provide(name) {
      try {
        await mkdir(pathOf(name), { recursive: true, mode: 0o700 });
        await utimes(pathOf(name), new Date(), new Date());
        return await realpath(pathOf(name));
      } catch (error) {
        throw explainDiskError(error, home.cachesDir);
      }
    },

    async measure(name) {
      const { bytes, hidden } = await measureFolders([pathOf(name)]);
      if (hidden) throw new Error('A part of it cannot be read.');
      return bytes;
    },

    async remove(name) {
      // Half of a cache would break builds. Under this name, the next start removes what is left.
      const aside = join(home.dir, newMark(home));
      await removeFolder(
        await rename(pathOf(name), aside).then(
          () => aside,
          () => pathOf(name),
        ),
      );
    },
  };
}
