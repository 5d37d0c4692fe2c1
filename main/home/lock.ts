import { mkdirSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { explainDiskError } from '../platform/files.ts';
import { Problem } from '../platform/problem.ts';
import { explainSqliteError, sqliteResultCode } from './store/sqlite-errors.ts';
import type { Home } from './home.ts';

const SQLITE_BUSY = 5;

export function createHomeFolder(home: Home): void {
  try {
    mkdirSync(home.dir, { recursive: true, mode: 0o700 });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'EEXIST' && code !== 'ENOTDIR') throw explainDiskError(error, home.dir);
    throw new Problem('bad_home', `${home.dir} is not a folder.`, {
      fix: 'Name a folder with --home.',
    });
  }
}

/**
 * Holds the home for this process, and returns the function that lets go. SQLite supplies a lock
 * that works on every system, dies with its holder and is never written to.
 */
export function lockHome(home: Home): () => void {
  createHomeFolder(home);
  let lock: DatabaseSync | undefined;
  try {
    lock = new DatabaseSync(home.lockFile);
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    lock?.close();
    if (sqliteResultCode(error) !== SQLITE_BUSY) throw explainSqliteError(error);
    throw new Problem('home_in_use', `Another Boxseat is already running on ${home.dir}.`, {
      fix: 'Use that one, quit it, or choose another home with --home.',
    });
  }
  const held = lock;
  return () => held.close();
}
