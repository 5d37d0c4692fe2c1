import { readdirSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { fakeClock } from '../../e2e/support/fake-clock.ts';
import { failRequests, isPush } from '../../e2e/support/faults.ts';
import { lacks } from '../../e2e/support/needs.ts';
import { publicRepo } from '../../e2e/support/practice.ts';
import { onBase, testStall, WRITE } from '../../e2e/fixtures/market-mission.fixture.ts';
import { markedSleep, phasesOf, SECRET } from '../../e2e/fixtures/missions.fixture.ts';
import { GitFailure } from '../git/git-failure.ts';

const skip = lacks({ bwrap: 'bubblewrap', git: 'git' });
const BINARY = { shell: "printf 'a\\0b' > logo.bin" };

describe.skipIf(skip)('a market mission', () => {
  test('the work alone is pushed, and told in four letters', async () => {
    const { open, missions, remote, prompts, home } = await testStall();
    const { id, order } = open([WRITE]);
    expect(missions.openMarketMission(order)).toBe(id);
    const outcome = await missions.runMarketMission(id);
    expect(outcome).toMatchObject({
      kind: 'pushed',
      commit: remote('rev-parse', order.destination.ref),
    });
    expect(remote('ls-tree', '-r', '--name-only', outcome.commit)).toBe(
      'MAXPLAYER_EXECUTION_SENTINEL\nout.txt',
    );
    const mission = missions.detail(id);
    expect(phasesOf(mission)).toEqual(['judging', 'executing', 'gate', 'merge_wait']);
    expect(mission.head).toMatchObject({
      brain_ref: 'market',
      receipt_candidate: { type: 'structural' },
    });
    expect((await missions.gateLog(id)).text).toContain(outcome.commit);
    expect((await prompts(id)).map((prompt) => prompt.startsWith(order.task))).toEqual([true]);
    await missions.finished(id);
    expect(readdirSync(home.workDir)).toEqual([]);
  });

  test('a contribution sits on its pinned base, which the evidence names', async () => {
    const { run, server, remote } = await testStall();
    const base = await publicRepo(server, { 'a.txt': 'one\n' });
    const { outcome, mission } = await run([WRITE], onBase(base));
    expect(remote('log', '-1', '--format=%P', outcome.commit)).toBe(base.oid);
    expect(mission.head.receipt_candidate.evidence.evidence_refs).toContain(`base:${base.oid}`);
  });

  test('a base that cannot be had fails it before any turn', async () => {
    const { run, server, prompts } = await testStall();
    const base = await publicRepo(server, { 'a.txt': 'one\n' });
    const { id, outcome, mission } = await run([WRITE], onBase({ ...base, oid: '1'.repeat(40) }));
    expect(outcome).toEqual({
      kind: 'failed',
      code: 'execution_failed',
      reason: expect.anything(),
    });
    expect(phasesOf(mission)).toEqual(['judging', 'failed']);
    expect(await prompts(id)).toEqual([]);
  });

  test('a crash gets another attempt in the same folder, and three end it', async () => {
    const { run, prompts } = await testStall();
    const once = await run([
      { ifFile: 'out.txt', run: [{ say: 'ok' }], otherwise: [WRITE, 'crash'] },
    ]);
    expect(once.outcome.kind).toBe('pushed');
    const always = await run(['crash']);
    expect(always.outcome).toMatchObject({
      code: 'execution_failed',
      reason: { code: 'agent_crashed' },
    });
    const refused = await run([{ stopReason: 'refusal' }]);
    const turns = await Promise.all([once, always, refused].map(({ id }) => prompts(id)));
    expect(turns.map(({ length }) => length)).toEqual([2, 3, 1]);
  });

  test('an agent that changes nothing gives no_sentinel, and is probed', async () => {
    const { run, agents, pushedCommits } = await testStall();
    const suspect = vi.spyOn(agents, 'suspect');
    const { outcome } = await run([{ say: 'All finished.' }], { allowInline: true });
    expect(outcome).toMatchObject({ kind: 'failed', code: 'no_sentinel' });
    expect(suspect.mock.calls).toEqual([['tester']]);
    expect(pushedCommits()).toBe('');
  });

  test('[V2.19 inline-answer accepts] a marked answer of 4,076 bytes goes as text, without its mark', async () => {
    const { run, pushedCommits } = await testStall();
    const answer = 'é'.repeat(2038);
    const { outcome, mission } = await run([{ answer }], { allowInline: true });
    expect(outcome).toMatchObject({ kind: 'answered', text: answer });
    expect(mission).toMatchObject({ phase: 'merge_wait', answer });
    expect(pushedCommits()).toBe('');
  });

  test('[V2.19 inline-answer refuses] not when too long, which goes as a file, not asked for, on a contribution or beside files', async () => {
    const { run, server, remote, agents } = await testStall();
    const suspect = vi.spyOn(agents, 'suspect');
    const base = onBase(await publicRepo(server, { 'a.txt': 'one\n' }));
    const results = await Promise.all([
      run([{ answer: `${'é'.repeat(2038)}!` }], { allowInline: true }),
      run([{ answer: '\u0001'.repeat(2000) }], { allowInline: true }),
      run([{ answer: 'Yes.' }]),
      run([{ answer: 'Yes.' }], { allowInline: true, ...base }),
      run([WRITE, { answer: 'Yes.' }], { allowInline: true }),
    ]);
    const ends = results.map(({ outcome }) => outcome.code ?? outcome.kind);
    expect(ends).toEqual(['pushed', 'pushed', 'no_sentinel', 'no_sentinel', 'pushed']);
    const asFile = remote('show', `${results[0].outcome.commit}:answer.md`);
    expect(asFile).toBe(`${'é'.repeat(2038)}!`);
    expect(suspect).toHaveBeenCalledTimes(2);
  });

  test('[V2.22 mend-before-review accepts] reviewable work is delivered after one turn', async () => {
    const { run, prompts } = await testStall();
    const { id, outcome } = await run([WRITE], { reviewed: true });
    expect(outcome.reviewRisks).toEqual([]);
    expect(await prompts(id)).toHaveLength(1);
  });

  test('[V2.22 mend-before-review refuses] a binary file goes back to the agent once, and what remains is told', async () => {
    const { run, prompts, remote } = await testStall();
    const second = (steps) => [{ ifFile: 'logo.bin', run: steps, otherwise: [WRITE, BINARY] }];
    const mended = await run(second([{ remove: 'logo.bin' }]), { reviewed: true });
    expect(mended.outcome.reviewRisks).toEqual([]);
    expect(remote('ls-tree', '--name-only', mended.outcome.commit)).not.toContain('logo.bin');
    expect((await prompts(mended.id))[1].slice(mended.order.task.length)).toContain('logo.bin');
    for (const steps of [['nothing'], [{ remove: 'out.txt' }, 'crash']]) {
      const { id, outcome, mission } = await run(second(steps), { reviewed: true });
      expect(mission.reviewRisks).toMatchObject([
        { sentence: expect.stringContaining('logo.bin') },
      ]);
      expect(remote('show', `${outcome.commit}:out.txt`)).toBe('the work');
      expect(await prompts(id)).toHaveLength(2);
    }
  });

  test('a binary file that the buyer asked for is neither forbidden nor sent back', async () => {
    const { run, prompts, remote } = await testStall();
    const { id, outcome } = await run([BINARY], { reviewed: true, wantsBinary: true });
    expect(remote('ls-tree', '--name-only', outcome.commit)).toContain('logo.bin');
    expect(await prompts(id)).toEqual([expect.not.stringContaining('no binary files')]);
  });

  test("a private job's words stay out of letters and the log, and the buyer gets no path or secret", async () => {
    const { run, logged, home } = await testStall();
    const error = `merger-plan in ${home.keyFile} with ${SECRET}`;
    const { outcome, mission } = await run([{ error }], { confidential: true });
    expect(outcome.reason.sentence).toMatch(/merger-plan in \[path\]\/key with \[secret\]/);
    expect(mission.reason.sentence).toMatch(/merger-plan .* with \[secret\]/);
    expect(mission.head.verdict.gist).toBe('agent_error: withheld: private job');
    expect(JSON.stringify([mission.letters, logged])).not.toMatch(/merger|Write|packet_ref/);
  });

  test('a tree that cannot be paid goes back to the agent, and is never pushed as it is', async () => {
    const { run, prompts, pushedCommits } = await testStall();
    const clash = [{ write: 'README.md' }, { write: 'readme.md' }];
    const stubborn = await run(clash, { reviewed: true });
    expect(stubborn.outcome).toMatchObject({
      code: 'delivery_failed',
      reason: { sentence: expect.stringContaining('readme.md') },
    });
    expect([(await prompts(stubborn.id)).length, pushedCommits()]).toEqual([3, '']);
    const mended = await run(
      [{ ifPrompt: 'readme.md', run: [{ remove: 'readme.md' }], otherwise: clash }],
      { reviewed: true },
    );
    expect(pushedCommits()).toBe(mended.outcome.commit);
  });

  test("the job's time limit does not end the push of a finished commit while the offer is open", async () => {
    const clock = fakeClock(Date.now());
    const { open, missions, server, pushedCommits } = await testStall({}, { clock });
    const heal = failRequests(server, isPush);
    const deadline = clock.now() + 20_000;
    const jobs = [deadline, deadline + 3_600_000].map((offerDeadline) =>
      open([WRITE], { deadline, offerDeadline }),
    );
    const [closed, stillOpen] = jobs.map(({ id }) => missions.runMarketMission(id));
    await expect
      .poll(() => jobs.map(({ id }) => missions.detail(id).activity))
      .toEqual(['delivering', 'delivering']);
    await clock.advance(21_000);
    expect(await closed).toMatchObject({ code: 'delivery_failed' });
    heal();
    await expect
      .poll(() => clock.advance(1000).then(() => missions.detail(jobs[1].id).phase))
      .toBe('merge_wait');
    expect((await stillOpen).commit).toBe(pushedCommits());
  });

  test("neither git's words nor an unforeseen error's reach the buyer", async () => {
    const { run, delivery } = await testStall();
    const said = 'fatal: loose object 1a2b is corrupt';
    for (const error of [new GitFailure('cat-file', said), new Error(said)]) {
      vi.spyOn(delivery, 'verify').mockRejectedValueOnce(error);
      const { outcome, mission } = await run([WRITE]);
      expect([outcome.code, JSON.stringify(outcome).includes(said)]).toEqual([
        'delivery_failed',
        false,
      ]);
      expect(JSON.stringify(mission.reason)).toContain(said);
    }
  });

  test('a push that the host refuses gives delivery_failed', async () => {
    const { run, server } = await testStall();
    failRequests(server, isPush, { status: 403 });
    const { outcome, mission } = await run([WRITE]);
    expect(outcome.code).toBe('delivery_failed');
    expect(phasesOf(mission)).toEqual(['judging', 'executing', 'gate', 'failed']);
  });
});

describe.skipIf(skip)('stopping and resuming', () => {
  test("a second start is refused, and the operator's Stop fails the one run", async () => {
    const { open, missions, prompts } = await testStall();
    const child = markedSleep();
    const { id } = open([{ shell: child.command }]);
    const first = missions.runMarketMission(id);
    await expect(missions.runMarketMission(id)).rejects.toMatchObject({ code: 'already_running' });
    await expect.poll(child.isRunning).toBe(true);
    await missions.stopMission(id);
    expect(await first).toMatchObject({ code: 'execution_failed', reason: { code: 'stopped' } });
    expect([child.isRunning(), (await prompts(id)).length]).toEqual([false, 1]);
  });

  test.each(['executing', 'gate'])(
    'abandoned at %s, its later steps push and write nothing',
    async (phase) => {
      const { open, missions, store, pushedCommits } = await testStall();
      const { id } = open([WRITE]);
      const reason = { code: 'award_withdrawn', sentence: 'The job is no longer ours.' };
      store.onChange(() => missions.detail(id).phase === phase && missions.abandon(id, reason));
      expect(await missions.runMarketMission(id)).toEqual({
        kind: 'failed',
        code: 'execution_failed',
        reason,
      });
      await missions.finished(id);
      expect(phasesOf(missions.detail(id)).slice(-2)).toEqual([phase, 'failed']);
      expect(pushedCommits()).toBe('');
    },
  );

  test('closed during the turn, it leaves no process and is finished after the restart', async () => {
    const { open, missions, reopen, agents } = await testStall();
    const { id } = open([WRITE]);
    const child = markedSleep();
    const openConversation = agents.openConversation.bind(agents);
    const prompt = `test-agent: ${JSON.stringify([{ shell: child.command }])}`;
    vi.spyOn(agents, 'openConversation').mockImplementationOnce((...args) => {
      const real = openConversation(...args);
      const turn = (said) => real.turn({ ...said, prompt, recap: prompt });
      return { turn, close: () => real.close() };
    });
    const first = missions.runMarketMission(id).catch((error) => error);
    await expect.poll(child.isRunning).toBe(true);
    await missions.stop();
    expect([(await first).code, child.isRunning()]).toEqual(['shutting_down', false]);
    expect((await reopen().runMarketMission(id)).kind).toBe('pushed');
    expect(phasesOf(missions.detail(id))).toEqual([
      'judging',
      'executing',
      'executing',
      'gate',
      'merge_wait',
    ]);
  });

  test('a saved commit is pushed after a restart, with no second turn', async () => {
    const { open, missions, reopen, server, prompts, pushedCommits } = await testStall();
    const heal = failRequests(server, isPush);
    const { id } = open([{ shell: 'date +%N > out.txt' }]);
    const first = missions.runMarketMission(id).catch((error) => error);
    await expect.poll(() => missions.detail(id).resultCommit).toBeDefined();
    await missions.stop();
    expect((await first).code).toBe('shutting_down');
    heal();
    const { resultCommit } = missions.detail(id);
    expect(await reopen().runMarketMission(id)).toMatchObject({
      kind: 'pushed',
      commit: resultCommit,
    });
    expect([pushedCommits(), (await prompts(id)).length]).toEqual([resultCommit, 1]);
  });

  test('a push that landed as the store failed is announced, with no second turn', async () => {
    const { open, missions, store, prompts, pushedCommits } = await testStall();
    const { id } = open([WRITE]);
    store.run(
      `CREATE TRIGGER full BEFORE INSERT ON letters WHEN new.seq = 4 BEGIN SELECT raise(ABORT, 'full'); END`,
    );
    await expect(missions.runMarketMission(id)).rejects.toThrow('full');
    store.run('DROP TRIGGER full');
    const outcome = await missions.runMarketMission(id);
    expect(outcome).toMatchObject({ kind: 'pushed', commit: pushedCommits() });
    expect(await prompts(id)).toHaveLength(1);
  });

  test('a job past its deadline fails without running', async () => {
    const { run, prompts } = await testStall();
    const { id, outcome, mission } = await run([WRITE], { deadline: Date.now() - 1 });
    expect(outcome).toMatchObject({ code: 'execution_failed', reason: { code: 'timeout' } });
    expect([phasesOf(mission), await prompts(id)]).toEqual([['judging', 'failed'], []]);
  });
});
