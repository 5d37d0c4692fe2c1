import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import type { Duplex } from 'node:stream';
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

  constructor({ argv: [program = '', ...args], env, cwd, aside, explain }: SupervisorLaunch) {
    const child = runProgram(program, args, {
      env,
      cwd,
      stdio: ['pipe', 'pipe', 'pipe', aside ?? 'ignore'],
      buffer: false,
      reject: false,
      detached: true,
    });
    this.pid = child.pid;
    this.kill = () => void child.kill('SIGKILL');
    let complaint = '';
    child.stderr.on('data', (chunk) => (complaint = `${complaint}${chunk}`.slice(-KEPT_COMPLAINT)));
    child.stdin.write(supervisorSource());
    this.link = new Link('host', child.stdout, child.stdin, (name, channel) => {
      const serve = this.ports.get(name);
      if (serve) serve(channel);
      else channel.destroy();
    });
    this.ready = this.call('hello', {}).catch(() => false);
    // Something that it left behind may hold its pipes open.
    const closePipes = () => child.stdio.map((pipe) => pipe?.destroy());
    child.nodeChildProcess.once('exit', () => setTimeout(closePipes, 500).unref());
    const exited = child.then((result) => {
      this.link.close();
      if (child.pid === undefined) complaint = messageOf(result.cause);
      return [result.exitCode, result.signal] as const;
    });
    this.gone = exited.then(async ([code, signal]) => {
      this.leftQuietly = code === 0;
      // A supervisor never chooses such a status: it is how a sandbox reports a signal.
      const reported = Object.entries(constants.signals).find(([, n]) => n + 128 === code)?.[0];
      const named = signal ?? reported;
      if (await this.ready) return { cause: 'signal', signal: named ?? 'SIGHUP' };
      const said = oneLine(complaint, 500) || `it ended with ${named ?? `status ${code}`}`;
      return { cause: 'launch_failed', sentence: explain(said) };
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
