import { execFileSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { homeAt } from '../../main/home/home.ts';
import { createKey } from '../../main/home/key.ts';
import { saveConfig } from '../../main/home/config/save.ts';
import { mergeTables } from '../../main/home/config/tables.ts';
import { openNode } from '../../main/node/node.ts';
import { PLAIN_PATH } from './needs.ts';
import { testMarket } from './practice.ts';
import { tempDir } from './temp.ts';
import { testAgentArgv } from './test-agent.ts';

/** A new seat's home on this market, with the test agent and no way out to the internet. */
export function homeOn(market, settings = {}) {
  const home = homeAt(join(tempDir(), 'seat'));
  createKey(home);
  const base = { seller: { agent_command: testAgentArgv() }, sandbox: { allowed_hosts: [] } };
  saveConfig(home, mergeTables(mergeTables(market.seatConfig, base), settings));
  return home;
}

/** An operator with an empty home folder, but for where rootless Podman keeps its images. */
export function operatorEnv(more = {}) {
  const { XDG_RUNTIME_DIR, XDG_DATA_HOME = join(homedir(), '.local/share') } = process.env;
  return { PATH: PLAIN_PATH, XDG_RUNTIME_DIR, XDG_DATA_HOME, HOME: tempDir(), ...more };
}

/** The whole node, in its real sandbox, selling on a practice market of its own. */
export async function sellingSeat(
  settings = {},
  { marketOptions = {}, nodeOptions = {}, beforeStart = (_market) => {} } = {},
) {
  const market = await testMarket(marketOptions);
  beforeStart(market);
  const home = homeOn(market, settings);
  const logged = [];
  const env = operatorEnv();
  const logTo = (line) => logged.push(line);
  const node = await openNode({ home, env, logTo, skipDoctor: true, ...nodeOptions });
  onTestFinished(() => node.stop());
  await node.start();
  const tradeOf = (offerId) => node.seat.offer(offerId)?.trade;

  return {
    market,
    home,
    node,
    logged,
    tradeOf,

    /** Posts a job and waits until both sides agree that it has reached `state`. */
    sell: async (terms, state = 'paid') => {
      const seller = terms.lane === 'v2-private-open' ? undefined : node.signer.pubkey;
      const offerId = await market.buyer.post({ seller, ...terms });
      await expect
        .poll(() => node.seat.offer(offerId)?.decision)
        .toMatchObject({ code: 'claimed' });
      const purchase = await market.buyer.outcome(offerId);
      const story = () => `${JSON.stringify(purchase)}\n${logged.join('')}`;
      await expect.poll(() => tradeOf(offerId)?.state, { message: story() }).toBe(state);
      const gitDir = purchase.repo && market.server.git.directoryOf(purchase.repo);
      const git = (...args) =>
        execFileSync('git', ['--git-dir', gitDir, ...args], { encoding: 'utf8' });
      return {
        offerId,
        purchase,
        trade: tradeOf(offerId),
        mission: node.missions.detail(tradeOf(offerId).missionId),
        git,
        files: () => git('ls-tree', '-r', '--name-only', purchase.commit).trim().split('\n'),
        read: (path) => git('show', `${purchase.commit}:${path}`),
      };
    },
  };
}
