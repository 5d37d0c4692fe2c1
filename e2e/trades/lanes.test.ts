import { describe, expect, test } from 'vitest';
import { KIND } from '../../main/protocol/kinds.ts';
import { SENTINEL_PATH } from '../../main/protocol/sentinel.ts';
import { lacks } from '../support/needs.ts';
import { publicRepo, testKey } from '../support/practice.ts';
import { sellingSeat } from '../support/selling.ts';
import { script } from '../support/test-agent.ts';
import { v2Faults } from '../support/v2-tag-table.ts';

const V2_LANES = ['v2-public', 'v2-private-targeted', 'v2-private-open'];
const task = `Write the answer\n${script({ write: 'answer.txt', text: '42\n' })}`;

/** Holds what the seat published against the table that was written from the specification. */
function expectConformingEvents({ market, node }, offerId) {
  const [offer] = market.server.relay.events({ ids: [offerId] });
  const ours = market.server.relay.events({ authors: [node.signer.pubkey], '#e': [offerId] });
  expect(ours.map(({ kind }) => kind)).toContain(KIND.claim);
  expect(ours.flatMap((event) => v2Faults(event, offer))).toEqual([]);
}

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('a whole seat on the practice market', () => {
  test('v1: a from-scratch job and a contribution are paid, less the mint fee, and never landed', async () => {
    const seat = await sellingSeat({}, { marketOptions: { inputFeePpk: 100 } });
    const scratch = await seat.sell({ task: `**Write** the _answer_\n${task}` });
    expect(scratch.files()).toEqual([SENTINEL_PATH, 'answer.txt']);
    expect(scratch.git('log', '--format=%P|%s', scratch.purchase.commit)).toBe(
      '|maxplayer delivery: Write the answer\n',
    );
    expect(scratch.mission.letters.map(({ letter }) => letter.phase)).toEqual([
      'judging',
      'executing',
      'gate',
      'merge_wait',
    ]);

    const base = await publicRepo(seat.market.server, { 'README.md': 'Hello\r\n' });
    const contribution = await seat.sell({ task, contribution: base });
    expect(contribution.git('log', '-1', '--format=%P', contribution.purchase.commit).trim()).toBe(
      base.oid,
    );
    expect(contribution.read('README.md')).toBe('Hello\r\n');
    expect(seat.node.wallet.balance().totalSats).toBe(198);
  });

  test.each(V2_LANES)('[V2.1 paid-trade accepts] %s: a job is paid', async (lane) => {
    const seat = await sellingSeat();
    const sale = await seat.sell({ task, lane, output: 'application/json' });
    expect([sale.read('answer.txt'), seat.node.wallet.balance().totalSats]).toEqual(['42\n', 100]);
    expectConformingEvents(seat, sale.offerId);
  });

  test.each(V2_LANES)(
    '[V2.1 paid-trade refuses] %s: a job that changed nothing fails alone',
    async (lane) => {
      const seat = await sellingSeat();
      const failed = await seat.sell({ task: script('nothing'), lane }, 'failed');
      expect([failed.purchase.state, seat.node.wallet.balance().totalSats]).toEqual(['failed', 0]);
      expectConformingEvents(seat, failed.offerId);
      expect((await seat.sell({ task, lane })).purchase.paidSats).toBe(100);
    },
  );

  test('a free job ends at the accept, with no payment', async () => {
    const seat = await sellingSeat({ seller: { accept_free_jobs: true } });
    const sale = await seat.sell(
      { task, lane: 'v2-private-targeted', free: true, sats: 0 },
      'accepted',
    );
    expect([sale.read('answer.txt'), seat.node.wallet.ledger()]).toEqual(['42\n', []]);
    expectConformingEvents(seat, sale.offerId);
  });

  test.each(['v2-public', 'v2-private-targeted'])('%s: an inline answer is paid', async (lane) => {
    const seat = await sellingSeat();
    const sale = await seat.sell({
      task: script({ answer: 'Forty-two ✓' }),
      lane,
      acceptsInline: true,
    });
    expect(sale.purchase).toMatchObject({ answer: 'Forty-two ✓', paidSats: 100 });
    expectConformingEvents(seat, sale.offerId);
  });

  test('a private contribution reads its input files, and leaves the unchanged ones out', async () => {
    const seat = await sellingSeat();
    const sale = await seat.sell({
      task: script({ shell: 'cat data/brief.txt README.md > answer.txt' }),
      lane: 'v2-private-targeted',
      contribution: await publicRepo(seat.market.server, { 'README.md': 'base\n' }),
      inputs: { 'data/brief.txt': 'input\n', 'logo.png': Buffer.from([0x89, 0, 1]) },
    });
    expect(sale.files()).toEqual([SENTINEL_PATH, 'README.md', 'answer.txt']);
    expect(sale.read('answer.txt')).toBe('input\nbase\n');
    expectConformingEvents(seat, sale.offerId);
  });

  test('a delivery that review holds is shown as held, and paid once the buyer lets it go', async () => {
    const seat = await sellingSeat({}, { marketOptions: { judge: () => 0.9 } });
    const sale = await seat.sell({ task, lane: 'v2-private-targeted' }, 'held_in_review');
    seat.market.buyer.release(sale.offerId);
    await expect.poll(() => seat.tradeOf(sale.offerId).state).toBe('paid');
  });

  test('[V2.31 one-repair accepts] an unreadable delivery is repaired and paid, and its session goes on from the repair', async () => {
    const seat = await sellingSeat();
    const { buyer } = seat.market;
    const mend = [
      { shell: 'mv data.bin data.txt; tr -d "\\000" < data.txt > clean.txt; rm data.txt' },
    ];
    const spoil = [{ shell: "printf 'kept\\000' > data.bin" }];
    const steps = script({ ifPrompt: 'could not read it', run: mend, otherwise: spoil });
    let sale;
    for (const lane of ['v2-public', 'v2-private-targeted']) {
      sale = await seat.sell({ task: `Save it\n${steps}`, lane });
      const { commit } = buyer.purchase(sale.offerId);
      expect([sale.purchase.state, sale.files()]).toEqual(['held', [SENTINEL_PATH, 'data.bin']]);
      expect(sale.git('show', `${commit}:clean.txt`)).toBe('kept');
      expectConformingEvents(seat, sale.offerId);
    }
    const repaired = buyer.purchase(sale.offerId).commit;
    buyer.reply(sale.offerId, { text: task });
    await expect.poll(() => seat.node.wallet.balance().totalSats).toBe(300);
    expect(sale.git('log', '-1', '--format=%P', buyer.purchase(sale.offerId).commit).trim()).toBe(
      repaired,
    );
    // Each repair is billed to the job that it mends.
    const billed = seat.node.store.all('SELECT job_id FROM job_costs JOIN missions ON id = job_id');
    expect(billed).toHaveLength(3);

    const stubborn = await seat.sell(
      { task: `Save it\n${script(...spoil)}`, lane: 'v2-public' },
      'held_in_review',
    );
    await expect
      .poll(() => seat.node.seat.offer(stubborn.offerId).timeline.at(-1).sentence)
      .toContain('The repair changed nothing');
    expect(stubborn.git('branch', '--list', `*${stubborn.offerId.slice(0, 8)}-r`)).toBe('');
  }, 240_000);

  test('session and swarm events do no harm', async () => {
    const seat = await sellingSeat();
    const { relay } = seat.market.server;
    const created_at = Math.floor(Date.now() / 1000);
    const tags = [
      ['p', seat.node.signer.pubkey],
      ['t', 'maxplayer'],
      ['v', '2'],
    ];
    const stranger = testKey().signer;
    relay.inject(
      ...[3412, 30341, 30344].map((kind) => stranger.sign({ kind, tags, content: '', created_at })),
    );
    const sale = await seat.sell({
      task: `[swarm:${stranger.pubkey}:1] ${task}`,
      lane: 'v2-public',
    });
    const [claim] = relay.events({ kinds: [KIND.claim], '#e': [sale.offerId] });
    expect(claim.tags).toContainEqual(['session', '1']);
  });
});
