// Reading a home of the reference seller. Nothing here writes to it.
import { closeSync, constants, copyFileSync, existsSync, openSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Problem } from '../../platform/problem.ts';
import { runProgramSync } from '../../platform/process.ts';

// The reference's daemons hold these with flock(2), which Node cannot call.
const LOCK_FILES = ['seller.lock', 'buyer.lock'];
const BSD_O_SHLOCK = 0x10;
const FLOCK_SAYS_BUSY = 1;

export function referenceHome(): string | undefined {
  const usual = ['.maxplayer', '.mobee'].map((name) => join(homedir(), name));
  return [process.env.MAXPLAYER_HOME, ...usual].find((dir) => dir && existsSync(join(dir, 'key')));
}

/** Refuses while the reference runs there, and keeps it from starting until `work` has ended. */
export async function whileReferenceIsStopped<T>(dir: string, work: () => Promise<T>): Promise<T> {
  const held: number[] = [];
  try {
    // The reference has no build for Windows, so a home there is a copy.
    for (const name of process.platform === 'win32' ? [] : LOCK_FILES) {
      const file = join(dir, name);
      if (existsSync(file)) takeLock(file, held);
    }
    return await work();
  } finally {
    for (const fd of held) closeSync(fd);
  }
}

function takeLock(file: string, held: number[]): void {
  const running = new Problem('reference_running', `maxplayer is running: it holds ${file}.`, {
    fix: 'Stop it, and any service that restarts it, and import again.',
  });
  const onMac = process.platform === 'darwin';
  let fd: number;
  try {
    fd = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK | (onMac ? BSD_O_SHLOCK : 0));
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === 'EAGAIN') throw running;
    throw new Problem('source_unreadable', `Cannot read ${file} (${code}).`, { cause });
  }
  held.push(fd);
  if (onMac) return;
  // The lock belongs to the open file, so it outlives the program that takes it.
  const { exitCode: status } = runProgramSync('flock', ['-n', '-s', '0'], {
    stdio: [fd as 0, 'ignore', 'ignore'],
    env: { PATH: process.env.PATH },
    reject: false,
    timeout: 10_000,
  });
  if (status === FLOCK_SAYS_BUSY) throw running;
  if (status !== 0) {
    throw new Problem('reference_unknown', 'Cannot tell whether maxplayer is running.', {
      fix: 'Install flock, which is part of util-linux.',
    });
  }
}

/** Queries a copy: even a read-only SQLite connection leaves files beside the database. */
export function queryCopy<Row>(file: string, scratch: string, sql: string): Row[] {
  if (!existsSync(file)) return [];
  const copy = join(scratch, basename(file));
  for (const ending of ['', '-wal', '-journal']) {
    if (existsSync(file + ending)) copyFileSync(file + ending, copy + ending);
  }
  const db = new DatabaseSync(copy);
  try {
    return db.prepare(sql).all() as Row[];
  } finally {
    db.close();
  }
}
