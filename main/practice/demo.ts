import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { DemoOptions, DemoResult, DemoWire } from '../api/demo.ts';
import { sleep } from '../platform/clock.ts';
import { explain, Problem, problemFrom, type Reason } from '../platform/problem.ts';
import { homeAt } from '../home/home.ts';
import { openNode, type SellerNode } from '../node/node.ts';
import type { Lane } from '../protocol/job.ts';
import { type PracticeMarket, startPracticeMarket } from './market.ts';
import { sampleReply } from './scripted-work.ts';

const LANES: Record<DemoWire, Lane> = {
  v1: 'v1',
  'v2-public': 'v2-public',
  'v2-private': 'v2-private-targeted',
};
const PATIENCE_MS = 120_000;
const LOOK_EVERY_MS = 25;

/** Why the trade can no longer end in a payment, if it cannot. */
function deadEnd(node: SellerNode, market: PracticeMarket, offerId: string): Reason | undefined {
  const offer = node.seat.offer(offerId);
  if (offer?.verdict === 'skipped') return offer.decision;
  const { state, ended, reason } = market.buyer.purchase(offerId);
  return state === 'held' || (ended && state !== 'paid') ? reason : undefined;
}

/** Tells the seat's own timeline as it grows, until this turn's payment is redeemed. */
async function follow(
  node: SellerNode,
  market: PracticeMarket,
  { offerId, turn }: { offerId: string; turn: number },
  tell: (timeline: { sentence: string }[]) => void,
  signal: AbortSignal,
): Promise<void> {
  const end = node.clock.now() + PATIENCE_MS;
  for (; node.clock.now() < end; await sleep(node.clock, LOOK_EVERY_MS, signal)) {
    const { timeline = [], turns = [] } = node.seat.offer(offerId) ?? {};
    tell(timeline);
    if (turns[turn - 1]?.state === 'paid') return;
    const reason = deadEnd(node, market, offerId);
    if (reason) throw problemFrom(reason);
  }
  const obstacle = market.buyer.purchase(offerId).reason ?? node.seat.status().earning;
  throw new Problem(
    'demo_stalled',
    `The trade did not finish in two minutes. ${explain(obstacle)}`,
  );
}

async function trade(
  node: SellerNode,
  market: PracticeMarket,
  { wire, turns = 1, narrate, interrupted }: DemoOptions,
): Promise<DemoResult> {
  const stop = new AbortController();
  void interrupted.then(() => stop.abort(new Problem('interrupted', 'The demo was stopped.')));
  narrate(`A practice market is open at ${node.config().relay_url}. Its money is play money.`);
  await node.start();
  narrate(
    node.practiceFallback
      ? `Warning: the scripted agent runs with no sandbox. ${explain(node.practiceFallback)}`
      : 'The scripted agent (no model) passed its probe inside the sandbox.',
  );
  const offerId = await market.postTask({ lane: LANES[wire] });
  narrate(`The buyer asks: ${market.sampleTask}`);
  let [told, commit] = [0, ''];
  const tell = (timeline: { sentence: string }[]) => {
    for (const { sentence } of timeline.slice(told)) narrate(`  ${sentence}`);
    told = timeline.length;
  };
  for (let turn = 1; turn <= turns; turn++) {
    if (turn > 1) {
      narrate(`The buyer replies: ${sampleReply(turn)}`);
      await market.reply(offerId, sampleReply(turn));
    }
    await follow(node, market, { offerId, turn }, tell, stop.signal);
    const { answer, turnStatus, ...purchase } = market.buyer.purchase(offerId);
    if (answer)
      narrate(`The agent ${turnStatus === 'needs_input' ? 'asks' : 'answers'}: ${answer}`);
    commit = purchase.commit ?? commit;
  }
  return { paidSats: node.wallet.balance().totalSats, commit };
}

/** One trade between a new seat and a new market, both gone afterwards. */
export async function runDemo(options: DemoOptions): Promise<DemoResult> {
  const home = homeAt(await realpath(await mkdtemp(join(tmpdir(), 'boxseat-demo-'))));
  let market: PracticeMarket | undefined;
  let node: SellerNode | undefined;
  try {
    market = await startPracticeMarket(home, 0);
    node = await openNode({
      home,
      ...market.nodeOptions,
      env: { PATH: process.env.PATH },
      skipDoctor: true,
      skipDeclaredChecks: true,
    });
    return await trade(node, market, options);
  } finally {
    await node?.stop();
    await market?.close();
    await rm(home.dir, { recursive: true, force: true });
  }
}
