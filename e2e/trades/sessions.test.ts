import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { plainKeys } from '../../main/home/keys.ts';
import { filesOf } from '../../main/missions/parts.ts';
import { importSeat } from '../../main/node/move/import.ts';
import { moveSeat } from '../../main/node/move/move.ts';
import { openNode } from '../../main/node/node.ts';
import { KIND } from '../../main/protocol/kinds.ts';
import { SENTINEL_PATH } from '../../main/protocol/sentinel.ts';
import { backupOf, emptyHome, LOCK, newFile, passphrase } from '../fixtures/move.fixture.ts';
import { lacks } from '../support/needs.ts';
import { publicRepo } from '../support/practice.ts';
import { operatorEnv, sellingSeat } from '../support/selling.ts';
import { script, testAgentArgv } from '../support/test-agent.ts';
import { v2Faults } from '../support/v2-tag-table.ts';

const V2_LANES = ['v2-public', 'v2-private-targeted', 'v2-private-open'];
const writes = (path, text) => script({ write: path, text });
const asks = (question) => ({ say: `\nMAXPLAYER-NEEDS-INPUT-V1\n${question}` });

/** A seat whose agent remembers, and which can be stopped and opened again, here or elsewhere. */
async function sessionSeat(settings = {}) {
  const seller = { agent_command: testAgentArgv({ remembers: true }), ...settings.seller };
  const { market, home, node: first } = await sellingSeat({ ...settings, seller });
  const { buyer, server } = market;
  const seat = {
    market,
    home,
    node: first,
    turnsOf: (offerId) => seat.node.seat.offer(offerId)?.turns ?? [],

    async reopen(where = seat.home) {
      await seat.node.stop();
      const node = await openNode({ home: where, env: operatorEnv(), skipDoctor: true });
      onTestFinished(() => node.stop());
      Object.assign(seat, { node, home: where });
      await node.start();
    },

    async imported(file) {
      await seat.node.stop();
      const where = emptyHome();
      await importSeat(where, file, { passphrase });
      await seat.reopen(where);
    },

    /** Waits until both sides agree on how the latest turn ended. */
    async ended(offerId, turnId, state) {
      const purchase = await buyer.outcome(offerId);
      const turn = () => seat.turnsOf(offerId).find(({ id }) => id === turnId);
      await expect.poll(() => turn()?.state, { message: JSON.stringify(purchase) }).toBe(state);
      const gitDir = purchase.repo && server.git.directoryOf(purchase.repo);
      const git = (...args) =>
        execFileSync('git', ['--git-dir', gitDir, ...args], { encoding: 'utf8' }).trim();
      return {
        ...purchase,
        offerId,
        ours: turn(),
        parents: () => git('log', '-1', '--format=%P', purchase.commit),
        read: (path) => git('show', `${purchase.commit}:${path}`),
        files: () => git('ls-tree', '-r', '--name-only', purchase.commit).split('\n'),
      };
    },

    async post(terms, state = 'paid') {
      const target = terms.lane === 'v2-private-open' ? undefined : first.signer.pubkey;
      const offerId = await buyer.post({ seller: target, ...terms });
      return seat.ended(offerId, offerId, state);
    },

    reply: ({ offerId }, text, state = 'paid') =>
      seat.ended(offerId, buyer.reply(offerId, { text }), state),

    async promptOf({ ours }) {
      const { entries } = await seat.node.missions.transcript(ours.missionId);
      return entries.find(({ kind }) => kind === 'prompt').text;
    },

    /** Against the table that was written from the specification. */
    tagFaults({ offerId }) {
      const [offer] = server.relay.events({ ids: [offerId] });
      const kinds = [KIND.claim, KIND.result, KIND.feedback, KIND.followUp];
      return server.relay.events({ kinds, '#e': [offerId] }).flatMap((one) => v2Faults(one, offer));
    },
  };
  return seat;
}

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('a session', { timeout: 240_000 }, () => {
  test.each(V2_LANES)(
    '[V2.25 paid-session accepts] %s: two sessions of three turns are paid turn by turn, across a restart',
    async (lane) => {
      const seat = await sessionSeat();
      const base = await publicRepo(seat.market.server, { 'README.md': 'base\n' });
      const one = await seat.post({ lane, task: writes('a.txt', 'one'), acceptsInline: true });
      const two = await seat.reply(one, `Limit it\n${script(asks('To what?'))}`);
      expect(two).toMatchObject({ turn: 2, turnStatus: 'needs_input', answer: 'To what?' });

      const task = script({ write: 'fix.txt', text: 'first' }, asks('Tabs or spaces?'));
      const change = await seat.post({ lane, task, contribution: base });
      expect(change).toMatchObject({ turnStatus: 'needs_input', question: 'Tabs or spaces?' });
      await expect.poll(() => seat.node.seat.status().slots).toEqual({ total: 3, free: 3 });
      await expect.poll(() => readdirSync(seat.home.workDir).join()).not.toMatch(/msn_/);
      expect(seat.node.seat.status()).toMatchObject({ parkedSessions: 2, runningJobs: 0 });

      await seat.reopen();
      const recall = 'ls > seen.txt; cat ~/.local/state/prompts > recalled.txt';
      const three = await seat.reply(one, `To forty\n${script({ shell: recall })}`);
      expect([three.parents(), three.contextReset]).toEqual([one.commit, undefined]);
      expect(three.read('seen.txt')).toBe('a.txt\nseen.txt');
      expect(three.read('recalled.txt')).toMatch(/a\.txt.*\nLimit it\nTo forty$/);
      expect(three.read(SENTINEL_PATH)).toContain('mode: from-scratch');
      expect(await seat.promptOf(three)).not.toContain('To what?');
      const diff = await seat.node.missions.diff(three.ours.missionId);
      expect(diff.files.map(({ path }) => path)).toEqual(['recalled.txt', 'seen.txt']);

      const second = await seat.reply(change, writes('fix.txt', 'second'));
      const third = await seat.reply(change, writes('more.txt', 'third'));
      expect([change, second, third].map((turn) => turn.parents())).toEqual([
        base.oid,
        change.commit,
        second.commit,
      ]);
      expect(['README.md', 'fix.txt'].map(third.read)).toEqual(['base', 'second']);

      const { wallet, missions } = seat.node;
      expect(wallet.balance()).toMatchObject({ totalSats: 600, heldSats: 0 });
      expect(wallet.ledger().map(({ offerId, turn = 1 }) => [offerId, turn])).toEqual([
        [change.offerId, 3],
        [change.offerId, 2],
        [one.offerId, 3],
        [change.offerId, 1],
        [one.offerId, 2],
        [one.offerId, 1],
      ]);
      expect(missions.paid()).toHaveLength(6);
      await seat.market.buyer.closeSession(one.offerId);
      await expect
        .poll(() => seat.node.seat.offer(one.offerId).session)
        .toMatchObject({ state: 'ended', turns: 3, reason: { code: 'closed' } });
      expect([one, change].flatMap(seat.tagFaults)).toEqual([]);
    },
  );

  test('[V2.25 paid-session refuses] a turn that fails costs nothing and frees its number, and a lost conversation is replayed', async () => {
    const seat = await sessionSeat();
    const one = await seat.post({
      lane: 'v2-private-targeted',
      task: `Count sheep\n${script({ shell: 'echo 1 >> notes.txt' })}`,
      inputs: { 'notes.txt': '0\n', 'data.txt': 'input\n' },
    });
    const failed = await seat.reply(one, script(asks('Which?')), 'failed');
    expect(failed.reason).toEqual({
      code: 'no_sentinel',
      sentence: 'The agent changed no file, and asks: Which?',
    });

    rmSync(filesOf(seat.home, one.ours.missionId).conversation, { recursive: true });
    const two = await seat.reply(one, script({ shell: 'cat data.txt >> notes.txt' }));
    expect(two).toMatchObject({ turn: 2, contextReset: true });
    expect([two.files(), two.read('notes.txt')]).toEqual([
      [SENTINEL_PATH, 'notes.txt'],
      '0\n1\ninput',
    ]);
    expect(await seat.promptOf(two)).toContain('The buyer wrote:\nCount sheep');
    expect([seat.node.wallet.balance().totalSats, seat.tagFaults(one)]).toEqual([200, []]);
  });

  test('[V2.27 out-of-time accepts] [V2.27 out-of-time refuses] unfinished work goes out only in a session, marked', async () => {
    const seat = await sessionSeat({ seller: { job_timeout_secs: 15 } });
    const task = script({ write: 'half.txt', text: 'half' }, 'hang');
    const [marked, single, empty] = await Promise.all([
      seat.post({ lane: 'v2-public', task }),
      seat.post({ lane: 'v2-public', task, deadlineSecs: 700 }, 'failed'),
      seat.post({ lane: 'v2-public', task: script('hang') }, 'failed'),
    ]);
    expect([marked.turnStatus, marked.read('half.txt')]).toEqual(['out_of_time', 'half']);
    expect([single, empty].map(({ reason }) => reason.code)).toEqual([
      'execution_failed',
      'execution_failed',
    ]);
    expect(seat.tagFaults(marked)).toEqual([]);
  });

  test('it survives a move and a backup, and an older backup books the turns that it missed', async () => {
    const seat = await sessionSeat();
    const keys = () => plainKeys(seat.home);
    const one = await seat.post({ lane: 'v2-private-targeted', task: writes('a.txt', '1') });
    const moved = newFile();
    await moveSeat(seat.node, keys(), { file: moved, ...LOCK });
    await seat.imported(moved);
    const two = await seat.reply(one, writes('b.txt', '2'));
    expect([two.parents(), two.contextReset]).toEqual([one.commit, undefined]);

    const backup = await backupOf({ node: seat.node, keys: keys() });
    await seat.imported(backup);
    const three = await seat.reply(one, writes('c.txt', '3'));
    expect([three.parents(), three.contextReset]).toEqual([two.commit, undefined]);

    await seat.imported(backup);
    const states = () => seat.turnsOf(one.offerId).map(({ state }) => state);
    await expect.poll(states).toEqual(['paid', 'paid', 'paid']);
    await expect.poll(() => seat.node.wallet.balance()).toMatchObject({ totalSats: 300 });
    expect(seat.market.server.relay.events({ kinds: [KIND.result] })).toHaveLength(3);
    const four = await seat.reply(one, writes('d.txt', '4'), 'refused');
    expect([four.reason.code, four.ours.reason.code]).toEqual(['session_expired', 'work_gone']);
  });

  test('its work outlasts the retention time, and goes last when the disk budget is passed', async () => {
    const seat = await sessionSeat({ missions: { retention_days: 0, disk_budget_mb: 1 } });
    const isPurged = ({ ours }) => seat.node.missions.detail(ours.missionId).purged;
    const parked = await seat.post({ lane: 'v2-public', task: writes('a.txt', '1') });
    const plain = await seat.post({ lane: 'v1', task: writes('a.txt', '1') });
    await expect.poll(() => isPurged(plain)).toBe(true);
    expect(isPurged(parked)).toBe(false);

    const large = script({ shell: 'head -c 1500000 /dev/urandom | base64 > large.txt' });
    const two = await seat.reply(parked, large);
    await expect.poll(() => isPurged(two)).toBe(true);
    const three = await seat.reply(parked, writes('c.txt', '3'), 'refused');
    expect([three.reason.code, seat.tagFaults(parked)]).toEqual(['session_expired', []]);
  });
});
