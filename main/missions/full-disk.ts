// A disk that is full for a while delays a mission, and does not fail it.
import { statfs } from 'node:fs/promises';
import { isDiskFull } from '../git/full-disk.ts';
import { diskFull } from '../git/git-failure.ts';
import { reasonOf } from '../platform/problem.ts';
import { retry } from '../platform/retry.ts';
import type { Run } from './run.ts';

const SHORTEST_WAIT_MS = 60_000;
const LEAST_ROOM_BYTES = 16 * 1024 * 1024;

const mayPass = (error: unknown) => isDiskFull(error) || reasonOf(error).code === 'disk_unwritable';

/** Tries again until the step's deadline, or for a minute. A run that was ended gets one try. */
export async function despiteFullDisk<T>(run: Run, action: () => T | Promise<T>): Promise<T> {
  const { clock, log } = run.parts;
  try {
    return await action();
  } catch (error) {
    if (run.signal.aborted || !mayPass(error)) throw error;
  }
  log.warn(`The disk takes no writes, so mission ${run.id} waits.`);
  const deadline = Math.max(run.facts.deadline ?? 0, clock.now() + SHORTEST_WAIT_MS);
  const shouldRetry = (error: unknown) => mayPass(error) && clock.now() < deadline;
  return retry(async () => action(), { clock, signal: run.signal, shouldRetry });
}

/** For a program that may have failed on a full disk, before it is run again. */
export function waitForRoom(run: Run): Promise<void> {
  return despiteFullDisk(run, async () => {
    const { bavail, bsize } = await statfs(run.parts.home.dir);
    if (bavail * bsize < LEAST_ROOM_BYTES) throw diskFull(undefined);
  });
}

export function blamesFullDisk(output: string): boolean {
  return /No space left on device|Disk quota exceeded|ENOSPC|disk is full/i.test(output);
}
