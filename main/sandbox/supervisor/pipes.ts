import { execFile } from 'node:child_process';
import { constants, mkdtempSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

export interface Pipe {
  read: number;
  write: number;
}

export type OutputPipes = [stdout: Pipe, stderr: Pipe] | undefined;

/**
 * Node gives a child sockets, which Linux will not open again, so `> /dev/stderr` would fail.
 * Undefined where sockets will do, or must: an image may have no mkfifo.
 */
async function makePipes(): Promise<OutputPipes> {
  if (process.platform !== 'linux') return undefined;
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(tmpdir(), 'boxseat-pipes-'));
    const paths = [join(folder, 'out'), join(folder, 'err')] as const;
    await promisify(execFile)('mkfifo', paths, { env: { PATH: process.env.PATH } });
    const open = (path: string) => ({
      read: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK),
      write: openSync(path, constants.O_WRONLY),
    });
    return [open(paths[0]), open(paths[1])];
  } catch {
    return undefined;
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

let ready: Promise<OutputPipes> | undefined;

/** Makes the next command's pipes while nothing waits for them. */
export function preparePipes(): void {
  ready ??= makePipes();
}

export function takePipes(): Promise<OutputPipes> {
  const pipes = ready ?? makePipes();
  ready = undefined;
  return pipes;
}
