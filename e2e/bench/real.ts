// npm run bench -- real REPO COMMAND [SETTINGS]: paid jobs that run a real project's own command in
// the default sandbox, beside the same command on the host.
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'smol-toml';
import { saveConfig } from '../../main/home/config/save.ts';
import { mergeTables } from '../../main/home/config/tables.ts';
import { homeAt } from '../../main/home/home.ts';
import { createKey } from '../../main/home/key.ts';
import { openNode } from '../../main/node/node.ts';
import { runProgram } from '../../main/platform/process.ts';
import { startServices } from '../../main/practice/services.ts';
import { KIND } from '../../main/protocol/kinds.ts';
import { script, testAgentArgv } from '../support/test-agent.ts';
import { figure, median, table, verdict } from './figures.ts';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);
const REPORT = 'BENCH_REPORT.txt';
const PASSED = 'The command passed.';

const git = async (...args: string[]) =>
  (await runProgram('git', args, { env: process.env })).stdout;

async function seconds(work: () => Promise<unknown>) {
  const startedAt = performance.now();
  await work();
  return (performance.now() - startedAt) / 1000;
}

/** The command as the developer runs it: their own variables and caches, and no sandbox. */
function onHost(gitDir: string, checkout: string, command: string) {
  // Cargo keeps its build cache in the checkout unless told otherwise, and a job's is kept for it.
  const env = { ...process.env, CARGO_BUILD_BUILD_DIR: `${checkout}-cargo` };
  const again = () =>
    seconds(() => runProgram('sh', ['-c', command], { cwd: checkout, env, stdin: 'ignore' }));
  return {
    again,
    async inNewCheckout() {
      rmSync(checkout, { recursive: true, force: true });
      await git('clone', '--quiet', '--branch=main', gitDir, checkout);
      return again();
    },
  };
}

async function openSeat(market, dir: string, settings: object) {
  const home = homeAt(join(dir, 'seat'));
  createKey(home);
  const seller = { agent_command: testAgentArgv(), accept_offers_only_from: [market.buyer.pubkey] };
  saveConfig(home, mergeTables({ ...market.addresses, seller }, settings));
  const node = await openNode({ home, logTo: () => {}, skipDoctor: true });
  await node.start();
  return node;
}

/** Seconds from award to result, for a job whose agent runs the command and is then paid. */
async function paidJob(market, node, contribution, command: string) {
  const seenAt = {};
  const stop = market.server.relay.onEvent(({ kind }) => (seenAt[kind] ??= performance.now()));
  const shell = `(${command}\n) </dev/null >"$TMPDIR/output" 2>&1 && echo '${PASSED}' >>"$TMPDIR/output"
    tail -n 40 "$TMPDIR/output" >${REPORT}`;
  const terms = { seller: node.signer.pubkey, task: script({ shell }), contribution };
  const offerId = await market.buyer.post(terms);
  const purchase = await market.buyer.outcome(offerId);
  stop();
  if (purchase.state !== 'paid') {
    const { decision, trade } = node.seat.offer(offerId) ?? {};
    throw new Error(
      `The job was not paid: ${JSON.stringify({ purchase, decision, trade }, null, 2)}`,
    );
  }
  const inDelivery = ['--git-dir', market.server.git.directoryOf(purchase.repo)];
  const report = await git(...inDelivery, 'show', `${purchase.commit}:${REPORT}`);
  if (!report.endsWith(PASSED)) throw new Error(`The command failed in the job:\n${report}`);
  const changed = await git(
    ...inDelivery,
    'diff',
    '--name-only',
    contribution.oid,
    purchase.commit,
  );
  // The job's folder is removed in the background, which the next measurement must not pay for.
  await sleep(1500);
  return { time: (seenAt[KIND.result] - seenAt[KIND.award]) / 1000, changed: changed.split('\n') };
}

export async function realProject(repo?: string, command?: string, settingsFile?: string) {
  if (!repo || !command) throw new Error('Usage: npm run bench -- real REPO COMMAND [SETTINGS]');
  // npm runs a script in the package's folder, and says where it was called from.
  const asTyped = (path: string) => resolve(process.env.INIT_CWD ?? '', path);
  const settings = settingsFile ? parse(readFileSync(asTyped(settingsFile), 'utf8')) : {};
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'bx-real-')));
  const market = await startServices({ dir: join(dir, 'market') });
  let node;
  try {
    const { path, dir: gitDir } = market.server.git.createPublic('base');
    const source = existsSync(asTyped(repo)) ? asTyped(repo) : repo;
    await git(
      '--git-dir',
      gitDir,
      'fetch',
      '--quiet',
      '--tags',
      '--update-shallow',
      '--',
      source,
      'HEAD:refs/heads/main',
    );
    const oid = await git('--git-dir', gitDir, 'rev-parse', 'refs/heads/main');
    const base = { url: `${market.server.origin}${path}`, branch: 'main', oid };
    const host = onHost(gitDir, join(dir, 'checkout'), command);
    node = await openSeat(market, dir, settings);

    const cold = await paidJob(market, node, base, command);
    console.log(
      `Cold job: ${figure(cold.time)} s. It delivered ${cold.changed.slice(0, 10).join(', ')}.`,
    );
    await host.inNewCheckout();
    const samples = { host: [], warm: [] };
    for (let round = 0; round < ROUNDS; round++) {
      samples.host.push(await host.inNewCheckout());
      samples.warm.push((await paidJob(market, node, base, command)).time);
      console.log(
        `Host: ${figure(samples.host[round])} s. Warm job: ${figure(samples.warm[round])} s.`,
      );
    }
    const repeated = await host.again();
    const [hostTime, warm] = [median(samples.host), median(samples.warm)];
    const target = 1.25 * hostTime + 2;
    const times = [repeated, hostTime, cold.time, warm].map((time) => `${figure(time)} s`);
    return table(
      ['Project', 'Host, repeated', 'Host', 'Cold job', 'Warm job', 'Ratio', 'Target'],
      [
        [
          basename(source, '.git'),
          ...times,
          (warm / hostTime).toFixed(2),
          `${figure(target)} s, ${verdict(warm <= target)}`,
        ],
      ],
    );
  } finally {
    await node?.stop();
    await market.close();
    await runProgram('chmod', ['-R', 'u+w', dir], { env: process.env, reject: false });
    rmSync(dir, { recursive: true, force: true });
  }
}
