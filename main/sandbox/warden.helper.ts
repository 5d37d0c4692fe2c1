// The warden is the first program inside every sandbox. It starts commands, sees how they really
// end, carries their streams and connections over its own stdin and stdout, and ends them all when
// the app goes away. It runs on whatever Node an image has, so it uses nothing newer than Node 18.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer, type Server } from 'node:net';
import { dirname, join } from 'node:path';
import type { Duplex } from 'node:stream';
import { messageOf } from '../common/problem.ts';
import { containerChores } from './container-chores.ts';
import { Family, MARK_VARIABLE, signalIfAlive } from './family.ts';
import { Link, readJson, splice } from './link.ts';
import { readProc } from './process-table.ts';
import { type Outcome, type RunRequest, type WardenCalls, withAddresses } from './warden-calls.ts';

const LARGEST_REQUEST_BYTES = 64 * 1024 * 1024;
const ownMark = process.argv[1] ?? '';
/** True when process 1 was started for this job alone, so that every process in sight is the job's. */
const ownsNamespace = ownMark !== '' && readProc('1/cmdline').includes(ownMark);
const sweepsAll = ownsNamespace && process.argv[2] !== 'keeper' && process.getuid?.() !== 0;

const streams = new Map<string, Duplex>();
const families = new Map<string, Family>();
const cancelled = new Set<string>();

function takeStream(name: string): Duplex {
  const stream = streams.get(name);
  if (!stream) throw new Error(`No stream ${name}.`);
  streams.delete(name);
  return stream;
}

async function openPort(channelName: string): Promise<Server> {
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) =>
    splice(socket, link.open(channelName)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

function furnish({ homeDir, tempDir, homeFiles }: RunRequest): void {
  for (const folder of [homeDir, tempDir]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const [path, text] of Object.entries(homeFiles)) {
    mkdirSync(dirname(join(homeDir, path)), { recursive: true });
    writeFileSync(join(homeDir, path), text, { mode: 0o600 });
  }
}

/** When memory runs out, the kernel should pick the job before the app or the operator's work. */
function volunteerForOomKill({ pid }: ChildProcess): void {
  try {
    writeFileSync(`/proc/${pid}/oom_score_adj`, '1000');
  } catch {
    // Only Linux has this, and the command may be over already.
  }
}

async function endFamily(id: string): Promise<void> {
  if (sweepsAll && families.size === 1 && families.has(id)) signalIfAlive(-1, 'SIGKILL');
  await families.get(id)?.end();
}

function explainLaunch(error: unknown, program: string): string {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (!syscall?.startsWith('spawn')) return `${program} could not start: ${messageOf(error)}`;
  if (code === 'ENOENT') return `${program}, or its interpreter, was not found where the job runs.`;
  return code === 'EACCES'
    ? `${program} is not executable.`
    : `${program} could not start (${code}).`;
}

async function run(request: RunRequest): Promise<Outcome> {
  const { id, argv, ports, workDir } = request;
  const [program = '', ...args] = argv;
  const stdio = takeStream(`${id}/stdio`);
  const stderr = takeStream(`${id}/stderr`);
  const servers: Server[] = [];
  try {
    furnish(request);
    const addresses: Record<string, string> = {};
    for (const [index, variables] of ports.entries()) {
      const server = await openPort(`${id}/${index}`);
      servers.push(server);
      const { port } = server.address() as AddressInfo;
      for (const variable of variables) addresses[variable] = `http://127.0.0.1:${port}`;
    }
    const inherited = request.keepImageEnv ? process.env : {};
    const env = { ...inherited, ...withAddresses(request.env, addresses), [MARK_VARIABLE]: id };
    if (cancelled.has(id)) throw new Error('It was called off.');
    const child = spawn(program, args, { cwd: workDir, env, detached: true, windowsHide: true });
    if (child.pid !== undefined) families.set(id, Family.of(child.pid, id));
    await once(child, 'spawn');
    volunteerForOomKill(child);
    child.stdin.on('error', () => stdio.resume());
    stdio.pipe(child.stdin);
    child.stdout.pipe(stdio);
    child.stderr.pipe(stderr);
    const [code, signal] = (await once(child, 'exit')) as [number, string | null];
    await endFamily(id);
    return signal ? { signal } : { code };
  } catch (error) {
    for (const stream of [stdio, stderr]) stream.end();
    return { failure: explainLaunch(error, program) };
  } finally {
    families.delete(id);
    for (const server of servers) server.close();
  }
}

const calls: WardenCalls = {
  hello: () => true,
  run,
  async kill({ id }) {
    if (families.has(id)) await endFamily(id);
    else cancelled.add(id);
  },
  ...containerChores,
};

async function answer(name: keyof WardenCalls, channel: Duplex): Promise<void> {
  try {
    const request = await readJson(channel, LARGEST_REQUEST_BYTES);
    channel.end(JSON.stringify({ answer: await calls[name](request as never) }));
  } catch (error) {
    channel.end(JSON.stringify({ error: messageOf(error) }));
  }
}

const link = new Link('warden', process.stdin, process.stdout, (name, channel) => {
  if (name in calls) void answer(name as keyof WardenCalls, channel);
  else streams.set(name, channel);
});

async function leave(): Promise<void> {
  if (sweepsAll) signalIfAlive(-1, 'SIGKILL');
  await Promise.all([...families.values()].map((family) => family.end()));
  process.exit(0);
}

process.stdin.once('end', () => void leave());
process.stdin.once('error', () => void leave());
// Node would otherwise open its debugger to whoever sends this.
process.on('SIGUSR1', () => {});
process.stdin.resume();
