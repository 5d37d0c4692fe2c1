import type { Clock } from '../platform/clock.ts';
import type { Log } from '../platform/log.ts';
import { Problem } from '../platform/problem.ts';
import type { Config } from '../home/config/config.ts';
import type { Home } from '../home/home.ts';
import type { Signer } from '../protocol/events.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';

export interface DeliveryContext {
  home: Home;
  sandbox: Sandbox;
  signer: Signer;
  config: () => Config;
  clock: Clock;
  log: Log;
}

export interface Limit {
  /** Epoch milliseconds. */
  deadline: number;
  signal?: AbortSignal;
}

export const MIB = 1024 * 1024;

/** What one job may fetch, check out or add. */
export function diskLimitBytes({ config }: Pick<DeliveryContext, 'config'>): number {
  return config().sandbox.limits.disk_mb * MIB;
}

/** Gives the action a signal that also aborts at the deadline, and fails with that reason. */
export async function within<T>(
  clock: Clock,
  limit: Limit,
  action: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const late = new AbortController();
  const expire = () =>
    late.abort(new Problem('deadline_passed', 'Time ran out while git was at work.'));
  const cancel = clock.after(limit.deadline - clock.now(), expire);
  const signal = limit.signal ? AbortSignal.any([limit.signal, late.signal]) : late.signal;
  try {
    if (clock.now() >= limit.deadline) expire();
    signal.throwIfAborted();
    return await action(signal);
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    cancel();
  }
}

/** Leaves a queue at once when aborted. The task must check the signal when its turn comes. */
export function abandonable<T>(turn: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const leave = () => reject(signal.reason);
    signal.addEventListener('abort', leave, { once: true });
    turn.then(resolve, reject).finally(() => signal.removeEventListener('abort', leave));
  });
}

const PASSING = [
  ['remote_unreachable', 'remote_busy', 'git_failed', 'git_timeout', 'disk_full'],
  ['cluster_unreachable', 'cluster_refused', 'pod_not_started', 'pod_lost'],
].flat();

/** Whether trying again may help. */
export function isPassing(error: unknown): boolean {
  return error instanceof Problem && PASSING.includes(error.code);
}
