import { Problem } from '../platform/problem.ts';
import type { Limits } from '../home/config/config.ts';
import { type ProcessRow, type ProcessTable, readProc } from './process-table.ts';
import type { Command, LimitName } from './sandbox.ts';

export const MB = 1024 * 1024;
/** A file costs at least this, so that many empty ones count too. */
export const BYTES_PER_FILE = 4096;
export const WATCH_INTERVAL_MS = process.platform === 'darwin' ? 1000 : 100;
const LONGEST_COMMAND_BYTES = MB;

function mostThreads(limits: Limits): number {
  return limits.processes * 4 + 64;
}

/** Where the kernel refuses. It lies above the limit, so that a breach is seen and named. */
export function threadCeiling(limits: Limits): number {
  return mostThreads(limits) + 64;
}

export function diskCeilingBytes(limits: Limits): number {
  return (limits.disk_mb + 1) * MB;
}

export function breachedBy(
  rows: ProcessRow[],
  table: ProcessTable,
  limits: Limits,
): LimitName | undefined {
  const sum = (amount: (row: ProcessRow) => number) =>
    rows.reduce((total, row) => total + amount(row), 0);
  if (rows.length > limits.processes || sum((row) => row.threads) > mostThreads(limits)) {
    return 'processes';
  }
  const isOver = (exact: boolean) =>
    sum((row) => table.memoryKb(row.pid, exact)) > limits.memory_mb * 1024;
  return isOver(false) && isOver(true) ? 'memory_mb' : undefined;
}

export function checkLimits(limits: Limits): void {
  for (const [name, value] of Object.entries(limits)) {
    if (Number.isInteger(value) && value >= 1 && value <= 2 ** 20) continue;
    throw new Problem('bad_limit', `The limit ${name} cannot be ${value}.`, {
      fix: 'Correct it under [sandbox.limits] in config.toml.',
    });
  }
}

export function checkCommand(command: Command): void {
  const refuse = (fault: string) => new Problem('bad_command', `The command ${fault}.`);
  const { argv, untrustedArgs = [], env = {}, homeFiles = {}, timeoutMs } = command;
  const words = [...argv, ...untrustedArgs, ...Object.entries(env).flat()];
  if (!argv[0]) throw refuse('names no program');
  if (Number.isNaN(timeoutMs)) throw refuse('has no time limit');
  if (words.some((word) => word.includes('\0'))) throw refuse('holds a NUL character');
  if (Buffer.byteLength(words.join('')) > LONGEST_COMMAND_BYTES) throw refuse('is over 1 MB long');
  if (Object.keys(homeFiles).some((path) => /^[\\/]|(^|[\\/])\.\.([\\/]|$)/.test(path))) {
    throw refuse("places a file outside the job's home");
  }
}

/** No more than this process's own hard limit, which a child could not raise. */
export function ownCap(name: 'processes' | 'file size' | 'open files', wanted: number): number {
  const hard = new RegExp(`^Max ${name} +\\S+ +(\\d+)`, 'm').exec(readProc('self/limits'))?.[1];
  return Math.min(wanted, Number(hard ?? Infinity));
}
