// Boxseat alone, against itself: what a sandbox costs, and how the seat grows with its work.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { issueProofs } from '../../main/practice/mint/issue.ts';
import { startPracticeMint } from '../../main/practice/mint/server.ts';
import { Store } from '../../main/home/store/store.ts';
import { startReferenceMarket } from '../support/reference/market.ts';
import { boxseatAt } from '../support/reference/peers.ts';
import { script, testAgentArgv } from '../support/test-agent.ts';
import { median } from './figures.ts';
import { timedBuyer } from './timed-buyer.ts';
import { largeBase, nextHeartbeat, openFiles, residentMiB, storeOffers } from './workloads.ts';

const REST_MS = 400;
const CONTAINER_REST_MS = 2000;
const UNCONFINED = { sandbox: { mode: 'none' } };

export async function openStall(stage) {
  const market = await startReferenceMarket(stage);
  const buyer = timedBuyer(market.server.relay);

  function seatWith(name: string, tables) {
    const home = market.makeSellerHome(name, buyer.pubkey, tables);
    // Rootless Podman keeps its images under HOME.
    const command = boxseatAt(market, home, { HOME: process.env.HOME });
    const seat = {
      ...home,
      daemon: undefined,
      async restart() {
        await seat.daemon?.stop();
        const [beat, startedAt] = [
          nextHeartbeat(market.server.relay, home.pubkey),
          performance.now(),
        ];
        seat.daemon = command.start('seller', '--non-interactive');
        let beatAt;
        void beat.then((at) => (beatAt = at));
        return (await stage.until('its first heartbeat', () => beatAt)) - startedAt;
      },
      job: async (terms = {}) => (await buyer.hire(home.pubkey, terms)).award(),
    };
    return seat;
  }
  return { market, buyer, seatWith };
}

async function medianOf(rounds: number, measure, restMs = REST_MS) {
  const samples = [];
  for (let round = 0; round < rounds; round++) {
    samples.push(await measure());
    await sleep(restMs);
  }
  return median(samples);
}

/** Award to result for a small job. The modes take turns, and each award follows its claim at once. */
export async function sandboxCost(stage, { image }) {
  const { seatWith } = await openStall(stage);
  const container = { mode: 'docker', engine: 'podman', image, container_delivery: true };
  const modes = { none: UNCONFINED, builtin: {}, container: { sandbox: container } };
  const seats = Object.entries(modes).map(([name, tables]) => ({
    name,
    seat: seatWith(name, tables),
    samples: [],
  }));
  for (const { seat } of seats) await seat.restart();
  for (let round = 0; round < 11; round++) {
    for (const { name, seat, samples } of seats) {
      samples.push(await seat.job());
      // Long enough to put the job's sandbox away and to start the next one's.
      await sleep(name === 'container' ? CONTAINER_REST_MS : REST_MS);
    }
  }
  return Object.fromEntries(seats.map(({ name, samples }) => [name, median(samples)]));
}

/** Each workload at its usual size and at ten times that, on a new seat. */
export async function growth(stage) {
  const { market, buyer, seatWith } = await openStall(stage);
  const mint = await startPracticeMint({});
  stage.onClose(() => mint.close());

  const WORKLOADS = {
    async history(seat, times) {
      await seat.daemon.stop();
      const store = new Store(join(seat.dir, 'boxseat.sqlite'));
      storeOffers(store, buyer, 10_000 * times);
      store.close();
      return medianOf(3, seat.restart);
    },
    async repository(seat, times) {
      const contribution = await largeBase(market.server, buyer.pubkey, 2000 * times);
      await seat.job({ contribution });
      return medianOf(3, () => seat.job({ contribution }), 3000);
    },
    transcript(seat, times) {
      const say = {
        sessionUpdate: 'agent_message_chunk',
        content: { type: 'text', text: 'x'.repeat(400) },
      };
      const line = JSON.stringify({
        jsonrpc: '2.0',
        method: 'session/update',
        params: { sessionId: 'test', update: say },
      });
      const task = script({ stray: `${line}\n`, times: 1000 * times }, { write: 'note.txt' });
      return medianOf(3, () => seat.job({ task }));
    },
    async proofs(seat, times) {
      const paid = () => seat.daemon.output().split('Paid 127 sats').length;
      async function payment() {
        const { offerId, award } = await buyer.hire(seat.pubkey, { amount: 127 });
        await award();
        const [before, sentAt] = [paid(), performance.now()];
        buyer.pay(seat.pubkey, {
          id: offerId,
          mint: mint.url,
          unit: 'sat',
          proofs: issueProofs(mint.mint, 127, seat.pubkey),
        });
        await stage.until('the payment', () => paid() > before, 2);
        return performance.now() - sentAt;
      }
      for (let jobs = 0; jobs < 4 * times; jobs++) await payment();
      return medianOf(3, payment);
    },
  };

  const result = {};
  for (const [name, measure] of Object.entries(WORKLOADS)) {
    console.log(`Measuring: ${name}`);
    for (const times of [1, 10]) {
      const seller = { agent_command: testAgentArgv() };
      const seat = seatWith(`${name}-${times}`, {
        ...UNCONFINED,
        seller,
        accepted_mints: [mint.url],
      });
      await seat.restart();
      const ms = await measure(seat, times);
      (result[name] ??= []).push({ ms, mib: residentMiB(seat.daemon.pid) });
      await seat.daemon.stop();
    }
  }
  return result;
}

/** A long run under a small retention budget, looked at on the way. */
export async function endurance(stage, { checkpoints, budgetMb }) {
  const { seatWith } = await openStall(stage);
  const seat = seatWith('long', { ...UNCONFINED, missions: { disk_budget_mb: budgetMb } });
  await seat.restart();
  const mibIn = (...names) =>
    execFileSync('du', ['-ck', ...names], { cwd: seat.dir, encoding: 'utf8' })
      .trim()
      .split('\n')
      .map(parseFloat)
      .at(-1) / 1024;
  const result = [];
  let done = 0;
  for (const jobs of checkpoints) {
    console.log(`Measuring: ${jobs} jobs`);
    for (; done < jobs; done++) await seat.job();
    await sleep(3000);
    const { pid } = seat.daemon;
    result.push({
      jobs,
      mib: residentMiB(pid),
      files: openFiles(pid),
      workMib: mibIn('git', 'missions', 'work'),
      storeMib: mibIn('boxseat.sqlite'),
    });
  }
  return result;
}
