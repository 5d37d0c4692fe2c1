import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { testConfig } from '../../e2e/support/config.ts';
import { tempDir } from '../../e2e/support/temp.ts';
import { systemClock } from '../common/clock.ts';
import { silentLog } from '../common/log.ts';
import { homeAt } from '../config/home.ts';
import { createSandbox } from './create-sandbox.ts';
import { readProc } from './process-table.ts';

export const KEY = '7'.repeat(64);

export const processesWith = (word) =>
  readdirSync('/proc').filter(
    (pid) => /^\d/.test(pid) && readProc(`${pid}/cmdline`).includes(word),
  );

/** A seat inside an operator's home, both made for this test. */
export function testSeat(keys = {}, { env = {}, clock = systemClock } = {}) {
  const user = tempDir();
  const home = homeAt(join(user, 'seat'));
  const hostDir = join(home.workDir, 'job');
  mkdirSync(hostDir, { recursive: true });
  writeFileSync(home.keyFile, KEY);
  const config = testConfig({ sandbox: typeof keys === 'function' ? keys(home) : keys });
  const context = {
    config: () => config,
    home,
    clock,
    log: silentLog,
    env: { PATH: process.env.PATH, HOME: user, ...env },
  };
  const sandbox = createSandbox(context);
  async function open(spec = { hostDir }) {
    const box = await sandbox.open({ id: 'test', ...spec });
    onTestFinished(() => box.close());
    return box;
  }
  return { user, home, hostDir, config, context, sandbox, open };
}

export function start(box, argv, more = {}) {
  const words = typeof argv === 'string' ? ['sh', '-c', argv] : argv;
  return box.spawn({ argv: words, network: 'none', timeoutMs: 60_000, ...more });
}

export async function finish(job) {
  const [ending, stdout, stderr] = await Promise.all([
    job.ended,
    text(job.stdout),
    text(job.stderr),
  ]);
  return { ending, stdout, stderr };
}

export async function run(box, argv, more = {}) {
  const job = await start(box, argv, more);
  job.stdin.end(more.input);
  return finish(job);
}
