import { closeSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Problem } from './problem.ts';

const DISK_TROUBLE: Record<string, [cause: string, fix: string]> = {
  ENOSPC: ['the disk is full', 'Free some space.'],
  EDQUOT: ['your disk quota is used up', 'Free some space.'],
  EROFS: ['the disk is read-only', 'Mount it for writing, or choose another home with --home.'],
  EACCES: ['permission was denied', 'Check who owns it.'],
  EPERM: ['the system does not permit it', 'Check who owns it and that it is not locked.'],
};

/** Explains a full, read-only or forbidden disk. Any other error comes back as it is. */
export function explainDiskError(error: unknown, path: string): unknown {
  const code = (error as NodeJS.ErrnoException | undefined)?.code ?? '';
  const trouble = DISK_TROUBLE[code];
  if (!trouble) return error;
  const [cause, fix] = trouble;
  const sentence = `Cannot write to ${path}: ${cause} (${code}).`;
  return new Problem('disk_unwritable', sentence, { fix, cause: error });
}

/** After a crash the file holds either all of the old bytes or all of the new. Owner-only. */
export function writeFileDurably(path: string, data: string | Uint8Array): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, data, { mode: 0o600, flush: true });
    try {
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
    syncFolder(dirname(path));
  } catch (error) {
    throw explainDiskError(error, path);
  }
}

export function syncFolder(path: string): void {
  if (process.platform === 'win32') return;
  const folder = openSync(path, 'r');
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}
