import { constants } from 'node:os';
import { type Duplex, PassThrough, Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { type Clock, every } from '../common/clock.ts';
import { messageOf } from '../common/problem.ts';
import { oneLine } from '../common/text.ts';
import type { Command, Ending, JobProcess, LimitName } from './sandbox.ts';
import type { Warden } from './warden.ts';
import type { Outcome, RunRequest } from './warden-calls.ts';

const LONGEST_DRAIN_MS = 5000;
const DEADLINE_CHECK_MS = 1000;
const BUFFERED_BYTES = 64 * 1024 * 1024;

export interface Port {
  variables: string[];
  serve(connection: Duplex): void;
}

export interface Run {
  warden: Warden;
  request: Omit<RunRequest, 'ports'>;
  ports: Port[];
  command: Command;
  clock: Clock;
  mostOutputBytes: number;
  /** Ends all that the command started, without relying on its warden. */
  sweep(): Promise<void>;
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

function endingOf(outcome: Outcome): Ending {
  if ('code' in outcome && Number.isInteger(outcome.code)) {
    return { cause: 'exit', code: outcome.code };
  }
  if ('signal' in outcome && Object.hasOwn(constants.signals, outcome.signal)) {
    // The kernel sends this one for a file that would be larger than the disk limit.
    if (outcome.signal === 'SIGXFSZ') return { cause: 'limit', limit: 'disk_mb' };
    return { cause: 'signal', signal: outcome.signal };
  }
  return { cause: 'launch_failed', sentence: oneLine((outcome as { failure: string }).failure) };
}

/** A command that was over before it began. */
export function neverStarted(ending: Ending): Supervised {
  const ended = Promise.resolve(ending);
  const silence = () => new PassThrough().end();
  const streams = { stdin: new PassThrough().resume(), stdout: silence(), stderr: silence() };
  return { ...streams, ended, stop: () => ended, end: () => ended };
}

export function launchFailure(error: unknown): Supervised {
  return neverStarted({ cause: 'launch_failed', sentence: messageOf(error) });
}

export function supervise(run: Run): Supervised {
  const { warden, request, ports, command, clock } = run;
  const { promise: cause, resolve: record } = Promise.withResolvers<Ending>();
  let printed = 0;
  let draining = false;

  const relay = (channel: Duplex) => {
    const output = new Readable({ highWaterMark: BUFFERED_BYTES, read: () => channel.resume() });
    channel.on('data', (chunk: Buffer) => {
      printed += chunk.length;
      if (printed > run.mostOutputBytes) record({ cause: 'limit', limit: 'output_mb' });
      else if (!output.destroyed && !output.push(chunk) && !draining) channel.pause();
    });
    const done = new Promise((resolve) => channel.once('end', resolve).once('close', resolve));
    return { channel, output, done: done.then(() => output.push(null)) };
  };
  const stdout = relay(warden.link.open(`${request.id}/stdio`));
  const stderr = relay(warden.link.open(`${request.id}/stderr`));
  const stdin = new PassThrough().on('error', () => {});
  stdin.pipe(stdout.channel);

  const connections = new Set<Duplex>();
  for (const [index, port] of ports.entries()) {
    warden.ports.set(`${request.id}/${index}`, (connection) => {
      connections.add(connection.once('close', () => connections.delete(connection)));
      port.serve(connection);
    });
  }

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
  void warden
    .call('run', { ...request, ports: ports.map((port) => port.variables) })
    .then(endingOf)
    .catch(
      async () =>
        (await within(LONGEST_DRAIN_MS, warden.gone)) ?? {
          cause: 'signal' as const,
          signal: 'SIGHUP',
        },
    )
    .then(async (ending) => {
      for (const cancel of timers) cancel();
      await drain();
      const limit = await run.lastBreach().catch(() => undefined);
      record(limit ? { cause: 'limit', limit } : ending);
    });

  const ended = cause.then(async (ending) => {
    for (const cancel of timers) cancel();
    command.signal?.removeEventListener('abort', stop);
    for (const index of ports.keys()) warden.ports.delete(`${request.id}/${index}`);
    for (const connection of connections) connection.destroy();
    await run.sweep();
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
  return { ...streams, ended, end, stop: () => end({ cause: 'stopped' }) };
}
