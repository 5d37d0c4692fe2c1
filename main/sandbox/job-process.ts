import { PassThrough, Readable, type Writable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { type Clock, every } from '../platform/clock.ts';
import { messageOf } from '../platform/problem.ts';
import type { Command, Ending, JobProcess, LimitName } from './sandbox.ts';

const LONGEST_DRAIN_MS = 5000;
const DEADLINE_CHECK_MS = 1000;
const BUFFERED_BYTES = 64 * 1024 * 1024;

export interface Launched extends Pick<JobProcess, 'view'> {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** How the command itself ended. */
  ending: Promise<Ending>;
  /** Cuts its connections, and ends all that it started. */
  sweep(): Promise<void>;
}

export interface SuperviseOptions {
  command: Command;
  clock: Clock;
  mostOutputBytes: number;
  /** A limit that the command passed since the last look. */
  lastBreach(): Promise<LimitName | undefined>;
}

export interface Supervised extends JobProcess {
  /** The first cause given is the one reported. */
  end(cause: Ending): Promise<Ending>;
}

export function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  const timer = new AbortController();
  const late = delay(ms, undefined, { signal: timer.signal }).catch(() => undefined);
  return Promise.race([promise, late]).finally(() => timer.abort());
}

/** A command that was over before it began. */
export function neverStarted(ending: Ending): Supervised {
  const ended = Promise.resolve(ending);
  const silence = () => new PassThrough().end();
  const streams = { stdin: new PassThrough().resume(), stdout: silence(), stderr: silence() };
  return { ...streams, ended, stop: () => ended, end: () => ended, view: async () => undefined };
}

export function launchFailure(error: unknown): Supervised {
  return neverStarted({ cause: 'launch_failed', sentence: messageOf(error) });
}

export function supervise(launched: Launched, terms: SuperviseOptions): Supervised {
  const { command, clock } = terms;
  const { promise: cause, resolve: record } = Promise.withResolvers<Ending>();
  let printed = 0;
  let draining = false;

  const relay = (channel: Readable) => {
    const output = new Readable({ highWaterMark: BUFFERED_BYTES, read: () => channel.resume() });
    channel.on('data', (chunk: Buffer) => {
      printed += chunk.length;
      if (printed > terms.mostOutputBytes) record({ cause: 'limit', limit: 'output_mb' });
      else if (!output.destroyed && !output.push(chunk) && !draining) channel.pause();
    });
    const done = new Promise((resolve) => channel.once('end', resolve).once('close', resolve));
    return { channel, output, done: done.then(() => output.push(null)) };
  };
  const stdout = relay(launched.stdout);
  const stderr = relay(launched.stderr);
  const stdin = new PassThrough().on('error', () => {});
  stdin.pipe(launched.stdin);

  // A timer stands still while the computer sleeps, and a deadline does not.
  const deadline = clock.now() + command.timeoutMs;
  const checkTime = () => clock.now() >= deadline && record({ cause: 'timeout' });
  const timers = [
    clock.after(command.timeoutMs, checkTime),
    every(clock, DEADLINE_CHECK_MS, checkTime),
  ];
  const stop = () => record({ cause: 'stopped' });
  command.signal?.addEventListener('abort', stop);

  const drain = () => {
    draining = true;
    const outputs = [stdout, stderr].map(({ channel, done }) => channel.resume() && done);
    return within(LONGEST_DRAIN_MS, Promise.all(outputs));
  };
  void launched.ending.then(async (ending) => {
    for (const cancel of timers) cancel();
    await drain();
    const limit = await terms.lastBreach().catch(() => undefined);
    record(limit ? { cause: 'limit', limit } : ending);
  });

  const ended = cause.then(async (ending) => {
    for (const cancel of timers) cancel();
    command.signal?.removeEventListener('abort', stop);
    await launched.sweep();
    await drain();
    stdin.unpipe().resume();
    for (const { channel } of [stdout, stderr]) channel.destroy();
    return ending;
  });
  const end = (ending: Ending) => {
    record(ending);
    return ended;
  };
  const streams = { stdin, stdout: stdout.output, stderr: stderr.output };
  const view = (variables: string[]) => launched.view(variables).catch(() => undefined);
  return { ...streams, ended, end, view, stop: () => end({ cause: 'stopped' }) };
}
