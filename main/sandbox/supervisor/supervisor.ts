import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import type { Duplex, Readable, Writable } from 'node:stream';
import { helperScript } from '../../platform/app-files.ts';
import { type Bytes, call } from '../../platform/calls.ts';
import { messageOf } from '../../platform/problem.ts';
import { runProgram } from '../../platform/process.ts';
import { oneLine } from '../../platform/text.ts';
import { Link } from '../../platform/link.ts';
import type { Ending } from '../sandbox.ts';
import type { SupervisorCalls } from './supervisor-calls.ts';

const KEPT_COMPLAINT = 2000;

let source: Buffer | undefined;
const supervisorSource = () => (source ??= readFileSync(helperScript('supervisor')));

/** Node's arguments for a supervisor. Its code follows on stdin, so no sandbox needs a file of ours. */
export function supervisorArgs(mark: string): string[] {
  const load = `const i=process.stdin,f=()=>{const b=i.read(${supervisorSource().length});if(b){i.off('readable',f);import('data:text/javascript;base64,'+b.toString('base64'))}};i.on('readable',f)`;
  return ['-e', load, mark];
}

export interface SupervisorLaunch {
  argv: string[];
  env: NodeJS.ProcessEnv;
  cwd?: string;
  /** What the sandbox reads from descriptor 3. */
  aside?: Buffer;
  /** Turns what the sandbox printed, when it could not start, into a sentence with its fix. */
  explain: (complaint: string) => string;
}

/** A supervisor that has been started, as a child of the app or in a Pod. */
export interface SupervisorProcess extends Pick<SupervisorLaunch, 'explain'> {
  pid?: number;
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  kill: () => void;
  /** It never rejects. `failure` says why it could not be started. */
  exited: Promise<{ code?: number; signal?: string; failure?: string }>;
}

function startChild(launch: SupervisorLaunch): SupervisorProcess {
  const { argv, env, cwd, aside, explain } = launch;
  const [program = '', ...args] = argv;
  const child = runProgram(program, args, {
    env,
    cwd,
    stdio: ['pipe', 'pipe', 'pipe', aside ?? 'ignore'],
    buffer: false,
    reject: false,
    detached: true,
  });
  // Something that it left behind may hold its pipes open.
  const closePipes = () => child.stdio.map((pipe) => pipe?.destroy());
  child.nodeChildProcess.once('exit', () => setTimeout(closePipes, 500).unref());
  const { pid, stdin, stdout, stderr } = child;
  const exited = child.then(({ exitCode: code, signal, cause }) => ({
    code,
    signal,
    failure: pid === undefined ? messageOf(cause) : undefined,
  }));
  return { pid, stdin, stdout, stderr, explain, exited, kill: () => void child.kill('SIGKILL') };
}

type Answer<Name extends keyof SupervisorCalls> = Awaited<ReturnType<SupervisorCalls[Name]>>;

/** The host's end of one supervisor. A job may take its own supervisor over, so answers are only claims. */
export class Supervisor {
  readonly pid: number | undefined;
  readonly link: Link;
  /** Who serves each channel that the supervisor may open. */
  readonly ports = new Map<string, (connection: Duplex) => void>();
  /** True once it answers, false if it never does. */
  readonly ready: Promise<boolean>;
  /** What its own death means for a command that was still running. */
  readonly gone: Promise<Ending>;
  readonly kill: () => void;
  /** It exited as it does when told to, so its sandbox has cleaned up after it. */
  leftQuietly = false;

  constructor(launch: SupervisorLaunch | SupervisorProcess) {
    const child = 'argv' in launch ? startChild(launch) : launch;
    this.pid = child.pid;
    this.kill = child.kill;
    let complaint = '';
    child.stderr.on('data', (chunk) => (complaint = `${complaint}${chunk}`.slice(-KEPT_COMPLAINT)));
    child.stdin.write(supervisorSource());
    this.link = new Link('host', child.stdout, child.stdin, (name, channel) => {
      const serve = this.ports.get(name);
      if (serve) serve(channel);
      else channel.destroy();
    });
    this.ready = this.call('hello', {}).catch(() => false);
    this.gone = child.exited.then(async ({ code, signal, failure }) => {
      this.link.close();
      this.leftQuietly = code === 0;
      // A supervisor never chooses such a status: it is how a sandbox reports a signal.
      const reported = Object.entries(constants.signals).find(([, n]) => n + 128 === code)?.[0];
      const named = signal ?? reported;
      if (await this.ready) return { cause: 'signal', signal: named ?? 'SIGHUP' };
      const said =
        oneLine(failure ?? complaint, 500) || `it ended with ${named ?? `status ${code}`}`;
      return { cause: 'launch_failed', sentence: child.explain(said) };
    });
  }

  async call<Name extends keyof SupervisorCalls>(
    name: Name,
    request: Parameters<SupervisorCalls[Name]>[0],
    send?: Bytes,
  ): Promise<Answer<Name>> {
    return call<Answer<Name>>(this.link, name, request, { send }).catch((error: unknown) => {
      throw new Error(oneLine(messageOf(error)));
    });
  }
}
