// The reference binary's defaults name a public relay and a real mint, and its seller pays a fee to
// a public address. It runs only where nothing but loopback exists.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, readlinkSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findProgram } from '../needs.ts';

const currentNamespace = () => readlinkSync('/proc/self/ns/net');

export function assertLoopbackOnly() {
  const links = execFileSync(findProgram('ip'), ['-json', 'link', 'show', 'up']);
  const names = JSON.parse(links.toString()).flatMap(({ ifname }) => ifname ?? []);
  const outer = process.env.OUTER_NETWORK_NAMESPACE;
  if (!outer || outer === currentNamespace() || names.join() !== 'lo') {
    throw new Error('This is not a loopback-only network namespace.');
  }
}

/**
 * Calls `name(stage, input)` of the module `file` in a new process with a network of its own, and
 * gives back its result. Both values travel as JSON.
 */
export async function inLoopbackNamespace(file: string, name: string, input: unknown = null) {
  // Short, because the reference puts a Unix socket in its home.
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'bx-')));
  const unshare = process.getuid() === 0 ? ['--net'] : ['--net', '--map-root-user'];
  const entry = join(import.meta.dirname, 'inside.ts');
  const child = spawn(
    'unshare',
    [...unshare, process.execPath, entry, dir, file, name, JSON.stringify(input)],
    {
      env: {
        PATH: process.env.PATH,
        HOME: process.env.HOME,
        OUTER_NETWORK_NAMESPACE: currentNamespace(),
      },
      stdio: ['pipe', 'inherit', 'pipe'],
    },
  );
  let report = '';
  child.stderr.on('data', (chunk) => (report += chunk));
  try {
    const [code] = await once(child, 'close');
    if (code !== 0) throw new Error(`${name} failed in its namespace:\n${report}`);
    return JSON.parse(readFileSync(join(dir, 'result.json'), 'utf8'));
  } finally {
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  }
}
