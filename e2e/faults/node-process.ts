import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { operatorEnv } from '../support/selling.ts';
import { COMPILE_CACHE } from '../support/temp.ts';

const FIXTURE = join(import.meta.dirname, 'node-process.fixture.ts');

export const MOUNT_NEEDS = { bwrap: 'bubblewrap', unshare: 'util-linux', mount: 'mount' };

/** Runs the script, then the node, with mounts that no other process sees. */
export const afterMounting = (script) => [
  'unshare',
  '--map-root-user',
  '--mount',
  'sh',
  '-ec',
  `${script}; exec "$@"`,
  'sh',
];

/** Resolves once it has started, or has refused to. `under` is a command that execs its arguments. */
export async function startNodeProcess(home, { under = [], env = {} } = {}) {
  const [program, ...args] = [...under, process.execPath, FIXTURE];
  const child = spawn(program, args, {
    env: operatorEnv({ SEAT_HOME: home.dir, ...COMPILE_CACHE, ...env }),
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  const exited = once(child, 'exit');
  const reply = () =>
    Promise.race([
      once(child, 'message').then(([message]) => message),
      exited.then((how) => Promise.reject(new Error(`The node ended: ${how.join(' ')}`))),
    ]);
  async function kill() {
    child.kill('SIGKILL');
    await exited;
  }
  onTestFinished(kill);
  const { refusal } = await reply();
  return { child, refusal, kill, ask: (message = {}) => (child.send(message, () => {}), reply()) };
}

function readProc(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

function descendsFrom(pid, ancestor) {
  const parent = Number(/^PPid:\s*(\d+)/m.exec(readProc(pid, 'status'))?.[1]);
  return parent > 0 && (parent === ancestor || descendsFrom(parent, ancestor));
}

/** The command lines of this computer's processes that hold the text, but for those under `owner`. */
export function processesNaming(text: string, owner?: number) {
  return readdirSync('/proc')
    .filter(Number)
    .map((pid) => ({ pid, command: readProc(pid, 'cmdline').replaceAll('\0', ' ') }))
    .filter(({ pid, command }) => command.includes(text) && !descendsFrom(pid, owner))
    .map(({ command }) => command);
}
