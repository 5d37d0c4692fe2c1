import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  commitTo,
  git,
  markedSleep,
  phasesOf,
  testMissions,
  transcriptText,
} from '../../../e2e/fixtures/missions.fixture.ts';
import { plant } from '../../../e2e/fixtures/operator-home.fixture.ts';
import { lacks } from '../../../e2e/support/needs.ts';
import { LetterWriter } from '../letter-writer.ts';
import { openLocalMission } from '../local-mission.ts';
import { filesOf } from '../parts.ts';

const EDIT = 'echo two >> a.txt';
const withLines = (runner, files = {}) =>
  testMissions({ runner: { gate_command: [], ...runner }, files });
const pathsOf = async (missions, id) => (await missions.diff(id)).files.map(({ path }) => path);

describe.skipIf(lacks({ bwrap: 'bubblewrap', git: 'git' }))("a runner's gate", () => {
  test.each([
    'true && grep three a.txt',
    'grep three a.txt | cat',
    'grep three a.txt; true',
    'grep three a.txt && true; echo done',
    'grep three a.txt && true\ntrue',
  ])('%j is red when any part of it fails', async (gate) => {
    const { reason, head } = await withLines({ gate }).run(EDIT);
    expect([reason.code, head.gate]).toMatchObject([
      'gate_failed',
      { command: gate, exit_status: 1 },
    ]);
  });

  test('setup, variables and copied files reach the agent and the gate, and stay out of the result', async () => {
    const look = 'cat deps/lib conf/secret.txt; echo "$MODE"';
    const runner = {
      setup: 'mkdir deps && echo installed > deps/lib',
      gate: `${look}; test ! -e deps/planted`,
      env: { MODE: 'two words' },
      copy_files: ['./conf/secret.txt'],
    };
    const { run, repo, missions } = withLines(runner, { '.gitignore': 'deps\nsecret.txt\n' });
    expect((await run(EDIT)).reason).toMatchObject({ code: 'copy_failed' });
    mkdirSync(join(repo, 'conf'));
    writeFileSync(join(repo, 'conf/secret.txt'), 'copied\n');
    const { id, phase } = await run(`${EDIT}; touch deps/planted; ${look}`);
    expect([phase, await pathsOf(missions, id)]).toEqual(['merge_wait', ['a.txt']]);
    expect(await transcriptText(missions, id)).toBe('installed\ncopied\ntwo words\n');
    expect((await missions.gateLog(id)).text).toMatch(/\ninstalled\ncopied\ntwo words\n$/);
    const leaky = await run(': > .gitignore; exit 0');
    expect(leaky.reason).toMatchObject({ code: 'copied_file' });
  });

  test('a setup that fails on the base ends the mission before any agent runs', async () => {
    const { run, missions } = withLines({
      setup: 'echo no such package; (exit 4) && true; true',
      gate: 'true',
    });
    const mission = await run('echo ran');
    expect([phasesOf(mission), mission.reason.code]).toEqual([
      ['judging', 'failed'],
      'setup_failed',
    ]);
    expect(mission.failedLog.tail).toMatch(/no such package$/);
    expect((await missions.transcript(mission.id)).entries).toEqual([]);
  });

  test("a command is given the gate's failure in its next packet, and may give up", async () => {
    const gate = 'grep -q fixed a.txt || { echo "un""done"; exit 5; }';
    const { run } = withLines({ gate, repairs: 1 });
    const second = (then) => `if grep -q "un""done" "$0"; then ${then}; else ${EDIT}; fi; exit`;
    expect(await run(second('echo fixed >> a.txt'))).toMatchObject({
      phase: 'merge_wait',
      repairs: 1,
    });
    expect(await run(second('exit 9'))).toMatchObject({
      reason: { code: 'gate_failed' },
      head: { gate: { exit_status: 5 } },
    });
  });

  test('what .git/info/exclude names is neither in the result nor there for the gate', async () => {
    const { run, repo, missions } = withLines({ gate: 'test ! -e notes.txt' });
    writeFileSync(join(repo, '.git/info/exclude'), 'notes.txt\n');
    const { id, phase } = await run(`${EDIT}; echo mine > notes.txt`);
    expect([phase, await pathsOf(missions, id)]).toEqual(['merge_wait', ['a.txt']]);
  });

  test('a gate that was killed with the seat is told as cut short, with its log', async () => {
    const { parts, repo, reopen, home } = testMissions();
    const id = openLocalMission(parts, { runnerId: 'shell', workspace: repo, packet: EDIT });
    for (const phase of ['executing', 'gate']) new LetterWriter(parts, id).tell({ phase });
    mkdirSync(filesOf(home, id).dir, { recursive: true });
    writeFileSync(filesOf(home, id).gateLog, '\u001b[32m3 passed so far\u001b[0m\n');
    const missions = reopen();
    await missions.finished(id);
    expect(missions.detail(id)).toMatchObject({
      reason: {
        code: 'interrupted',
        sentence: expect.stringContaining('while the gate was running'),
      },
      failedLog: { tail: '3 passed so far' },
    });
    const { gate, markdown } = await missions.grade(id);
    expect(gate).toMatchObject({ exit_status: -1, logMatches: true });
    expect(markdown).toContain('`sh gate.sh` was cut short.');
  });

  test('a mission starts from the chosen branch, or from the files as they are, which it leaves alone', async () => {
    const { missions, repo, dir } = testMissions({
      files: { 'gone.txt': '', '.gitignore': '*.log\n!.env.ci\n', 'app/.env': 'KEY=sample' },
    });
    git(repo, 'switch', '--quiet', '--create', 'release');
    const release = commitTo(repo, { 'r.txt': 'release\n' });
    git(repo, 'switch', '--quiet', 'main');
    git(repo, 'mv', 'gone.txt', 'moved é.txt');
    writeFileSync(join(dir, '.gitconfig'), '[core]\nexcludesFile = ~/ignore\n');
    writeFileSync(join(dir, 'ignore'), '*.swp\n');
    for (const name of ['a.txt', 'new.txt', 'x.log', 'x.swp'])
      writeFileSync(join(repo, name), 'draft\n');
    plant(repo, {
      '.env': 'KEY=secret',
      '.env.ci': 'KEY=wanted',
      '.env.staged': 'KEY=wanted',
      'app/.env': 'KEY=secret',
      'é/env/pyvenv.cfg': 'home = /usr',
      'é/env/bin/python': '',
      'é/main.py': '',
      'node_modules/dep/package.json': '{}',
    });
    git(repo, 'add', '.env.staged');
    git(repo, 'rm', '--quiet', '--cached', 'app/.env');
    const state = () => [git(repo, 'status', '--short'), git(repo, 'count-objects', '-v')];
    const before = state();
    async function run(choices) {
      const id = missions.compose({
        runnerId: 'shell',
        workspace: repo,
        packet: 'cat a.txt; touch b.txt',
        ...choices,
      });
      await missions.finished(id);
      return {
        ...missions.detail(id),
        paths: await pathsOf(missions, id),
        said: await transcriptText(missions, id),
      };
    }
    expect(await run({ baseBranch: 'release' })).toMatchObject({
      baseCommit: release,
      targetBranch: 'release',
      said: 'one\n',
      paths: ['b.txt'],
    });
    expect(await run({ includeUncommitted: true })).toMatchObject({
      phase: 'merge_wait',
      said: 'draft\n',
      paths: [
        '.env.ci',
        '.env.staged',
        'a.txt',
        'app/.env',
        'b.txt',
        'gone.txt',
        'moved é.txt',
        'new.txt',
        'é/main.py',
      ],
      leftovers: ['.env', 'node_modules', 'app/.env', 'é/env'].map((path) => ({ path })),
    });
    const { files } = await missions.grade(missions.list().cards[0].id);
    expect(files.find(({ path }) => path === 'app/.env').status).toBe('deleted');
    expect((await run({ baseBranch: 'nowhere' })).reason.code).toBe('unknown_branch');
    const both = await run({ baseBranch: 'release', includeUncommitted: true });
    expect(both.reason.code).toBe('not_checked_out');
    expect(state()).toEqual(before);
  });

  test('a trial runs the setup and the gate on the base, can be stopped, and records no mission', async () => {
    const { missions, repo } = testMissions();
    const [runner] = missions.runners().runners;
    const start = (lines, branch) =>
      missions.trials.start({ ...runner, gate_command: [], ...lines }, repo, branch);
    async function outcomeOf(lines, branch) {
      const id = await start(lines, branch);
      await expect.poll(() => missions.trials.view(id).isRunning).toBe(false);
      return missions.trials.view(id);
    }
    const green = await outcomeOf({ setup: 'cp a.txt b.txt', gate: 'cat b.txt' });
    expect([green.failure, green.output]).toEqual([
      undefined,
      '$ cp a.txt b.txt\n$ cat b.txt\none\n',
    ]);
    expect((await outcomeOf({ gate: 'exit 2' })).failure.code).toBe('gate_failed');
    git(repo, 'switch', '--quiet', '--create', 'release');
    commitTo(repo, { 'a.txt': 'release\n' });
    git(repo, 'switch', '--quiet', 'main');
    expect((await outcomeOf({ gate: 'cat a.txt' }, 'release')).output).toBe('release\n');
    const sleep = markedSleep();
    const id = await start({ gate: sleep.command });
    await expect.poll(sleep.isRunning).toBe(true);
    await missions.trials.stop(id - 1);
    expect(missions.trials.view(id).isRunning).toBe(true);
    await missions.trials.stop(id);
    expect([missions.trials.view(id).failure.code, sleep.isRunning()]).toEqual(['stopped', false]);
    expect(missions.list().total).toBe(0);
  });
});
