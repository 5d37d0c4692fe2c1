// Both sellers do the same work in turns: same relay, git host and scripted agent, and no sandbox.
import { setTimeout as sleep } from 'node:timers/promises';
import { KIND } from '../../main/protocol/kinds.ts';
import { startReferenceMarket } from '../support/reference/market.ts';
import { boxseatAt, referenceAt, startReferenceBuyer } from '../support/reference/peers.ts';
import { timedBuyer } from './timed-buyer.ts';
import { largeBase, nextHeartbeat, residentMiB } from './workloads.ts';

const ROUNDS = { start: 5, small: 15, contribution: 5, flood: 5, paid: 15 };
// What a seller does after its answer, such as cleaning up, must not run into the other's turn.
const REST_MS = 400;
const LONG_REST_MS = 4000;

export async function againstReference(stage, { only }) {
  const market = await startReferenceMarket(stage);
  const { relay } = market.server;
  const buyer = timedBuyer(relay);
  const payer = await startReferenceBuyer(market, 4000);
  const seller = { accept_offers_only_from: [buyer.pubkey, payer.pubkey] };
  const sides = [
    { name: 'reference', at: referenceAt, tables: {} },
    { name: 'ours', at: boxseatAt, tables: { sandbox: { mode: 'none' } } },
  ].map(({ name, at, tables }) => {
    const home = market.makeSellerHome(name, buyer.pubkey, { seller, ...tables });
    return { name, pubkey: home.pubkey, command: at(market, home), daemon: undefined };
  });
  const samples = {};

  async function inTurns(work: string, restMs: number, turn) {
    if (only && only !== work) return;
    console.log(`Measuring: ${work}`);
    for (let round = 0; round < ROUNDS[work]; round++) {
      for (const side of sides) {
        for (const [name, value] of Object.entries(await turn(side))) {
          ((samples[name] ??= {})[side.name] ??= []).push(value);
        }
        await sleep(restMs);
      }
    }
  }

  async function restart(side) {
    await side.daemon?.stop();
    // A heartbeat in the same second as the last one would not replace it.
    await sleep(2100);
    const [beat, startedAt] = [nextHeartbeat(relay, side.pubkey), performance.now()];
    side.daemon = side.command.start('seller', '--non-interactive');
    return { start: (await beat) - startedAt };
  }

  for (const side of sides) await restart(side);
  await inTurns('start', REST_MS, restart);

  await inTurns('paid', 0, async (side) => {
    const offerId = await payer.post({ task: 'Write a paid note', sats: 100, seller: side.pubkey });
    await market.eventAbout(offerId, KIND.receipt);
    return {};
  });
  await sleep(LONG_REST_MS);
  if (!only || only === 'paid') {
    samples.memory = Object.fromEntries(
      sides.map(({ name, daemon }) => [name, [residentMiB(daemon.pid)]]),
    );
  }
  await payer.stop();

  async function job(side, terms = {}) {
    const { claimMs, award } = await buyer.hire(side.pubkey, terms);
    await sleep(terms.ahead ? LONG_REST_MS : REST_MS);
    return { claimMs, resultMs: await award() };
  }

  await inTurns('small', REST_MS, async (side) => {
    const { claimMs, resultMs } = await job(side);
    return { claim: claimMs, small: resultMs };
  });

  if (!only || only === 'contribution') {
    const contribution = await largeBase(market.server, buyer.pubkey, 5000);
    for (const side of sides) await job(side, { contribution });
    await sleep(LONG_REST_MS);
    await inTurns('contribution', LONG_REST_MS, async (side) => ({
      contribution: (await job(side, { contribution })).resultMs,
    }));
  }

  const stranger = timedBuyer(relay);
  await inTurns('flood', REST_MS, async (side) => {
    const ahead = Array.from({ length: 2000 }, () => stranger.offer(side.pubkey));
    return { flood: (await job(side, { ahead })).claimMs };
  });
  return samples;
}
