// The sidecar is process 1 for a run's check containers, so they all end when the app goes away. It
// writes the tree into their volume and gives `prepare` its one way out. It runs on Node 18 too.
import { createWriteStream, mkdirSync, statfsSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Link, splice } from '../../platform/link.ts';
import { DONE, FULL, type SidecarCall, PROXY_PORT, WORK_DIR } from './sidecar-calls.ts';

const NEARLY_FULL_BYTES = 64 * 1024;

function sweep(): string {
  try {
    // Anywhere but at the top of a process namespace, this would end all of the user's programs.
    if (process.pid === 1) process.kill(-1, 'SIGKILL');
  } catch {
    // Nothing was left.
  }
  const { bavail, bsize, ffree } = statfsSync(WORK_DIR);
  return bavail * bsize < NEARLY_FULL_BYTES || ffree === 0 ? FULL : DONE;
}

async function answer(call: SidecarCall, channel: Duplex): Promise<string> {
  if (call.kind === 'sweep') return sweep();
  const path = Buffer.from(`${WORK_DIR}/${call.path}`, 'latin1');
  if (call.kind === 'folder') mkdirSync(path);
  else if (call.kind === 'link') symlinkSync(Buffer.from(call.target, 'latin1'), path);
  else {
    const content = channel.iterator({ destroyOnReturn: false });
    await pipeline(content, createWriteStream(path, { mode: call.mode, flags: 'wx' }));
  }
  return DONE;
}

createServer({ allowHalfOpen: true }, (socket) => splice(socket, link.open('egress'))).listen(
  PROXY_PORT,
  '127.0.0.1',
);

const link = new Link('supervisor', process.stdin, process.stdout, (name, channel) => {
  void answer(JSON.parse(name) as SidecarCall, channel)
    .catch((error: NodeJS.ErrnoException) => (error.code === 'ENOSPC' ? FULL : error.message))
    .then((reply) => channel.resume().end(reply));
});

process.stdin.once('close', () => process.exit(0));
// Node would otherwise open its debugger to whoever sends this.
process.on('SIGUSR1', () => {});
