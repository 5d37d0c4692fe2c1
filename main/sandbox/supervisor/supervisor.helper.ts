// The supervisor is the first program inside every sandbox. It starts commands, sees how they really
// end, carries their streams and connections over its own stdin and stdout, and ends them all when
// the app goes away. It runs on whatever Node an image has, so it uses nothing newer than Node 18.
import { hostname } from 'node:os';
import type { Duplex } from 'node:stream';
import { answer } from '../../platform/calls.ts';
import { Child } from './child.ts';
import { containerCalls } from './container-calls.ts';
import { killAllButIdle } from './job-user.ts';
import { signalIfAlive } from '../process-tree.ts';
import { Link, splice } from '../../platform/link.ts';
import { preparePipes } from './pipes.ts';
import { readProc } from '../process-table.ts';
import type { Outcome, RunRequest, SupervisorCalls } from './supervisor-calls.ts';

const ownMark = process.argv[1] ?? '';
/** True when process 1 was started for this job alone, so that every process in sight is the job's. */
const ownsNamespace = ownMark !== '' && readProc('1/cmdline').includes(ownMark);
/** A Pod's process 1 is the cluster's own, so there the mark is the host name. */
const isInPod = ownMark !== '' && hostname() === ownMark;
const sweepsAll =
  (ownsNamespace || isInPod) && process.argv[2] !== 'main' && process.getuid?.() !== 0;
const sweep = isInPod ? killAllButIdle : () => signalIfAlive(-1, 'SIGKILL');

const streams = new Map<string, Duplex>();
const children = new Map<string, Child>();
const cancelled = new Set<string>();

function takeStream(name: string): Duplex {
  const stream = streams.get(name);
  if (!stream) throw new Error(`No stream ${name}.`);
  streams.delete(name);
  return stream;
}

async function run(request: RunRequest): Promise<Outcome> {
  const { id } = request;
  const stdio = takeStream(`${id}/stdio`);
  const child = new Child(request, {
    stdin: stdio,
    stdout: stdio,
    stderr: takeStream(`${id}/stderr`),
    serve: (port, socket) => splice(socket, link.open(`${id}/${port}`)),
    killAll: () => sweepsAll && children.size === 1 && sweep(),
  });
  children.set(id, child);
  if (cancelled.delete(id)) void child.end();
  return child.outcome.finally(() => children.delete(id));
}

const calls: SupervisorCalls = {
  hello: () => true,
  run,
  async kill({ id }) {
    if (children.has(id)) await children.get(id)?.end();
    else cancelled.add(id);
  },
  view: ({ id, variables }) => children.get(id)?.view(variables),
  ...containerCalls,
};

const link = new Link('supervisor', process.stdin, process.stdout, (name, channel) => {
  if (!Object.hasOwn(calls, name)) return void streams.set(name, channel);
  void answer<never>(channel, async (request, bytes) => ({
    value: await calls[name as keyof SupervisorCalls](request, bytes),
  }));
});

async function leave(): Promise<void> {
  if (sweepsAll) sweep();
  await Promise.all([...children.values()].map((child) => child.end()));
  process.exit(0);
}

process.stdin.once('end', () => void leave());
process.stdin.once('error', () => void leave());
// Node would otherwise open its debugger to whoever sends this.
process.on('SIGUSR1', () => {});
process.stdin.resume();
preparePipes();
