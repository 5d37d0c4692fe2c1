// Runs in the app and in supervisors, so it uses nothing newer than Node 18.
import { once } from 'node:events';
import { closeSync, mkdirSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer, type Server, Socket } from 'node:net';
import type { Duplex, Readable, Writable } from 'node:stream';
import { type ChildProcess, spawn } from '../../platform/bare-process.ts';
import { messageOf } from '../../platform/problem.ts';
import { ProcessTree, MARK_VARIABLE } from '../process-tree.ts';
import { readProcessTable } from '../process-table.ts';
import type { ProcessView } from '../sandbox.ts';
import { fillHome } from './home-contents.ts';
import { takePipes } from './pipes.ts';
import {
  type Outcome,
  type PortRequest,
  type RunRequest,
  withAddresses,
} from './supervisor-calls.ts';

// A view must fit in one answer of a supervisor.
const MOST_PROCESSES_SHOWN = 100;
const LONGEST_COMMAND_SHOWN = 200;
const LISTEN_AGAIN_MS = 100;

export interface Wiring {
  stdin: Readable;
  stdout: Writable;
  stderr: Writable;
  /** Serves a connection to the request's port of this index. */
  serve(port: number, connection: Duplex): void;
  onSpawn?(pid: number): void;
  /** A quicker way to end its processes, tried before they are looked for one by one. */
  killAll?(): void;
}

function serverFor(serve: (connection: Duplex) => void): Server {
  return createServer({ allowHalfOpen: true, noDelay: true }, (socket) =>
    serve(socket.on('error', () => {})),
  );
}

export async function listenOnLoopback(serve: (connection: Duplex) => void) {
  const server = serverFor(serve);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, port: (server.address() as AddressInfo).port };
}

/**
 * Gives the way to stop. A container's commands share one loopback, so another may have the port
 * and serve it for both: it is taken over when that one ends.
 */
async function listenAt(at: Required<PortRequest>['at'], serve: (connection: Duplex) => void) {
  let retry: NodeJS.Timeout | undefined;
  const server = serverFor(serve).on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EADDRINUSE') retry = setTimeout(() => server.listen(at), LISTEN_AGAIN_MS);
  });
  await once(server.listen(at), 'listening').catch(() => {});
  return () => {
    clearTimeout(retry);
    server.close();
  };
}

/** When memory runs out, the kernel should pick the job before the app or the operator's work. */
export function volunteerForOomKill({ pid }: { pid?: number }): void {
  try {
    writeFileSync(`/proc/${pid}/oom_score_adj`, '1000');
  } catch {
    // Only Linux has this, and the command may be over already.
  }
}

function explainLaunch(error: unknown, program: string): string {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (!syscall?.startsWith('spawn')) return `${program} could not start: ${messageOf(error)}`;
  if (code === 'ENOENT') return `${program}, or its interpreter, was not found where the job runs.`;
  return code === 'EACCES'
    ? `${program} is not executable.`
    : `${program} could not start (${code}).`;
}

/** A command as a child of this process, which therefore sees how it really ends. */
export class Child {
  readonly processes: ProcessTree;
  /** Settles when the command and all that it started are gone. */
  readonly outcome: Promise<Outcome>;
  readonly #wiring: Wiring;
  readonly #cleanUp: (() => unknown)[] = [];
  #ending: Promise<boolean> | undefined;
  #env: Record<string, string | undefined> = {};

  constructor(request: RunRequest, wiring: Wiring) {
    this.#wiring = wiring;
    this.processes = ProcessTree.ahead(request.id);
    this.outcome = this.#run(request)
      .catch((error: unknown) => {
        for (const stream of [wiring.stdout, wiring.stderr]) stream.end();
        return { failure: explainLaunch(error, request.argv[0] ?? '') };
      })
      .finally(() => this.#cleanUp.forEach((step) => step()));
  }

  /** False if the system would not let one of its processes die. */
  end(): Promise<boolean> {
    if (!this.#ending) this.#wiring.killAll?.();
    return (this.#ending ??= this.processes.end());
  }

  view(variables: string[]): ProcessView {
    const table = readProcessTable();
    const living = this.processes.living(table).slice(0, MOST_PROCESSES_SHOWN);
    return {
      variables: Object.fromEntries(variables.map((name) => [name, this.#env[name]])),
      processes: living.map(({ pid, parent }) => ({
        pid,
        parent,
        command: table.command(pid).slice(0, LONGEST_COMMAND_SHOWN),
        variables: variables.filter((name) => table.environment(pid).includes(`${name}=`)),
      })),
    };
  }

  async #openPorts(ports: PortRequest[]): Promise<Record<string, string>> {
    const addresses: Record<string, string> = {};
    for (const [index, { variables, at }] of ports.entries()) {
      const serve = (socket: Duplex) => this.#wiring.serve(index, socket);
      if (at) {
        this.#cleanUp.push(await listenAt(at, serve));
        continue;
      }
      const { server, port } = await listenOnLoopback(serve);
      this.#cleanUp.push(() => server.close());
      for (const variable of variables) addresses[variable] = `http://127.0.0.1:${port}`;
    }
    return addresses;
  }

  async #run(request: RunRequest): Promise<Outcome> {
    const [program = '', ...args] = request.argv;
    const wiring = this.#wiring;
    fillHome(request.homeDir, { files: request.homeFiles });
    mkdirSync(request.tempDir, { recursive: true, mode: 0o700 });
    const env = {
      ...(request.keepImageEnv && process.env),
      ...withAddresses(request.env, await this.#openPorts(request.ports)),
      [MARK_VARIABLE]: request.id,
    };
    this.#env = env;
    const pipes = await takePipes();
    const ourEnds = pipes?.map(({ ours: fd }, index) =>
      index === 0
        ? new Socket({ fd, readable: false })
        : new Socket({ fd, writable: false }).resume(),
    );
    this.#cleanUp.push(() => ourEnds?.[0]?.destroy());
    let child: ChildProcess;
    try {
      if (this.#ending) throw new Error('It was called off.');
      const stdio = pipes?.map(({ theirs }) => theirs) ?? 'pipe';
      const cwd = request.workDir;
      child = spawn(program, args, { cwd, env, stdio, detached: true, windowsHide: true });
    } finally {
      for (const { theirs } of pipes ?? []) closeSync(theirs);
    }
    if (child.pid !== undefined) {
      this.processes.ledBy(child.pid);
      wiring.onSpawn?.(child.pid);
    }
    await once(child, 'spawn');
    volunteerForOomKill(child);
    const stdin = ourEnds?.[0] ?? child.stdin;
    if (stdin) wiring.stdin.pipe(stdin).on('error', () => wiring.stdin.resume());
    const [stdout, stderr] = ourEnds?.slice(1) ?? [child.stdout, child.stderr];
    stdout?.pipe(wiring.stdout).once('close', () => stdout.destroy());
    stderr?.pipe(wiring.stderr).once('close', () => stderr.destroy());
    const [code, signal] = (await once(child, 'exit')) as [number, string | null];
    await this.end();
    return signal ? { signal } : { code };
  }
}
