// Both sellers on a relay that has no TLS and shares no process with the git host or the benchmark.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startReferenceMarket } from '../support/reference/market.ts';
import { boxseatAt, referenceAt } from '../support/reference/peers.ts';

const ROUNDS = { start: 5, afterDelivery: 15, flood: 5 };
const REST_MS = 400;

export async function onPlainRelay(stage, { only }) {
  const market = await startReferenceMarket(stage);
  const relay = fork(join(import.meta.dirname, 'relay-process.ts'), [stage.folder('relay')]);
  stage.onClose(() => relay.kill());
  const [{ relayUrl, buyer }] = await once(relay, 'message');
  const measure = async (name: string, { pubkey }) => {
    relay.send([name, pubkey]);
    return (await once(relay, 'message'))[0];
  };
  const sides = [
    { name: 'reference', at: referenceAt, tables: {} },
    { name: 'ours', at: boxseatAt, tables: { sandbox: { mode: 'none' } } },
  ].map(({ name, at, tables }) => {
    const home = market.makeSellerHome(name, buyer, { relay_url: relayUrl, ...tables });
    market.server.git.announce(home.pubkey, `m${home.pubkey.slice(0, 16)}`);
    return { name, pubkey: home.pubkey, command: at(market, home), daemon: undefined };
  });

  async function start(side) {
    await side.daemon?.stop();
    // A heartbeat in the same second as the last one would not replace it.
    await sleep(2100);
    const [beat, startedAt] = [measure('heartbeat', side), performance.now()];
    side.daemon = side.command.start('seller', '--non-interactive');
    await beat;
    return performance.now() - startedAt;
  }

  for (const side of sides) await start(side);
  const samples = {};
  for (const [work, rounds] of Object.entries(ROUNDS)) {
    if (only && only !== work) continue;
    for (let round = 0; round < rounds; round++) {
      for (const side of sides) {
        const ms = await (work === 'start' ? start(side) : measure(work, side));
        ((samples[work] ??= {})[side.name] ??= []).push(ms);
        await sleep(REST_MS);
      }
    }
  }
  return samples;
}
