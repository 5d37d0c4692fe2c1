import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Clock } from '../platform/clock.ts';
import type { Log } from '../platform/log.ts';
import { retry } from '../platform/retry.ts';
import type { Limit } from './context.ts';
import { diskFull, GitFailure } from './git-failure.ts';

/** A git that is interrupted, as by Ctrl-C at the seat's terminal, works the next time. */
const GIT_TRIES = 3;

export function isDiskFull(error: unknown): boolean {
  const { code = '', cause } = (error ?? {}) as NodeJS.ErrnoException;
  return ['disk_full', 'ENOSPC', 'EDQUOT'].includes(code) || (!!cause && isDiskFull(cause));
}

/** Git leaves half a pack behind, which would keep the disk full. */
function removeHalfPacks(gitDir: string): void {
  const folder = join(gitDir, 'objects', 'pack');
  for (const name of readdirSync(folder)) {
    if (name.startsWith('tmp_')) rmSync(join(folder, name), { force: true });
  }
}

/**
 * Saves finished work, and waits for room until the job's deadline. Work that was stopped or is
 * late is still saved, but gets one try.
 */
export async function saveDespiteFullDisk<T>(
  { clock, log }: { clock: Clock; log: Log },
  gitDir: string,
  { deadline, signal }: Limit,
  save: () => Promise<T>,
): Promise<T> {
  const shouldRetry = (error: unknown, failures: number) => {
    if (!isDiskFull(error)) return error instanceof GitFailure && failures < GIT_TRIES;
    removeHalfPacks(gitDir);
    if (failures === 1) log.warn("The disk is full. A job's work is saved once there is room.");
    return clock.now() < deadline;
  };
  try {
    return await (signal?.aborted ? save() : retry(save, { clock, signal, shouldRetry }));
  } catch (error) {
    if (signal?.aborted && error === signal.reason) return save();
    throw isDiskFull(error) ? diskFull(error) : error;
  }
}
