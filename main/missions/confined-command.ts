import { finished } from 'node:stream/promises';
import { Problem, type Reason } from '../platform/problem.ts';
import type { Config } from '../home/config/config.ts';
import { describeEnding } from '../sandbox/endings.ts';
import type { Box, Command, Ending } from '../sandbox/sandbox.ts';

const FIXES: Partial<Record<Ending['cause'], string>> = {
  timeout: "Raise the runner's timeout_secs if it needs longer.",
  launch_failed: "Check the runner's commands.",
};

type Listener = (chunk: Buffer) => void;

/** Runs one of the operator's commands with no input, until its whole process tree is gone. */
export async function runConfined(
  box: Box,
  command: Omit<Command, 'network'>,
  onStdout: Listener,
  onStderr = onStdout,
): Promise<Ending> {
  const job = await box.spawn({ ...command, trusted: true, network: 'policy' });
  job.stdin.end();
  job.stdout.on('data', onStdout);
  job.stderr.on('data', onStderr);
  await Promise.allSettled([finished(job.stdout), finished(job.stderr)]);
  return job.ended;
}

/** Writes a file into the work folder from inside, which a container that mounts nothing needs. */
export async function writeIntoBox(box: Box, path: string, bytes: Buffer, signal: AbortSignal) {
  const job = await box.spawn({
    argv: ['sh', '-c', 'mkdir -p "$(dirname "$0")" && cat > "$0"'],
    untrustedArgs: [`./${path}`],
    network: 'none',
    timeoutMs: 60_000,
    signal,
  });
  job.stdout.resume();
  job.stderr.resume();
  job.stdin.on('error', () => {}).end(bytes);
  if (exitStatusOf(await job.ended) !== 0)
    throw new Problem('write_failed', `${path} could not be written into the work folder.`);
}

/** The exit status as a letter gives it: -1 when the program did not exit by itself. */
export function exitStatusOf(ending: Ending): number {
  return ending.cause === 'exit' ? ending.code : -1;
}

/** Undefined for a clean exit. */
export function whyEnded(
  what: 'agent' | 'setup' | 'gate',
  ending: Ending,
  config: Config,
): Reason | undefined {
  if (exitStatusOf(ending) === 0) return undefined;
  const { code, sentence, fix = FIXES[code] } = describeEnding(ending, config.sandbox.limits);
  return {
    code: code === 'exit' ? `${what}_failed` : code,
    sentence: `The ${what} did not ${what === 'gate' ? 'pass' : 'finish'}. ${sentence}`,
    ...(fix && { fix }),
  };
}
