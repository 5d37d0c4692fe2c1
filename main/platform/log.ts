import { appendFileSync, renameSync, statSync } from 'node:fs';
import type { Redact } from './redact.ts';
import { oneLine } from './text.ts';

/** Never give it a private job's task, answer, file names or failure details. */
export interface Log {
  info(message: string): void;
  warn(message: string): void;
}

export const silentLog: Log = { info() {}, warn() {} };

const LONGEST_LINE = 2000;
const LARGEST_FILE_BYTES = 5 * 1024 * 1024;

export function createLog(redact: Redact, outputs: ((line: string) => void)[]): Log {
  const at = (level: string) => (message: string) => {
    const line = `${new Date().toISOString()} ${level} ${oneLine(redact(message), LONGEST_LINE)}\n`;
    for (const output of outputs) output(line);
  };
  return { info: at('info'), warn: at('warn') };
}

/** Appends to a file, keeping one older file of the same size beside it. */
export function logFile(path: string): (line: string) => void {
  let size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  return (line) => {
    try {
      if (size > LARGEST_FILE_BYTES) {
        size = 0;
        renameSync(path, `${path}.1`);
      }
      appendFileSync(path, line, { mode: 0o600 });
      size += Buffer.byteLength(line);
    } catch {
      // A full disk must not stop the seat from saying so on its other outputs.
    }
  };
}
