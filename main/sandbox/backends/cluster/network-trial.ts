// A cluster may accept a NetworkPolicy and ignore it, so only a real Pod can tell.
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { Problem } from '../../../platform/problem.ts';
import { parseJson } from '../../../platform/text.ts';
import type { Box, LimitName } from '../../sandbox.ts';

const PORT = 8080;
const TIME_LIMIT_MS = 120_000;
/** A packet that is dropped gets no answer. One that passes gets it from the kernel, at once. */
const PATIENCE_MS = 2000;
/** It calls itself at the Pod's address, to show that it can be called there. */
const SERVER = `const net = require('net');
net.createServer((socket) => socket.on('error', () => {}).end()).listen(${PORT}, () =>
  net.connect(${PORT}, process.argv[1], () => console.log('listening')))`;
/** The limits are those of the container's own cgroup, in either version. */
const CALLER = `const read = (file) => { try { return require('fs').readFileSync('/sys/fs/cgroup/' + file, 'utf8') } catch {} };
const isSet = (...files) => files.some((file) => Number(read(file) || NaN) < 2 ** 50);
const limits = { memory_mb: isSet('memory.max', 'memory/memory.limit_in_bytes'), processes: isSet('pids.max', 'pids/pids.max') };
const report = (reached) => { console.log(JSON.stringify({ reached, limits })); process.exit() };
require('net').connect(${PORT}, process.argv[1], () => report(true)).on('error', () => report(false));
setTimeout(() => setImmediate(report, false), ${PATIENCE_MS})`;

export interface TrialResult {
  /** The job's Pod connected to the server's. */
  reached: boolean;
  /** Those that the cluster does not put on the job's container. */
  unlimited: LimitName[];
}

const failed = (what: string) =>
  new Problem('trial_failed', `The test of the cluster's network policy failed: ${what}.`);

export async function tryNetwork(job: Box, server: Box, address: string): Promise<TrialResult> {
  const run = (box: Box, script: string) =>
    box.spawn({ argv: ['node', '-e', script, address], network: 'none', timeoutMs: TIME_LIMIT_MS });
  const serving = await run(server, SERVER);
  let isServing = true;
  const stopped = serving.ended.then(() => (isServing = false));
  await Promise.race([once(serving.stdout, 'data'), stopped]);
  if (!isServing) throw failed('its server did not start');
  const calling = await run(job, CALLER);
  const [report] = await Promise.all([text(calling.stdout), calling.ended]);
  const found = parseJson(report) as
    { reached: boolean; limits: Record<LimitName, boolean> } | undefined;
  if (!found || !isServing) throw failed('one of its Pods ended early');
  const names = Object.keys(found.limits) as LimitName[];
  return { reached: found.reached, unlimited: names.filter((name) => !found.limits[name]) };
}
