import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { constants } from 'node:os';
import { messageOf } from '../../platform/problem.ts';
import type { ContainerEngine } from '../backends/container/engine.ts';
import { MARK_VARIABLE, signalIfAlive } from '../process-tree.ts';
import { MB } from '../limits.ts';
import type { Ending } from '../sandbox.ts';
import { newMark } from '../job-environment.ts';
import type { CheckContext } from './types.ts';
import { follow, type Parts, type Step, type StepResult } from './environment.ts';

const ENGINE_FAILED = 125;

/** The operator's launcher goes outermost. */
export function spawnEngine(
  engine: ContainerEngine,
  args: string[],
  { config, sandbox, home }: Parts,
): ChildProcessWithoutNullStreams {
  const launcher = sandbox.mode === 'launcher' ? config().sandbox.launcher : [];
  const [program = '', ...rest] = [...launcher, engine.program, ...args];
  const env = { ...engine.env, [MARK_VARIABLE]: newMark(home) };
  const child = spawn(program, rest, { env, detached: true, windowsHide: true });
  child.stdin.on('error', () => {});
  return child;
}

export function killEngineProcess(child: ChildProcessWithoutNullStreams): void {
  if (child.exitCode !== null || child.signalCode !== null || child.pid === undefined) return;
  signalIfAlive(process.platform === 'win32' ? child.pid : -child.pid, 'SIGKILL');
}

/** An engine folds its own failure, and a signal inside the container, into its exit status. */
export function endingOfStatus(code: number | null, signal: string | null): Ending {
  const inner = Object.entries(constants.signals).find(([, number]) => number + 128 === code)?.[0];
  const named = signal ?? inner;
  if (named) return { cause: 'signal', signal: named };
  if (code !== null && code !== ENGINE_FAILED) return { cause: 'exit', code };
  return { cause: 'launch_failed', sentence: 'The container engine failed.' };
}

/** Runs the engine's client within the step's time and the operator's limit on output. */
export async function runEngine(
  engine: ContainerEngine,
  { argv, timeoutMs, signal }: Omit<Step, 'posture'>,
  parts: Parts,
  onOutput?: CheckContext['onOutput'],
): Promise<StepResult> {
  if (signal?.aborted) return { ending: { cause: 'stopped' }, tail: '' };
  if (timeoutMs <= 0) return { ending: { cause: 'timeout' }, tail: '' };
  const child = spawnEngine(engine, argv, parts);
  const { promise: cause, resolve: record } = Promise.withResolvers<Ending>();
  const stop = () => record({ cause: 'stopped' });
  const cancelTimer = parts.clock.after(timeoutMs, () => record({ cause: 'timeout' }));
  signal?.addEventListener('abort', stop);
  child.stdin.end();
  child.on('error', (error) => record({ cause: 'launch_failed', sentence: messageOf(error) }));
  child.on('close', (code, killedBy) => record(endingOfStatus(code, killedBy)));
  const ended = cause.finally(() => {
    cancelTimer();
    signal?.removeEventListener('abort', stop);
    killEngineProcess(child);
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
  });
  let room = parts.config().sandbox.limits.output_mb * MB;
  return follow({ stdout: child.stdout, stderr: child.stderr, ended }, (chunk) => {
    room -= chunk.length;
    if (room < 0) record({ cause: 'limit', limit: 'output_mb' });
    else onOutput?.(chunk);
  });
}
