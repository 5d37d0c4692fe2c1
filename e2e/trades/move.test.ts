import { describe, expect, onTestFinished, test } from 'vitest';
import { approveDestination } from '../../main/home/archive/destination.ts';
import { importSeat } from '../../main/node/move/import.ts';
import { beginMove } from '../../main/node/move/move-steps.ts';
import { codeOf, emptyHome, LOCK, newFile, passphrase } from '../fixtures/move.fixture.ts';
import { moveSeat } from '../../main/node/move/move.ts';
import { plainKeys } from '../../main/home/keys.ts';
import { openNode } from '../../main/node/node.ts';
import { SAMPLE_TASK } from '../../main/practice/scripted-work.ts';
import { scriptedAgentArgv } from '../../main/practice/scripted-agent.ts';
import { KIND } from '../../main/protocol/kinds.ts';
import { dropFrames, eventOfKind, holdFrames } from '../support/faults.ts';
import { lacks } from '../support/needs.ts';
import { operatorEnv, sellingSeat } from '../support/selling.ts';

async function started(home) {
  const node = await openNode({ home, env: operatorEnv(), skipDoctor: true });
  onTestFinished(() => node.stop());
  await node.start();
  return node;
}

const selling = () => sellingSeat({ seller: { agent_command: scriptedAgentArgv() } });

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('a move', { timeout: 180_000 }, () => {
  test('finishes its job, the new copy is paid for it, and the old one neither claims nor spends', async () => {
    const { market, home, node, sell, tradeOf } = await selling();
    const { relay } = market.server;
    const post = (sats) =>
      market.buyer.post({ task: SAMPLE_TASK, sats, seller: node.signer.pubkey });
    const first = await sell({ task: SAMPLE_TASK, sats: 100 });

    const deliverWraps = dropFrames(relay, eventOfKind(KIND.wrap));
    const deliverAwards = holdFrames(relay, eventOfKind(KIND.award));
    const during = await post(120);
    await expect.poll(() => tradeOf(during)?.state).toBe('claimed');
    const file = newFile();
    const moving = moveSeat(node, plainKeys(home), { file, ...LOCK });
    expect(node.seat.status().earning.code).toBe('draining');
    deliverAwards();
    await moving;
    expect(await market.buyer.outcome(during)).toMatchObject({ state: 'paid' });
    await node.stop();
    deliverWraps();

    const old = await started(home);
    await expect.poll(() => old.wallet.balance().incomingSats).toBe(120);
    const later = await post(130);
    await expect.poll(() => old.seat.offer(later)?.decision.code).toBe('retired');
    expect(await codeOf(old.wallet.send({ sats: 1 }))).toBe('retired');

    const newHome = emptyHome();
    const report = await importSeat(newHome, file, { passphrase });
    expect(report).toMatchObject({ from: 'move', totalSats: 100 });
    const moved = await started(newHome);
    await expect.poll(() => moved.wallet.balance().totalSats).toBe(350);
    expect(moved.wallet.ledger().map(({ offerId }) => offerId)).toEqual([
      later,
      during,
      first.offerId,
    ]);
    expect(moved.missions.detail(first.trade.missionId)).toEqual(
      old.missions.detail(first.trade.missionId),
    );
    expect(relay.events({ kinds: [KIND.result] })).toHaveLength(3);
    expect(old.wallet.balance().totalSats).toBe(100);
  });

  test('a seat that is restarted while it drains still takes no new work', async () => {
    const { node, home } = await sellingSeat();
    beginMove(node, approveDestination(home, newFile()));
    await node.stop();
    const again = await started(home);
    expect(again.seat.status().earning.code).toBe('draining');
  });

  test('is refused while another copy of the seat is live', async () => {
    const { market, home, node } = await selling();
    await expect.poll(() => node.seat.status().lastHeartbeatAt).toBeDefined();
    const [own] = market.server.relay.events({ kinds: [KIND.heartbeat] });
    const { kind, tags, content } = own;
    const state = () => node.seat.status().earning.code;
    let created_at = own.created_at + 10;
    await expect
      .poll(() => {
        market.server.relay.inject(
          node.signer.sign({ kind, tags, content, created_at: created_at++ }),
        );
        return state();
      })
      .toBe('twin_seat');
    const moving = moveSeat(node, plainKeys(home), { file: newFile(), ...LOCK });
    expect(await codeOf(moving)).toBe('twin_seat');
  });
});
