import { randomUUID } from 'node:crypto';
import { expect, onTestFinished } from 'vitest';
import { MOST_TURNS } from '../../main/api/demo.ts';
import { readKey } from '../../main/home/key.ts';
import { createSigner } from '../../main/protocol/events.ts';
import { Store } from '../../main/home/store/store.ts';
import { testMarket } from '../support/practice.ts';
import { homeOn } from '../support/selling.ts';
import { script, testAgentArgv } from '../support/test-agent.ts';
import { breachesOf } from './invariants.ts';
import { processesNaming, startNodeProcess } from './node-process.ts';

const PRICE = 9;
/** Each look goes through every job so far, and through the process table. */
const interval = 200;

/** A node in its real sandbox that can be killed and started again, on one home and one market. */
export async function crashBench({ env = {}, job = [] } = {}) {
  const market = await testMarket({ inputFeePpk: 100 });
  const agent = testAgentArgv({ job: [...job, { write: 'answer.txt', text: randomUUID() }] });
  const home = homeOn(market, { seller: { agent_command: agent, rate_sats: 1 } });
  const seller = createSigner(readKey(home)).pubkey;
  const node = await startNodeProcess(home, { env });
  const store = new Store(home.storeFile, { readOnly: true });
  onTestFinished(() => store.close());
  const jobs = [];

  const bench = {
    market,
    home,
    node,
    store,
    breaches: () =>
      breachesOf({ store, seller, jobs, relay: market.server.relay, mint: market.mint.mint }),
    // A living node keeps an empty sandbox ready for its next job.
    strays: () => [
      ...processesNaming(agent.at(-1)),
      ...processesNaming(home.dir, bench.node.child.pid),
    ],
    wasKilled: () => bench.node.child.signalCode === 'SIGKILL',

    async restart() {
      bench.node = await startNodeProcess(home, { env });
      expect(bench.node.refusal).toBeUndefined();
    },

    async post(lane = 'v1') {
      const id = await market.buyer.post({ task: `Job ${jobs.length}`, sats: PRICE, seller, lane });
      jobs.push({ id, states: ['paid'], paidSats: PRICE, mintFeeSats: 1 });
    },

    /** A further turn of the latest job's session. */
    followUp() {
      const { id, offerId = id } = jobs.at(-1);
      const text = script({ write: 'answer.txt', text: `Turn ${jobs.length}` });
      jobs.push({ ...jobs.at(-1), id: market.buyer.reply(offerId, { text }), offerId });
    },

    async expectSettled(message = '') {
      // Waiting cannot mend a second credit or result.
      const isLasting = (breach) => /has [2-9] /.test(breach);
      const isFinal = (breaches) => breaches.length === 0 || breaches.some(isLasting);
      await expect.poll(bench.breaches, { message, interval }).toSatisfy(isFinal);
      const breaches = bench.breaches();
      if (breaches.some(isLasting)) throw new Error(`${message}: ${breaches.join('; ')}`);
      await expect.poll(bench.strays, { message, interval }).toEqual([]);
    },
  };
  return bench;
}

/**
 * Kills the first job at the first point, the next job `stride` points later, and so on until one
 * gets through. With `turns`, each job is a later turn of a session. Returns how many were killed.
 */
export async function sweepTrade(lane: string, { stride = 1, env = {}, turns = false } = {}) {
  const bench = await crashBench({ env });
  for (let kills = 0; ; kills++) {
    const point = 1 + kills * stride;
    if (turns && kills % (MOST_TURNS - 1) === 0) {
      await bench.post(lane);
      await bench.expectSettled('a first turn');
    }
    await bench.node.ask({ dieAt: point });
    if (turns) bench.followUp();
    else await bench.post(lane);
    const isOver = () => bench.wasKilled() || bench.breaches().length === 0;
    await expect.poll(isOver, { interval }).toBe(true);
    // The last commit can be read a moment before the kill that follows it.
    const survived = !bench.wasKilled() && (await bench.node.ask().catch(() => undefined));
    if (!survived) await bench.restart();
    await bench.expectSettled(`killed at point ${point}`);
    if (survived) return kills;
  }
}
