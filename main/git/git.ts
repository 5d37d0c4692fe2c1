import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import { Problem } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import { gitProgram, NOWHERE } from './git-program.ts';
import { feed, type Input } from '../platform/streams.ts';

export interface GitOptions {
  gitDir?: string;
  cwd?: string;
  env?: Record<string, string>;
  /** Travels in the environment, never in argv, so it may hold a token. */
  config?: Record<string, string>;
  input?: Input;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** More output than this ends the command, as a failure unless `truncate` is set. */
  maxBytes?: number;
  truncate?: boolean;
  okExits?: number[];
}

const DEFAULT_TIMEOUT_MS = 600_000;
const DEFAULT_MAX_BYTES = 64 * 1024 * 1024;
const STDERR_TAIL = 4096;
const SAFE_CONFIG = {
  'core.hooksPath': NOWHERE,
  'core.fsmonitor': 'false',
  'gc.auto': '0',
  'maintenance.auto': 'false',
};

export class GitFailure extends Problem {
  readonly exitCode: number | null;
  readonly stderr: string;

  constructor(command: string | undefined, exitCode: number | null, stderr: string) {
    // The sentence may reach a buyer, so it names no folder of this computer.
    const said = oneLine(stderr.replace(/(?<=^|[\s'"])(?:[A-Z]:)?[/\\][^\s'"]+/g, '…'));
    super('git_failed', `git ${command} failed${said ? `: ${said}` : '.'}`);
    this.exitCode = exitCode;
    this.stderr = stderr;
  }
}

function configVariables(config: Record<string, string>): Record<string, string> {
  const entries = Object.entries(config);
  return Object.fromEntries([
    ['GIT_CONFIG_COUNT', String(entries.length)],
    ...entries.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]),
  ]);
}

/** Git starts children of its own, so the whole group goes. */
function endGroup(child: ChildProcessWithoutNullStreams): void {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  try {
    process.kill(-child.pid, 'SIGKILL');
  } catch {
    child.kill('SIGKILL');
  }
}

function start(args: string[], options: GitOptions) {
  const { signal, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  signal?.throwIfAborted();
  const { env, gitLocation } = gitProgram({
    GIT_DIR: options.gitDir,
    ...configVariables({ ...SAFE_CONFIG, ...options.config }),
    ...options.env,
  });
  const child = spawn(gitLocation, args, {
    env,
    cwd: options.cwd ?? tmpdir(),
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  // Git may exit before it has read everything; its exit code tells the story.
  child.stdin.on('error', () => {});
  const stop = new AbortController();
  stop.signal.addEventListener('abort', () => endGroup(child));
  const abort = () => stop.abort(signal?.reason);
  const late = () => stop.abort(new Problem('git_timeout', `git ${args[0]} ran out of time.`));
  const timer = setTimeout(late, Math.min(timeoutMs, 2 ** 31 - 1));
  signal?.addEventListener('abort', abort);
  child.once('close', () => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  });
  return { child, stop };
}

/** Standard output as it comes. It throws at the end if git failed; leaving early ends git. */
export async function* gitStream(args: string[], options: GitOptions = {}): AsyncGenerator<Buffer> {
  const { child, stop } = start(args, options);
  let stderr = '';
  child.stderr.on('data', (chunk: Buffer) => {
    stderr = (stderr + chunk.toString()).slice(-STDERR_TAIL);
  });
  child.once('error', (error) => stop.abort(error));
  const closed = new Promise<number | null>((resolve) => child.once('close', resolve));
  feed(child.stdin, options.input).catch((error: unknown) => stop.abort(error));
  try {
    yield* child.stdout;
    const code = await closed;
    stop.signal.throwIfAborted();
    if (code !== 0 && !options.okExits?.includes(code ?? -1)) {
      throw new GitFailure(args[0], code, stderr);
    }
  } finally {
    endGroup(child);
    await closed;
  }
}

export async function git(args: string[], options: GitOptions = {}): Promise<Buffer> {
  const { maxBytes = DEFAULT_MAX_BYTES } = options;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of gitStream(args, options)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size <= maxBytes) continue;
    if (options.truncate) return Buffer.concat(chunks, maxBytes);
    throw new Problem('git_output_limit', `git ${args[0]} gave more than ${maxBytes} bytes.`);
  }
  return Buffer.concat(chunks);
}

export async function gitText(args: string[], options?: GitOptions): Promise<string> {
  return (await git(args, options)).toString().trim();
}

export async function gitVersion(): Promise<string> {
  return (await gitText(['version'])).replace('git version ', '');
}
