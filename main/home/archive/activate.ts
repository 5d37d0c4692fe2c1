// One rename decides an import. Before it the home holds no seat; after it, the rest is replayed.
import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { explainDiskError, syncFolder } from '../../platform/files.ts';
import type { Home } from '../home.ts';
import { lockHome } from '../lock.ts';
import { draftDir, verifiedDir } from './layout.ts';

const OPENS_THE_HOME = ['key', 'vault.json'];

export function hasUnfinishedImport(home: Home): boolean {
  return existsSync(verifiedDir(home));
}

/** The caller holds the home. */
export function activateDraft(home: Home): void {
  syncFolder(draftDir(home));
  renameSync(draftDir(home), verifiedDir(home));
  syncFolder(home.dir);
  moveIntoPlace(home);
}

export function finishImport(home: Home): void {
  if (!hasUnfinishedImport(home)) return;
  const release = lockHome(home);
  try {
    if (hasUnfinishedImport(home)) moveIntoPlace(home);
  } catch (error) {
    throw explainDiskError(error, home.dir);
  } finally {
    release();
  }
}

function moveIntoPlace(home: Home): void {
  const from = verifiedDir(home);
  const rank = (name: string) => Number(OPENS_THE_HOME.includes(name));
  for (const name of readdirSync(from).sort((a, b) => rank(a) - rank(b))) {
    const target = join(home.dir, name);
    // Settings may have been saved before the home had a seat.
    setAside(target);
    // SQLite would replay an earlier store's log into this one.
    if (target === home.storeFile) setAside(`${target}-wal`);
    renameSync(join(from, name), target);
    syncFolder(home.dir);
  }
  rmSync(from, { recursive: true });
}

function setAside(path: string): void {
  if (existsSync(path)) renameSync(path, `${path}.before-import`);
}
