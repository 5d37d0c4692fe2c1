// The whole node as a process of its own, which answers each message from the test.
import { reasonOf } from '../../main/platform/problem.ts';
import { homeAt } from '../../main/home/home.ts';
import { openNode } from '../../main/node/node.ts';
import { creditAgain } from './invariants.ts';
import { dieAtPoint } from './kill-points.ts';

process.on('disconnect', () => process.exit());
try {
  const node = await openNode({ home: homeAt(process.env.SEAT_HOME), skipDoctor: true });
  if (process.env.PLANT) creditAgain(node.store);
  await node.start();
  process.on('message', ({ dieAt }) => {
    if (dieAt) dieAtPoint(node.store, dieAt);
    process.send({
      earning: node.seat.status().earning,
      sats: node.wallet.balance().totalSats,
    });
  });
  process.send({});
} catch (error) {
  process.send({ refusal: reasonOf(error) });
}
