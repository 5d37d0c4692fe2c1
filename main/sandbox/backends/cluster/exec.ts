import { PassThrough, Writable } from 'node:stream';
import type { V1Status } from '@kubernetes/client-node';
import { every, systemClock } from '../../../platform/clock.ts';
import { messageOf } from '../../../platform/problem.ts';
import type { SupervisorProcess } from '../../supervisor/supervisor.ts';
import type { Apis } from './cluster.ts';

const PING_EVERY_MS = 15_000;
const MOST_UNANSWERED_PINGS = 4;
const STDIN = Buffer.from([0]);
/** Only the newest protocol can end stdin and go on reading. */
const END_OF_STDIN = { protocol: 'v5.channel.k8s.io', frame: Buffer.from([255, 0]) };

type Socket = Awaited<ReturnType<Apis['exec']['exec']>>;
type Exit = Awaited<SupervisorProcess['exited']>;

export interface ExecTarget {
  pod: string;
  container: string;
  argv: string[];
}

/** Opens one `exec` stream. */
export type Connect = (apis: Apis, target: ExecTarget) => Promise<void>;

function exitOf({ status, details, message }: V1Status): Exit {
  if (status === 'Success') return { code: 0 };
  const code = details?.causes?.find(({ reason }) => reason === 'ExitCode')?.message;
  return code ? { code: Number(code) } : { failure: message };
}

/**
 * A program in a Pod, whose streams can be written at once. `open` calls `connect` until that works,
 * or rejects. `onBroken` hears of a stream that ends with no word of the program.
 */
export function execInPod(
  open: (connect: Connect) => Promise<void>,
  onBroken: () => void,
): Omit<SupervisorProcess, 'explain'> {
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const connected = Promise.withResolvers<Socket | undefined>();
  const exited = Promise.withResolvers<Exit>();
  let isExpectedToEnd = false;

  function finish(exit: Exit): void {
    isExpectedToEnd = true;
    for (const stream of [stdout, stderr]) stream.end();
    exited.resolve(exit);
  }

  const connect: Connect = async ({ exec, namespace }, { pod, container, argv }) => {
    // The client would send its stdin with no regard for a full socket, so it gets an idle one.
    const streams = [stdout, stderr, new PassThrough()] as const;
    const socket = await exec.exec(namespace, pod, container, argv, ...streams, false, (status) =>
      finish(exitOf(status)),
    );
    let unanswered = 0;
    for (const sign of ['pong', 'message']) socket.on(sign, () => (unanswered = 0));
    const stopPinging = every(systemClock, PING_EVERY_MS, () =>
      ++unanswered > MOST_UNANSWERED_PINGS ? socket.terminate() : socket.ping(),
    );
    socket.once('close', () => {
      stopPinging();
      if (!isExpectedToEnd) onBroken();
      finish({ signal: 'SIGHUP' });
    });
    connected.resolve(socket);
  };

  const whenConnected = (action: (socket: Socket) => void, otherwise?: () => void) =>
    void connected.promise.then((socket) => (socket ? action(socket) : otherwise?.()));

  const stdin = new Writable({
    writev(chunks, done) {
      const frame = Buffer.concat([STDIN, ...chunks.map(({ chunk }) => chunk as Buffer)]);
      whenConnected((socket) => socket.send(frame, () => done()), done);
    },
    destroy(_error, done) {
      whenConnected((socket) => {
        if (socket.protocol === END_OF_STDIN.protocol)
          return socket.send(END_OF_STDIN.frame, () => {});
        isExpectedToEnd = true;
        socket.close();
      });
      done(null);
    },
  });

  open(connect).catch((error: unknown) => {
    connected.resolve(undefined);
    finish({ failure: messageOf(error) });
  });

  function kill(): void {
    isExpectedToEnd = true;
    whenConnected((socket) => socket.terminate());
  }

  return { stdin, stdout, stderr, kill, exited: exited.promise };
}
