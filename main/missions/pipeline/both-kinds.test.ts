// One table of failures and crashes, run on a market job and on a local mission.
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MOUNT_NEEDS } from '../../../e2e/faults/node-process.ts';
import { smallDisk } from '../../../e2e/faults/small-disk.ts';
import { onBase, testStall, WRITE } from '../../../e2e/fixtures/market-mission.fixture.ts';
import {
  markedSleep,
  phasesOf,
  testMissions,
  transcriptText,
} from '../../../e2e/fixtures/missions.fixture.ts';
import { lacks } from '../../../e2e/support/needs.ts';
import { publicRepo } from '../../../e2e/support/practice.ts';
import { skippingClock } from '../../../e2e/support/skipping-clock.ts';
import { tempDir } from '../../../e2e/support/temp.ts';
import { script } from '../../../e2e/support/test-agent.ts';
import { Problem } from '../../platform/problem.ts';
import { LetterWriter } from '../letter-writer.ts';

const FILES = { '.gitignore': 'ignored.txt\n' };
const BUYER = 'b'.repeat(64);

const NO_SPACE = 'write: No space left on device';
const FIRST_RUNS = { hangs: 'echo begun; sleep 9000', fillsTheDisk: `echo ${NO_SPACE}; exit 1` };

/** `needs` is a file without which the gate is red. `firstRun` is what the gate does only once. */
async function localRig({ needs = '.gitignore', firstRun, ...more } = {}) {
  const first = `if mkdir "$XDG_CACHE_HOME/ran" 2>/dev/null; then ${FIRST_RUNS[firstRun] ?? ':'}; fi`;
  const gate = `${first}; test -f ${needs} || { echo ${needs} is missing; exit 3; }; echo passed`;
  const runner = { command: undefined, agent: 'tester', gate_command: [], gate, repairs: 2 };
  const rig = testMissions({ files: FILES, runner, more });
  return {
    ...rig,
    cacheOwner: `repo:${rig.repo}`,
    start: (steps) => rig.compose(`Do it.\n${script(...steps)}`),
    ended: (id, missions = rig.missions) => missions.finished(id),
    sent: () => '',
  };
}

/** Declared checks take seconds to provision, and have tests of their own. */
function standInChecks(needs, firstRun) {
  let runs = 0;
  async function run({ exportTo }, { onOutput, signal }) {
    const trouble = runs++ === 0 && firstRun;
    if (trouble === 'hangs') {
      onOutput(Buffer.from('begun\n'));
      await once(signal, 'abort');
      throw signal.reason;
    }
    const dir = tempDir();
    await exportTo(dir);
    const passes = !trouble && existsSync(join(dir, needs));
    const outputTail = passes ? 'passed\n' : `${trouble ? NO_SPACE : `${needs} is missing`}\n`;
    onOutput(Buffer.from(outputTail));
    if (passes) return { verdict: 'pass' };
    const reason = { code: 'checks_failed', sentence: 'It did not pass.' };
    return { verdict: 'fail', reason, argv: ['check'], exitCode: 3, outputTail };
  }
  return { commands: [['check']], run, close: async () => {} };
}

async function marketRig({ needs = '.gitignore', firstRun, ...more } = {}) {
  const rig = await testStall({}, more);
  const terms = { ...onBase(await publicRepo(rig.server, FILES)), buyer: BUYER };
  vi.spyOn(rig.checks, 'open').mockResolvedValue(standInChecks(needs, firstRun));
  const run = (id, missions) => missions.runMarketMission(id).catch((error) => error);
  return {
    ...rig,
    cacheOwner: `buyer:${BUYER}`,
    start(steps) {
      const { id } = rig.open(steps, terms);
      void run(id, rig.missions);
      return id;
    },
    async ended(id, missions = rig.missions) {
      if (missions !== rig.missions) await run(id, missions);
      await missions.finished(id);
    },
    sent: rig.pushedCommits,
  };
}

/** Leaves the disk and the store as they are at this moment, as a kill would. */
async function kill({ home, store, missions }) {
  const image = tempDir();
  const folders = [home.workDir, home.gitDir, home.missionsDir];
  folders.forEach((folder, index) => cpSync(folder, join(image, `${index}`), { recursive: true }));
  const tables = ['missions', 'letters'].map((name) => [name, store.all(`SELECT * FROM ${name}`)]);
  await missions.stop();
  folders.forEach((folder, index) => {
    rmSync(folder, { recursive: true, force: true });
    cpSync(join(image, `${index}`), folder, { recursive: true });
  });
  for (const [name, rows] of tables) {
    store.run(`DELETE FROM ${name}`);
    for (const row of rows.map(Object.values))
      store.run(`INSERT INTO ${name} VALUES (${row.map(() => '?').join()})`, ...row);
  }
}

describe.skipIf(lacks({ bwrap: 'bubblewrap', git: 'git' })).each([
  ['local', localRig],
  ['market', marketRig],
])('a %s mission', (kind, makeRig) => {
  async function run(steps, gate) {
    const rig = await makeRig(gate);
    const openConversation = rig.agents.openConversation.bind(rig.agents);
    const turns = [];
    const conversations = vi.spyOn(rig.agents, 'openConversation').mockImplementation((...args) => {
      const real = openConversation(...args);
      return { turn: (said) => (turns.push(said), real.turn(said)), close: () => real.close() };
    });
    const boxes = vi.spyOn(rig.sandbox, 'open');
    const id = rig.start(steps);
    await rig.ended(id);
    const { files } = await rig.missions.diff(id);
    const paths = files.map(({ path }) => path);
    expect(readdirSync(rig.home.workDir)).toEqual([]);
    return { ...rig, mission: rig.missions.detail(id), paths, turns, conversations, boxes };
  }

  test('an ignored file cannot make its gate green, and the same conversation repairs that', async () => {
    const track = { write: '.gitignore', text: '' };
    const steps = [
      { ifFile: 'out.txt', run: [track], otherwise: [WRITE, { write: 'ignored.txt' }] },
    ];
    const { mission, paths, turns, conversations, boxes, cacheOwner, sandbox } = await run(steps, {
      needs: 'ignored.txt',
    });
    expect(phasesOf(mission).join()).toBe('judging,executing,gate,executing,gate,merge_wait');
    expect([mission.repairs, paths]).toEqual([1, ['.gitignore', 'ignored.txt', 'out.txt']]);
    expect([conversations.mock.calls.length, turns.length]).toEqual([1, 2]);
    expect(mission.head.receipt_candidate.evidence.stdout_excerpt).toMatch(/^passed/);
    const [first, repair] = turns;
    expect(first.prompt.startsWith(mission.task)).toBe(true);
    expect(first.prompt).toContain(await sandbox.toolchains.describe());
    expect(first.prompt).toMatch(/on PATH: .*node[^]*run them before you end/);
    expect(repair.prompt).toContain('ignored.txt is missing');
    expect(repair.prompt).not.toContain(mission.task);
    expect([repair.recap.startsWith(mission.task), repair.recap.includes(repair.prompt)]).toEqual([
      true,
      true,
    ]);
    expect(new Set(boxes.mock.calls.map(([spec]) => spec.cacheOwner))).toEqual(
      new Set([cacheOwner]),
    );
  });

  test('a gate that stays red fails it after two repairs, with the end of the log', async () => {
    const { mission, paths, turns, sent, missions } = await run([WRITE], { needs: 'never.txt' });
    expect(mission).toMatchObject({
      phase: 'failed',
      repairs: 2,
      head: { gate: { exit_status: 3 } },
    });
    expect(mission.failedLog.tail).toBe('never.txt is missing');
    expect(turns.at(-1).prompt).toMatch(/ended with:\nnever\.txt is missing\n$/);
    expect((await missions.gateLog(mission.id)).text).toContain('The gate, after repair 2');
    expect([paths, turns.length, sent()]).toEqual([['out.txt'], 3, '']);
  });

  test.each([
    ['agent_crashed', 3, 'crash'],
    ['quota', 1, 'quota'],
    ['agent_refused', 1, { stopReason: 'refusal' }],
  ])('%s ends it after %i turns, with no gate and the work kept', async (code, count, step) => {
    const { mission, paths, turns, sent } = await run([WRITE, step]);
    expect([mission.reason.code, phasesOf(mission)]).toEqual([
      code,
      ['judging', 'executing', 'failed'],
    ]);
    expect([paths, turns.length, sent()]).toEqual([['out.txt'], count, '']);
  });

  test('a crash is followed by another attempt in the same folder, and leftovers are listed', async () => {
    const venv = { write: 'env/pyvenv.cfg', text: 'home = /usr/bin\n' };
    const { mission, paths } = await run([
      { ifFile: 'out.txt', run: [venv], otherwise: [WRITE, 'crash'] },
    ]);
    expect([mission.phase, paths]).toEqual(['merge_wait', ['out.txt']]);
    expect(mission.leftovers).toEqual([{ path: 'env', what: expect.stringContaining('Python') }]);
  });

  test('a gate that ran out of disk space runs again, and costs no repair', async () => {
    const { mission, turns } = await run([WRITE], { firstRun: 'fillsTheDisk' });
    expect([mission.phase, mission.repairs, turns.length]).toEqual(['merge_wait', 0, 1]);
  });

  test.skipIf(lacks(MOUNT_NEEDS))(
    'a disk that takes neither its logs nor its letters for a while loses nothing, and costs no turn',
    async () => {
      const rig = await makeRig();
      const { missions, home, logged } = rig;
      const { disk, fill, free } = await smallDisk();
      rmSync(home.missionsDir, { recursive: true, force: true });
      symlinkSync(disk, home.missionsDir);
      fill();
      // oxlint-disable-next-line typescript/unbound-method -- it is applied to its own object below
      const { tell } = LetterWriter.prototype;
      let tries = 0;
      const refusal = vi.spyOn(LetterWriter.prototype, 'tell').mockImplementation(function (
        ...args
      ) {
        if (tries++ % 2 === 0) throw new Problem('disk_unwritable', 'The disk is full.');
        tell.apply(this, args);
      });
      onTestFinished(() => refusal.mockRestore());
      const id = rig.start([WRITE, { say: 'Done.' }]);
      // For two letters, and then for the gate's log.
      await expect.poll(() => logged.filter((line) => line.includes('waits')).length).toBe(3);
      free();
      await rig.ended(id);
      expect(phasesOf(missions.detail(id)).join()).toBe('judging,executing,gate,merge_wait');
      expect((await missions.grade(id)).gate.logMatches).toBe(true);
      expect(await transcriptText(missions, id)).toBe('Done.');
    },
  );

  async function midTurn(more) {
    const rig = await makeRig(more);
    const boxes = vi.spyOn(rig.sandbox, 'open');
    const sleep = markedSleep();
    const id = rig.start([
      {
        ifFile: 'out.txt',
        run: [{ write: 'more.txt' }],
        otherwise: [WRITE, { shell: sleep.command }],
      },
    ]);
    await expect.poll(sleep.isRunning).toBe(true);
    return { ...rig, id, sleep, box: boxes.mock.calls[0][0] };
  }

  test('Stop keeps the work and sends nothing, and refused hosts stay listed', async () => {
    const { missions, id, sleep, sent, box, home } = await midTurn();
    for (const port of [80, 80, ...Array(30).keys()])
      box.onRefused('mirror.test', port, 'not_listed');
    await missions.stopMission(id);
    const { reason, actions, refusedHosts } = missions.detail(id);
    expect([reason.code, sleep.isRunning(), sent()]).toEqual(['stopped', false, '']);
    expect([actions.includes('export'), readdirSync(home.workDir)]).toEqual([true, []]);
    expect((await missions.diff(id)).patch).toContain('+the work');
    expect(refusedHosts.map(({ port }) => port)).toEqual([80, ...Array(19).keys()]);
  });

  test('when its time is up the agent is ended, and the work is kept', async () => {
    const clock = skippingClock();
    const { missions, id, sleep, sent } = await midTurn({ clock });
    clock.skip(601_000);
    await missions.finished(id);
    expect([missions.detail(id).reason.code, sleep.isRunning(), sent()]).toEqual([
      'timeout',
      false,
      '',
    ]);
    expect((await missions.diff(id)).patch).toContain('+the work');
  });

  test.each([
    ['a kill', 'interrupted', kill],
    ['closing Boxseat', 'shutting_down', ({ missions }) => missions.stop()],
  ])('%s in mid-gate loses no work', async (_how, code, end) => {
    const rig = await makeRig({ firstRun: 'hangs' });
    const id = rig.start([WRITE]);
    await expect.poll(async () => (await rig.missions.gateLog(id)).text).toContain('begun');
    await end(rig);
    const missions = rig.reopen();
    await rig.ended(id, missions);
    const { gate, files } = await missions.grade(id);
    expect([missions.detail(id).reason?.code, gate?.exit_status]).toEqual(
      kind === 'local' ? [code, -1] : [undefined, 0],
    );
    expect([files.map(({ path }) => path), readdirSync(rig.home.workDir)]).toEqual([
      ['out.txt'],
      [],
    ]);
  });

  test('after a kill, the next start saves the work, and goes on from it if a buyer waits', async () => {
    const rig = await midTurn();
    await kill(rig);
    const missions = rig.reopen();
    await rig.ended(rig.id, missions);
    const { phase, reason } = missions.detail(rig.id);
    const paths = (await missions.grade(rig.id)).files.map(({ path }) => path);
    expect([phase, reason?.code, paths]).toEqual(
      kind === 'local'
        ? ['failed', 'interrupted', ['out.txt']]
        : ['merge_wait', undefined, ['more.txt', 'out.txt']],
    );
    expect(readdirSync(rig.home.workDir)).toEqual([]);
  });

  test('stopped before it could go on from a kill, its work is saved all the same', async () => {
    const rig = await midTurn();
    await kill(rig);
    // As the agent had left it, a moment after the last thing that was recorded.
    writeFileSync(join(rig.home.workDir, rig.id, 'late.txt'), 'late');
    const missions = rig.reopen();
    await missions.stopMission(rig.id);
    const { files } = await missions.diff(rig.id);
    expect([missions.detail(rig.id).phase, rig.sent()]).toEqual(['failed', '']);
    expect(files.map(({ path }) => path)).toEqual(['late.txt', 'out.txt']);
  });

  test('a green result that the store did not announce needs no second turn', async () => {
    const rig = await makeRig();
    rig.store.run(
      `CREATE TRIGGER full BEFORE INSERT ON letters WHEN new.seq = 4 BEGIN SELECT raise(ABORT, 'full'); END`,
    );
    const id = rig.start([WRITE]);
    await expect.poll(() => rig.missions.detail(id).resultCommit).toBeDefined();
    await rig.missions.stop();
    rig.store.run('DROP TRIGGER full');
    const conversations = vi.spyOn(rig.agents, 'openConversation');
    const missions = rig.reopen();
    await rig.ended(id, missions);
    expect([missions.detail(id).phase, conversations.mock.calls]).toEqual(['merge_wait', []]);
  });
});
