import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { lacks } from '../../e2e/support/needs.ts';
import { testImage } from '../../e2e/support/test-image.ts';
import { readProc } from './process-table.ts';
import { finish, processesWith, run, start, testSeat } from '../../e2e/fixtures/sandbox.fixture.ts';
import { homeId } from './job-environment.ts';

const asAgent = { trusted: true, services: {} };

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('a spare built-in sandbox', () => {
  /** A seat whose agent, a script that has been probed, now has a sandbox waiting. */
  async function expecting() {
    const seat = testSeat();
    onTestFinished(() => seat.sandbox.close());
    const agent = join(seat.user, 'agent.sh');
    writeFileSync(agent, 'echo $BOXSEAT_JOB; ls -A . ~ /tmp | xargs; touch made ~/made /tmp/made');
    const probe = await seat.open({ hostDir: seat.hostDir, fresh: true });
    await run(probe, ['sh', agent], asAgent);
    await probe.close();
    seat.sandbox.expectJob('host');
    const waiting = () => processesWith(`boxseat-${homeId(seat.home)}`);
    await expect.poll(waiting).not.toEqual([]);
    const mark = readdirSync(seat.home.workDir).find((name) => name !== 'job');
    function folder(name) {
      const hostDir = join(seat.home.workDir, name);
      mkdirSync(join(hostDir, name), { recursive: true });
      return hostDir;
    }
    return { ...seat, agent, mark, waiting, folder };
  }

  test("takes one job's folder, and the next job finds nothing of it", async () => {
    const { open, agent, mark, folder, waiting, sandbox, home } = await expecting();
    const hostDir = folder('first');
    const box = await open({ hostDir });
    const ahead = waiting().find((pid) => readProc(`${pid}/comm`) === 'bwrap\n');
    const job = await start(box, ['sh', agent], asAgent);
    expect(waiting()).toContain(ahead);
    const first = await finish(job);
    expect(first.stdout).toContain(`${mark}\n.: first /box/home: /tmp:`);
    expect(readdirSync(hostDir)).toEqual(['first', 'made']);
    await box.close();

    await expect.poll(waiting).not.toEqual([]);
    const next = await open({ hostDir: folder('second') });
    const second = await run(next, ['sh', agent], asAgent);
    expect(second.stdout).not.toMatch(new RegExp(`${mark}|first|made`));
    await next.close();
    await sandbox.close();
    expect([waiting(), readdirSync(join(home.dir, 'boxes'))]).toEqual([[], []]);
    expect(readdirSync(home.workDir)).toEqual(['first', 'job', 'second']);
  });

  test("never shows one command another's files", async () => {
    const { open, agent, folder } = await expecting();
    const { stdout } = await run(await open({ hostDir: folder('a') }), `cat ${agent}; ls`);
    expect(stdout).toBe('a\n');
  });

  test('is not what a self-test tests', async () => {
    const { sandbox, waiting } = await expecting();
    expect((await sandbox.selfTest()).confined).toBe(true);
    await expect.poll(waiting).toEqual([]);
  });
});

test.skipIf(lacks({ podman: 'podman' }))(
  'a spare container has its git worker waiting, serves one job, and goes with the seat',
  async () => {
    const keys = { mode: 'docker', engine: 'podman', image: await testImage() };
    const { sandbox, open, home } = testSeat(keys, { env: { HOME: process.env.HOME } });
    onTestFinished(() => sandbox.close());
    const mine = ['--quiet', `--filter=label=boxseat.home=${homeId(home)}`];
    const containers = () => execFileSync('podman', ['ps', '--all', ...mine], { encoding: 'utf8' });
    const gitWorker = ['echo started >> ~/log; cat; cat ~/log', { user: 'git' }];
    const first = await open({});
    await run(first, ...gitWorker);
    await run(first, 'touch earlier /tmp/earlier');
    await first.close();

    sandbox.expectJob('container');
    await expect.poll(containers, { interval: 250 }).not.toBe('');
    const spare = containers();
    const box = await open({});
    expect((await run(box, 'uname -n; ls . /tmp | grep earlier')).stdout).toBe(spare);
    const isStarted = async () => (await run(box, 'cat ~/log', { user: 'git' })).stdout;
    await expect.poll(isStarted).toContain('started');
    expect((await run(box, ...gitWorker)).stdout).toBe('started\n');
    await box.close();
    await sandbox.close();
    expect(containers()).toBe('');
  },
);
