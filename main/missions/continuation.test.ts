import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { commitTo, git, testMissions } from '../../e2e/fixtures/missions.fixture.ts';
import { developer } from '../../e2e/fixtures/real-repos.fixture.ts';
import { lacks } from '../../e2e/support/needs.ts';
import { script, testAgentArgv } from '../../e2e/support/test-agent.ts';
import { createLanding } from './landing.ts';
import { filesOf } from './parts.ts';

const PACKET = '# Add a second line\necho two >> a.txt; exit';
const refusal = (code) => expect.objectContaining({ code });

function rigWith(options) {
  const rig = testMissions(options);
  const landing = createLanding(rig.parts);
  const ended = async (id) => (await rig.missions.finished(id), rig.missions.detail(id));
  const land = async (id, message) =>
    landing.land(id, (await landing.preview(id)).headLetterId, message);
  return { ...rig, landing, ended, land };
}

describe.skipIf(lacks({ bwrap: 'bubblewrap', git: 'git' }))('going on from a result', () => {
  test('a follow-up has the files, the conversation and the comments, and lands as one commit of the operator', async () => {
    const rig = rigWith({
      runner: { command: undefined, agent: 'tester' },
      keys: { agents: { tester: { argv: testAgentArgv({ remembers: true }) } } },
    });
    const { missions, ended, repo, agents, home } = rig;
    writeFileSync(
      join(rig.dir, '.gitconfig'),
      '[user]\nname = Opérateur\nemail = op@example.invalid\n',
    );
    const first = await rig.run(`Add **b**\n${script({ write: 'b.txt', text: 'almost\n' })}`);
    const checked = await ended(missions.runGateAgain(first.id));
    const tip = commitTo(repo, { 'c.txt': 'meanwhile\n' });
    const conversations = vi.spyOn(agents, 'openConversation');
    const packet = `Now fix it\n${script({ shell: 'sed -i s/almost/right/ b.txt' })}`;
    const comments = [
      { path: 'b.txt', line: 1, isRemoved: false, code: 'almost', text: 'Not almost.' },
    ];
    const id = missions.followUp({ id: checked.id, packet, comments });
    expect(() => missions.followUp({ id: checked.id, packet })).toThrow(refusal('already_running'));
    const second = await ended(id);
    expect(second).toMatchObject({ phase: 'merge_wait', continues: checked.id, baseCommit: tip });
    expect(second.task).toBe(`${packet}\n\n"b.txt", line 1:\n> almost\nNot almost.`);
    expect(conversations.mock.calls[0][1].continues).toBe(filesOf(home, first.id).conversation);

    expect((await rig.landing.preview(id)).message).toBe('Add b');
    const { branch } = await missions.exportClean(id);
    await expect(rig.land(id, ' \n')).rejects.toThrow(refusal('bad_message'));
    await rig.land(id, 'Add b, rightly\r\n\r\nIt was asked for twice.\r\n');
    expect(git(repo, 'log', '-1', '--format=%P %an <%ae> %cn%n%B', branch)).toBe(
      `${tip} Opérateur <op@example.invalid> Opérateur\nAdd b, rightly\n\nIt was asked for twice.`,
    );
    expect(git(repo, 'diff', '--name-only', 'main', branch)).toBe('b.txt');
    expect(git(repo, 'show', `${branch}:b.txt`)).toBe('right');
    expect((await missions.exportClean(id)).commit).toBe(git(repo, 'rev-parse', branch));
    expect([first, checked].map((each) => missions.detail(each.id).phase)).toEqual([
      'archived',
      'archived',
    ]);
  });

  test('a moved branch gets new evidence with no agent, and that can be red', async () => {
    const { run, repo, landing, missions, ended, land } = rigWith();
    const first = await run(PACKET);
    commitTo(repo, { 'gate.sh': 'test "$(wc -l < a.txt)" = 1\n' });
    expect(await landing.preview(first.id)).toMatchObject({
      remedy: 'run_gate',
      refusal: { code: 'stale_scope' },
    });
    const red = await ended(missions.runGateAgain(first.id));
    expect([red.reason.code, (await missions.transcript(red.id)).entries]).toEqual([
      'gate_failed',
      [],
    ]);
    // The branch is rewritten, so the red mission's base is no longer in it.
    git(repo, 'reset', '--quiet', '--hard', 'HEAD~');
    git(repo, 'mv', 'a.txt', 'renamed.txt');
    const tip = commitTo(repo, {});
    const green = await ended(missions.runGateAgain(red.id));
    expect(missions.list().counts.failed).toBe(0);
    expect(green.head.receipt_candidate.evidence.evidence_refs).toContain(`base:${tip}`);
    const { branch } = await land(green.id);
    expect(git(repo, 'diff', '--name-only', tip, branch)).toBe('renamed.txt');
    expect(git(repo, 'log', '-1', '--format=%P %s', branch)).toBe(`${tip} Add a second line`);
  });

  test.skipIf(lacks({ 'git-lfs': 'git-lfs' }))(
    'new Git LFS content reaches a later gate, a follow-up and the landed branch',
    async () => {
      const { run, repo, missions, ended, land } = rigWith({
        files: { '.gitattributes': '*.bin filter=lfs -text\n', 'gate.sh': 'grep weights new.bin' },
      });
      const first = await run('echo weights > new.bin');
      commitTo(repo, { 'c.txt': 'meanwhile\n' });
      const checked = await ended(missions.runGateAgain(first.id));
      expect(checked.phase).toBe('merge_wait');
      const second = await ended(
        missions.followUp({ id: checked.id, packet: 'cp new.bin copy.txt; exit' }),
      );
      const { branch } = await land(second.id);
      const read = `git checkout -q ${branch}; cat new.bin copy.txt`;
      expect(await developer().sh(repo, read)).toBe('weights\nweights');
    },
  );

  test('a conflict goes to the agent, who must leave no marker', async () => {
    const { run, repo, landing, missions, ended, land } = rigWith();
    const { id } = await run(PACKET);
    commitTo(repo, { 'a.txt': 'one\ntheirs\n' });
    const preview = await landing.preview(id);
    expect([preview.remedy, preview.refusal.sentence]).toEqual([
      'resolve',
      expect.stringContaining('a.txt'),
    ]);
    expect((await ended(missions.runGateAgain(id))).reason.code).toBe('conflict');
    const lazy = await ended(missions.followUp({ id, packet: 'exit 0' }));
    expect(lazy.reason).toMatchObject({ sentence: 'a.txt still holds conflict markers.' });
    // The markers are now part of a saved result, and are not forgotten there.
    expect((await ended(missions.runGateAgain(lazy.id))).reason.code).toBe('conflict');
    const packet = `grep -q "conflicts with it in" "$0" && sed -i '/^[<=>]\\{7\\}/d' a.txt; exit`;
    const resolved = await ended(missions.followUp({ id, packet }));
    const { branch } = await land(resolved.id);
    expect(git(repo, 'show', `${branch}:a.txt`)).toBe('one\ntheirs\ntwo');
  });

  test.each([
    ['squashed', (repo, branch) => git(repo, 'merge', '--squash', branch)],
    [
      'merged by hand',
      (repo, branch) => {
        commitTo(repo, { 'a.txt': 'one\ntheirs\n' });
        git(repo, 'merge', '--no-commit', '--strategy=ours', branch);
        writeFileSync(join(repo, 'a.txt'), 'one\nboth\n');
      },
    ],
  ])('a result that was %s lands as it is', async (_how, merge) => {
    const { run, repo, missions, land, landing } = rigWith();
    const { id } = await run(PACKET);
    const { branch } = await missions.exportClean(id);
    merge(repo, branch);
    commitTo(repo, { 'later.txt': '' });
    git(repo, 'branch', '--delete', '--force', branch);
    expect((await landing.preview(id)).effects.join()).toContain('already holds this work');
    expect((await land(id)).branch).toBeUndefined();
    expect([missions.detail(id).phase, git(repo, 'branch', '--list', branch)]).toEqual([
      'landed',
      '',
    ]);
  });

  test('a renamed runner neither blocks a landing nor a retry', async () => {
    const { run, pin, land, missions, ended } = rigWith();
    const { id } = await run(PACKET);
    pin({ id: 'renamed' });
    expect((await ended(missions.retry(id))).head.runner_id).toBe('renamed');
    expect((await land(id)).branch).toBe(`boxseat/${id}`);
  });

  test('an export makes no repository where one has moved from, and goes into no stranger unasked', async () => {
    const { run, repo, dir, missions, landing } = rigWith();
    const { id } = await run(PACKET);
    const [moved, other] = [join(dir, 'moved'), join(dir, 'other')];
    renameSync(repo, moved);
    await expect(missions.exportClean(id)).rejects.toThrow(refusal('repository_moved'));
    expect([existsSync(repo), (await landing.preview(id)).refusal.code]).toEqual([
      false,
      'repository_moved',
    ]);
    mkdirSync(other);
    git(other, 'init', '--quiet');
    commitTo(other, { 'unrelated.txt': '' });
    await expect(missions.exportClean(id, { repoDir: other })).rejects.toThrow(
      refusal('unrelated_repository'),
    );
    expect(git(other, 'branch', '--list', 'boxseat/*')).toBe('');
    for (const choices of [{ repoDir: moved }, { repoDir: other, anyway: true }]) {
      const { branch } = await missions.exportClean(id, choices);
      expect(git(choices.repoDir, 'show', `${branch}:a.txt`)).toBe('one\ntwo');
    }
  });

  test('attempts are recorded together or not at all, and know of each other', () => {
    const { missions, repo, slots } = rigWith();
    slots.resize(0);
    const request = {
      runnerId: 'shell',
      workspace: repo,
      packet: PACKET,
      agents: ['cheap', 'strong'],
    };
    expect(() => missions.composeAttempts({ ...request, attempts: 5 })).toThrow(
      refusal('too_many_attempts'),
    );
    const ids = missions.composeAttempts({ ...request, attempts: 2 });
    expect(ids.map((id) => missions.detail(id))).toMatchObject(
      ['cheap', 'cheap', 'strong', 'strong'].map((agent) => ({ agent, attempts: ids })),
    );
    expect(missions.list().total).toBe(4);
  });
});
