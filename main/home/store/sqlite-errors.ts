import { Problem } from '../../platform/problem.ts';

const unwritable = (cause: string, fix: string) =>
  ['disk_unwritable', `The seat cannot record anything: ${cause}.`, fix] as const;
const damaged = [
  'store_damaged',
  'boxseat.sqlite is damaged.',
  'Import a backup, or move the file aside and run "boxseat wallet restore" to recover the balance from the key.',
] as const;

/** By SQLite's primary result code. */
const TROUBLE: Record<number, readonly [code: string, sentence: string, fix: string]> = {
  3: unwritable('permission was denied', 'Check who owns the home folder.'),
  8: unwritable('its database is read-only', 'Make the home folder and its disk writable.'),
  10: unwritable('the disk reported an error', 'Check that the disk is healthy and has room.'),
  11: damaged,
  13: unwritable('the disk is full', 'Free some space.'),
  14: unwritable('its database cannot be opened', 'Make the home folder and its disk writable.'),
  26: damaged,
};

export function sqliteResultCode(error: unknown): number {
  return ((error as { errcode?: number } | undefined)?.errcode ?? 0) & 0xff;
}

export function explainSqliteError(error: unknown): unknown {
  const trouble = TROUBLE[sqliteResultCode(error)];
  if (!trouble) return error;
  const [code, sentence, fix] = trouble;
  return new Problem(code, sentence, { fix, cause: error });
}
