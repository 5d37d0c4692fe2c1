import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { assertLoopbackOnly } from './namespace.ts';

const PATIENCE_MS = 120_000;
const KEPT_OUTPUT = 1_000_000;
const SHOWN_OUTPUT = 6000;

/** A scenario's folder and processes. Every process is ended with it. */
export class Stage {
  readonly #dir: string;
  readonly #closers: (() => unknown)[] = [];
  readonly #daemons: { label: string; output: () => string; hasCrashed: () => boolean }[] = [];

  constructor(dir: string) {
    this.#dir = dir;
  }

  folder(name: string) {
    const dir = join(this.#dir, name);
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    return dir;
  }

  onClose(close: () => unknown) {
    this.#closers.push(close);
  }

  #spawn([program, ...args]: string[], env: object) {
    assertLoopbackOnly();
    const child = spawn(program, args, {
      cwd: this.#dir,
      env: { PATH: process.env.PATH, HOME: this.folder('user'), ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const said = { stdout: '', both: '' };
    const keep = (chunk) => (said.both = (said.both + chunk).slice(-KEPT_OUTPUT));
    child.stdout.on('data', keep).on('data', (chunk) => (said.stdout += chunk));
    child.stderr.on('data', keep);
    const exited = once(child, 'exit');
    const stop = async (signal: NodeJS.Signals = 'SIGTERM') => {
      child.kill(signal);
      const impatience = setTimeout(() => child.kill('SIGKILL'), 15_000);
      const [code] = await exited;
      clearTimeout(impatience);
      return code;
    };
    this.onClose(stop);
    return { child, said, stop };
  }

  /** Runs a command to its end and gives its `stdout`, and `both` outputs as one. */
  async run(argv: string[], env = {}) {
    const { child, said } = this.#spawn(argv, env);
    const [code] = await once(child, 'close');
    if (code !== 0) throw new Error(`${argv.join(' ')} exited with ${code}:\n${said.both}`);
    return said;
  }

  start(label: string, argv: string[], env = {}) {
    const { child, said, stop } = this.#spawn(argv, env);
    const output = () => said.both;
    const hasCrashed = () => !child.killed && (child.exitCode ?? child.signalCode) !== null;
    this.#daemons.push({ label, output, hasCrashed });
    return { pid: child.pid, output, stop };
  }

  /** Polls until `look` gives something. */
  async until<Value>(what: string, look: () => Value | Promise<Value>, everyMs = 20) {
    for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(everyMs)) {
      const found = await look();
      if (found) return found;
      const crashed = this.#daemons.find(({ hasCrashed }) => hasCrashed());
      if (crashed) throw new Error(`The ${crashed.label} ended before ${what}.`);
    }
    throw new Error(`Gave up waiting for ${what}.`);
  }

  outputs() {
    return this.#daemons
      .map(({ label, output }) => `--- ${label}\n${output().slice(-SHOWN_OUTPUT)}\n`)
      .join('');
  }

  async close() {
    for (const close of this.#closers.splice(0).reverse()) await close();
  }
}
