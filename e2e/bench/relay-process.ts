// A plain-ws relay in a process of its own, with the timed buyer inside it. It answers its parent.
import { setTimeout as sleep } from 'node:timers/promises';
import { startPracticeServer } from '../../main/practice/server.ts';
import { timedBuyer } from './timed-buyer.ts';
import { nextHeartbeat } from './workloads.ts';

const { relay, relayUrl } = await startPracticeServer({ dir: process.argv[2] });
const buyer = timedBuyer(relay);
const stranger = timedBuyer(relay);

const measures = {
  heartbeat: (seller) => nextHeartbeat(relay, seller),
  async afterDelivery(seller) {
    await (await buyer.hire(seller)).award();
    const next = await buyer.hire(seller);
    await next.award();
    return next.claimMs;
  },
  async flood(seller) {
    const ahead = Array.from({ length: 2000 }, () => stranger.offer(seller));
    const { claimMs, award } = await buyer.hire(seller, { ahead });
    await sleep(4000);
    await award();
    return claimMs;
  },
};

process.on('message', ([name, seller]) => {
  void measures[name](seller).then((value) => process.send(value));
});
process.on('disconnect', () => process.exit());
process.send({ relayUrl, buyer: buyer.pubkey });
