import { tmpdir } from 'node:os';
import { spawn } from 'dugite';
import pidtree from 'pidtree';
import { Problem } from '../platform/problem.ts';
import { feed, type Input, readCapped } from '../platform/streams.ts';
import { explainFailure } from './git-failure.ts';
import { gitEnvironment, NOWHERE } from './git-program.ts';

export { GitFailure } from './git-failure.ts';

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

/** Git starts children of its own, and dugite gives them no process group to end together. */
async function endWithChildren(child: ReturnType<typeof spawn>): Promise<void> {
  if (child.pid !== undefined && child.exitCode === null && child.signalCode === null) {
    const descendants = await pidtree(child.pid).catch(() => []);
    child.kill('SIGKILL');
    for (const pid of descendants) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // It has ended by itself.
      }
    }
  }
  for (const pipe of child.stdio) pipe?.destroy();
}

/** Standard output as it comes. It throws at the end if git failed; leaving early ends git. */
export async function* gitStream(args: string[], options: GitOptions = {}): AsyncGenerator<Buffer> {
  const { signal, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  signal?.throwIfAborted();
  const env = {
    ...gitEnvironment(),
    GIT_DIR: options.gitDir,
    ...configVariables({ ...SAFE_CONFIG, ...options.config }),
    ...options.env,
  };
  const child = spawn(args, options.cwd ?? tmpdir(), { env });
  const closed = new Promise<number | null>((resolve) => child.once('close', resolve));
  const stop = new AbortController();
  stop.signal.addEventListener('abort', () => void endWithChildren(child));
  const abort = () => stop.abort(signal?.reason);
  signal?.addEventListener('abort', abort);
  const late = () => stop.abort(new Problem('git_timeout', 'Git ran out of time.'));
  const timer = setTimeout(late, Math.min(timeoutMs, 2 ** 31 - 1));

  let stderr = '';
  child.stderr.on('data', (chunk: Buffer) => {
    stderr = (stderr + chunk.toString()).slice(-STDERR_TAIL);
  });
  child.once('error', (error) => stop.abort(error));
  // Git may exit before it has read everything, and its exit code then says why.
  child.stdin.on('error', () => {});
  feed(child.stdin, options.input).catch((error: unknown) => stop.abort(error));
  try {
    yield* child.stdout;
    const code = await closed;
    stop.signal.throwIfAborted();
    if (code !== 0 && !options.okExits?.includes(code ?? -1)) throw explainFailure(args, stderr);
  } catch (error) {
    throw stop.signal.aborted ? stop.signal.reason : error;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
    await endWithChildren(child);
    await closed;
  }
}

export async function git(args: string[], options: GitOptions = {}): Promise<Buffer> {
  const { maxBytes = DEFAULT_MAX_BYTES } = options;
  const tooMuch = () => new Problem('git_output_limit', `Git gave more than ${maxBytes} bytes.`);
  if (!options.truncate) return readCapped(gitStream(args, options), maxBytes, tooMuch);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of gitStream(args, options)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return Buffer.concat(chunks, Math.min(size, maxBytes));
}

export async function gitText(args: string[], options?: GitOptions): Promise<string> {
  return (await git(args, options)).toString().trim();
}

export async function gitVersion(): Promise<string> {
  return (await gitText(['version'])).replace('git version ', '');
}
