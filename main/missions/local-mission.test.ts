import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { fakeClock } from '../../e2e/support/fake-clock.ts';
import { lacks } from '../../e2e/support/needs.ts';
import { script } from '../../e2e/support/test-agent.ts';
import { testImage } from '../../e2e/support/test-image.ts';
import { Problem } from '../platform/problem.ts';
import { sha256 } from './letter.ts';
import { openLocalMission } from './local-mission.ts';
import {
  git,
  markedSleep,
  phasesOf,
  SECRET,
  testMissions,
  transcriptText,
} from '../../e2e/fixtures/missions.fixture.ts';
import { LetterWriter } from './letter-writer.ts';
import { filesOf } from './parts.ts';
import { checkEvidence } from './receipt-rules.ts';

const EDIT = 'echo two >> a.txt';
const refusal = (code) => expect.objectContaining({ code });

describe.skipIf(lacks({ bwrap: 'bubblewrap', git: 'git' }))('a local mission', () => {
  test('a green gate gives a whole candidate', async () => {
    const { run, missions, base, home } = testMissions();
    const packet = `# Add a line\n${EDIT}; echo working; echo grumble >&2`;
    const mission = await run(packet);
    expect(phasesOf(mission)).toEqual(['judging', 'executing', 'gate', 'merge_wait']);
    const hash = `sha256:${sha256('fine\n')}`;
    expect(mission.head).toMatchObject({
      brain_ref: 'café',
      block_id: expect.stringMatching(/^sb_[0-9a-f]{12}$/),
      runner_id: 'shell',
      packet_ref: `sha256:${sha256(packet)}`,
      gate: { command: 'sh gate.sh', exit_status: 0, artifact_hash: hash },
    });
    expect(mission.head.receipt_candidate.evidence).toMatchObject({
      cwd: '.',
      artifact_hash: hash,
      stdout_excerpt: 'fine',
      evidence_refs: [`gate://${mission.id}`, `base:${base}`, `result:${mission.resultCommit}`],
    });
    expect(mission).toMatchObject({ title: 'Add a line', targetBranch: 'main' });
    expect((await missions.gateLog(mission.id)).text).toBe('fine\n');
    expect(await transcriptText(missions, mission.id)).toBe('working\n');
    expect(await transcriptText(missions, mission.id, 'stderr')).toBe('grumble\n');
    const { files, patch } = await missions.diff(mission.id);
    expect(files).toEqual([{ path: 'a.txt', status: 'modified', linesAdded: 1, linesRemoved: 0 }]);
    expect(patch).toContain('+two');
    expect(readdirSync(home.workDir)).toEqual([]);
  });

  test("agent and gate see neither the operator's files nor variables, and leave the repository alone", async () => {
    const rig = testMissions();
    const { repo, home } = rig;
    writeFileSync(join(repo, 'draft.txt'), 'not committed');
    const look = `ls '${repo}' || ls '${home.storeFile}' || ls draft.txt || printenv CANARY || echo blind`;
    rig.pin({ gate_command: ['sh', '-c', `(${look}) 2>/dev/null`] });
    const state = () => [
      git(repo, 'status', '--short'),
      git(repo, 'for-each-ref'),
      git(repo, 'count-objects', '-v'),
    ];
    const before = state();
    const mission = await rig.run(`${EDIT}; git branch stray; ${look}`);
    expect(await transcriptText(rig.missions, mission.id)).toBe('blind\n');
    expect((await rig.missions.gateLog(mission.id)).text).toBe('blind\n');
    expect(state()).toEqual(before);
  });

  test('the packet and the logs stay out of the result, and the packet is gone afterwards', async () => {
    const { run, missions } = testMissions({ files: { 'gate.sh': 'touch made-by-gate' } });
    const mission = await run('echo "$0" > where.txt');
    const { files, patch } = await missions.diff(mission.id);
    expect(files.map(({ path }) => path)).toEqual(['where.txt']);
    expect(existsSync(/^\+(\/.*packet\.md)$/m.exec(patch)[1])).toBe(false);
  });

  test('an ACP agent can be the runner, and its tokens reach the letter', async () => {
    const { run, missions } = testMissions({ runner: { command: undefined, agent: 'tester' } });
    const packet = `block: sb_parser\n${script({ write: 'b.txt', text: 'new' })}`;
    const mission = await run(packet);
    expect(mission.head).toMatchObject({ phase: 'merge_wait', block_id: 'sb_parser' });
    expect(mission.head.tokens_total).toBeGreaterThan(0);
    expect((await transcriptText(missions, mission.id, 'prompt')).startsWith(packet)).toBe(true);
  });

  test('a refused request records nothing', () => {
    const { missions, compose, repo, dir } = testMissions();
    const other = { runnerId: 'other', workspace: repo, packet: EDIT };
    expect(() => missions.compose(other)).toThrow(refusal('unpinned_runner'));
    expect(() => compose(EDIT, dir)).toThrow(refusal('workspace_not_allowed'));
    expect(() => compose(' \n')).toThrow(refusal('bad_packet'));
    expect(() => compose('x'.repeat(2 ** 20 + 1))).toThrow(refusal('bad_packet'));
    expect(missions.list().total).toBe(0);
  });

  test.each(['../plain', '../missing', 'inner'])(
    'in %s, which is no repository, nothing runs',
    async (path) => {
      const { run, repo, missions } = testMissions();
      if (path !== '../missing') mkdirSync(join(repo, path));
      const mission = await run('echo ran', join(repo, path));
      expect(phasesOf(mission)).toEqual(['judging', 'failed']);
      expect(mission.head.verdict.gist).toMatch(/^not_a_repository: /);
      expect((await missions.transcript(mission.id)).entries).toEqual([]);
    },
  );

  test('a failed agent gets no gate, and its own commits are saved', async () => {
    const { run, missions } = testMissions();
    const commit = 'git -c user.name=a -c user.email=a@a.invalid commit -qam mine';
    const mission = await run(`${EDIT}; ${commit} && exit 3`);
    expect(phasesOf(mission)).toEqual(['judging', 'executing', 'failed']);
    expect(mission.head.verdict).toEqual({
      decision: 'REJECT',
      gist: 'agent_failed: The agent did not finish. It exited with status 3.',
    });
    expect((await missions.diff(mission.id)).patch).toContain('+two');
  });

  test('it is flagged in the letter and in the grade', async () => {
    const { run, missions } = testMissions();
    const mission = await run('true');
    expect(mission.head.verdict).toMatchObject({
      decision: 'CHANGE',
      gist: expect.stringMatching(/^empty_diff/),
    });
    expect((await missions.grade(mission.id)).flags).toMatchObject([{ code: 'empty_diff' }]);
  });

  test.each([
    [['sh', '-c', 'exit 7'], 'gate_failed', 7],
    [['sh', '-c', 'kill -TERM $$'], 'signal', -1],
    [['no-such-gate'], 'launch_failed', undefined],
  ])('the gate %j fails it with %s', async (gate_command, code, exitStatus) => {
    const { head, reason, resultCommit } = await testMissions({ runner: { gate_command } }).run(
      EDIT,
    );
    expect([head.phase, reason.code, head.gate?.exit_status]).toEqual(['failed', code, exitStatus]);
    expect(head.receipt_candidate).toBeUndefined();
    expect(resultCommit).toMatch(/^[0-9a-f]{40}$/);
  });

  test('a timeout ends the whole tree and keeps the log', async () => {
    const clock = fakeClock();
    const child = markedSleep();
    const gate = `echo begun; setsid ${child.command} & wait`;
    const { compose, missions, home } = testMissions({
      files: { 'gate.sh': gate },
      more: { clock },
    });
    const id = compose(EDIT);
    await expect.poll(child.isRunning).toBe(true);
    await expect.poll(async () => (await missions.gateLog(id)).text).toBe('begun\n');
    await clock.advance(61_000);
    await missions.finished(id);
    expect(missions.detail(id)).toMatchObject({
      reason: { code: 'timeout' },
      head: { gate: { exit_status: -1, artifact_hash: `sha256:${sha256('begun\n')}` } },
    });
    expect(child.isRunning()).toBe(false);
    expect(readdirSync(home.workDir)).toEqual([]);
  });

  test('a gate within one tick of the clock still passes the import rules', async () => {
    const clock = fakeClock();
    const { head } = await testMissions({ more: { clock } }).run(EDIT);
    expect(() => checkEvidence(head.receipt_candidate, clock.now() + 1)).not.toThrow();
  });

  test('no letter holds a path or a secret from the command or its output', async () => {
    const rig = testMissions();
    const noise = `${rig.repo}/a.txt ${rig.home.keyFile} /opt/tool ${SECRET}`;
    rig.pin({ gate_command: ['/bin/echo', noise] });
    const { head, letters } = await rig.run(EDIT);
    expect(head.receipt_candidate.evidence.stdout_excerpt).toBe(
      '[path]/a.txt [path]/key [path] [secret]',
    );
    expect(head.gate.command).toMatch(/^echo \[path\]/);
    expect(JSON.stringify(letters)).not.toMatch(/My Code|\/tmp|\/bin|\/opt|planted/);
  });

  test('progress shows while it runs, and Stop ends it and saves the work', async () => {
    const { compose, missions, store, slots } = testMissions();
    const child = markedSleep();
    const changes = [];
    const id = compose(`${EDIT}; echo halfway; ${child.command}`);
    store.onChange((change) => changes.push(change));
    await expect.poll(() => transcriptText(missions, id)).toBe('halfway\n');
    await expect.poll(() => changes.length).toBeGreaterThan(1);
    expect(missions.detail(id)).toMatchObject({
      activity: 'agent',
      endedAt: undefined,
      actions: ['stop'],
    });
    const { next } = await missions.transcript(id);
    expect((await missions.transcript(id, next)).entries).toEqual([]);
    await missions.stopMission(id);
    const stopped = missions.detail(id);
    expect(stopped).toMatchObject({ activity: undefined, reason: { code: 'stopped' } });
    expect(stopped.endedAt).toBe(Date.parse(stopped.head.updated_at));
    expect([child.isRunning(), slots.free]).toEqual([false, 2]);
    expect((await missions.diff(id)).patch).toContain('+two');
  });

  test("it waits for one of the seat's slots, and then runs as it was accepted", async () => {
    const { compose, missions, slots, pin } = testMissions();
    slots.resize(1);
    slots.tryTake('a market job');
    const [first, second] = [compose(EDIT), compose(EDIT)];
    pin({ gate_command: ['false'] });
    await missions.stopMission(second);
    expect(phasesOf(missions.detail(second))).toEqual(['judging', 'failed']);
    expect(missions.detail(first)).toMatchObject({ phase: 'judging', activity: 'queued' });
    slots.release('a market job');
    await missions.finished(first);
    expect(missions.detail(first).head.gate).toMatchObject({
      command: 'sh gate.sh',
      exit_status: 0,
    });
    const order = () => missions.list().cards.map(({ id }) => id);
    expect(order()).toEqual([second, first]);
    missions.dismiss(second);
    expect(order()).toEqual([first, second]);
    expect(missions.list({ phases: ['failed'] })).toMatchObject({
      total: 1,
      counts: { failed: 0, merge_wait: 1 },
    });
    expect(missions.list({ offset: 1, limit: 1 }).cards).toMatchObject([
      { id: second, dismissed: true },
    ]);
  });

  test('two retries at once give one run and one refusal', async () => {
    const { run, missions, pin } = testMissions({ runner: { gate_command: ['false'] } });
    const failed = await run(EDIT);
    pin({ gate_command: ['true'] });
    const again = missions.retry(failed.id);
    expect(() => missions.retry(failed.id)).toThrow(refusal('already_running'));
    expect(() => missions.retry(again)).toThrow(refusal('already_running'));
    await missions.finished(again);
    expect(missions.detail(again)).toMatchObject({ phase: 'merge_wait', retryOf: failed.id });
    expect(missions.list().total).toBe(2);
  });

  test('a start closes what a crash left running and runs what was queued', async () => {
    const { parts, repo, reopen } = testMissions();
    const request = { runnerId: 'shell', workspace: repo, packet: EDIT };
    const [orphan, queued] = [openLocalMission(parts, request), openLocalMission(parts, request)];
    new LetterWriter(parts, orphan).tell({ phase: 'executing' });
    const missions = reopen();
    await missions.finished(queued);
    expect(missions.detail(orphan)).toMatchObject({
      phase: 'failed',
      reason: { code: 'interrupted' },
    });
    expect(missions.detail(queued).phase).toBe('merge_wait');
  });

  test('a last letter that the store refuses is written once it can be', async () => {
    const { compose, missions, store, logged } = testMissions();
    const id = compose('exit 1');
    store.run(
      "CREATE TRIGGER full BEFORE INSERT ON letters BEGIN SELECT raise(ABORT, 'full'); END",
    );
    await expect.poll(() => logged.join()).toContain(`${id} failed`);
    store.run('DROP TRIGGER full');
    await missions.finished(id);
    expect(phasesOf(missions.detail(id))).toEqual(['judging', 'failed']);
  });

  test('a checkout whose work cannot be saved is kept, and the mission fails with that cause', async () => {
    const { run, delivery, home } = testMissions();
    const open = delivery.openWorkspace.bind(delivery);
    const snapshot = () => Promise.reject(new Problem('too_large', 'The change is too large.'));
    vi.spyOn(delivery, 'openWorkspace').mockImplementation(async (spec) => ({
      ...(await open(spec)),
      snapshot,
    }));
    const { id, reason } = await run(EDIT);
    expect(reason.code).toBe('too_large');
    expect(readFileSync(join(home.workDir, id, 'a.txt'), 'utf8')).toBe('one\ntwo\n');
  });

  test('closing the app fails a running mission with its work saved, and keeps a queued one', async () => {
    const { compose, missions, slots } = testMissions();
    slots.resize(1);
    const child = markedSleep();
    const [running, queued] = [compose(`${EDIT}; ${child.command}`), compose(EDIT)];
    await expect.poll(child.isRunning).toBe(true);
    await missions.stop();
    expect(missions.detail(running).reason.code).toBe('shutting_down');
    expect((await missions.diff(running)).patch).toContain('+two');
    expect(phasesOf(missions.detail(queued))).toEqual(['judging']);
    expect(() => compose(EDIT)).toThrow(refusal('shutting_down'));
  });

  test('the log is capped, marked, and hashed as saved', async () => {
    const files = { 'gate.sh': 'yes 0123456789 | head -c 17600000; echo last words' };
    const { run, home, missions } = testMissions({ files });
    const { id, head } = await run('yes 0123456789 | head -c 17600000');
    const log = readFileSync(filesOf(home, id).gateLog);
    expect(log.length).toBeLessThan(16.1 * 2 ** 20);
    expect(log.subarray(-17_000).toString()).toMatch(
      /\[log truncated: \d+ bytes left out\][^]*last words\n$/,
    );
    expect(head.gate.artifact_hash).toBe(`sha256:${sha256(log)}`);
    let slice = await missions.transcript(id);
    while (slice.more) slice = await missions.transcript(id, slice.next);
    expect(slice.next).toBeLessThan(16.1 * 2 ** 20);
    expect(slice.entries.at(-1).text).toContain('truncated');
  });
});

test.skipIf(lacks({ podman: 'podman', runc: 'runc' }))(
  'a local mission runs in a container, with its packet named inside a word',
  async () => {
    const sandbox = { mode: 'docker', engine: 'podman', image: await testImage() };
    const runner = { command: ['sh', '-c', 'cat {packet_file} > copy.md'] };
    const { run, missions } = testMissions({ keys: { sandbox }, runner });
    const { id, phase, reason } = await run('The packet');
    const stderr = await transcriptText(missions, id, 'stderr');
    expect([phase, reason, stderr]).toEqual(['merge_wait', undefined, '']);
    expect((await missions.diff(id)).patch).toContain('+The packet');
  },
  240_000,
);
