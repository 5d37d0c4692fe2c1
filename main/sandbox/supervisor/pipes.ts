import { once } from 'node:events';
import { constants, openSync } from 'node:fs';
import { spawn } from '../../platform/bare-process.ts';

/** Descriptors of one pipe: the end that a command gets, and ours. */
export interface Pipe {
  theirs: number;
  ours: number;
}

export type StandardPipes = [stdin: Pipe, stdout: Pipe, stderr: Pipe] | undefined;

/** Holds three empty pipes as descriptors 4 to 6, prints its pid, and waits for its input to end. */
const HOLD_PIPES = `exec 3<&0; : | { exec 4<&0; : | { exec 5<&0; : | { exec 6<&0
  read -r pid rest </proc/self/stat; echo "$pid"; read -r rest <&3; }; }; }`;

/**
 * Node gives a child sockets, which Linux will not open again, so `/dev/stdin` and `> /dev/stderr`
 * would fail. Node cannot make a pipe, and opening a named one waits for a writer, so a shell makes
 * them. Undefined where sockets will do, or must: an image may have no shell.
 */
async function makePipes(): Promise<StandardPipes> {
  if (process.platform !== 'linux') return undefined;
  const shell = spawn('/bin/sh', ['-c', HOLD_PIPES], {
    env: {},
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const gone = once(shell, 'close').catch(() => {});
  try {
    const [line] = (await Promise.race([once(shell.stdout, 'data'), gone])) ?? [];
    const open = (held: number, flags: number) =>
      openSync(`/proc/${Number(line)}/fd/${held}`, flags);
    const pipe = (held: number, theirs: number, ours: number) => ({
      theirs: open(held, theirs),
      ours: open(held, ours),
    });
    const { O_RDONLY, O_WRONLY } = constants;
    return [pipe(4, O_RDONLY, O_WRONLY), pipe(5, O_WRONLY, O_RDONLY), pipe(6, O_WRONLY, O_RDONLY)];
  } catch {
    return undefined;
  } finally {
    shell.stdin?.destroy();
    await gone;
  }
}

let ready: Promise<StandardPipes> | undefined;

/** Makes the next command's pipes while nothing waits for them. */
export function preparePipes(): void {
  ready ??= makePipes();
}

export function takePipes(): Promise<StandardPipes> {
  const pipes = ready ?? makePipes();
  ready = undefined;
  return pipes;
}
