import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fakeClock } from '../../e2e/support/fake-clock.ts';
import { lacks } from '../../e2e/support/needs.ts';
import { openLocalMission } from './local-mission.ts';
import { testMissions } from '../../e2e/fixtures/missions.fixture.ts';
import { filesOf } from './parts.ts';

const DAY_MS = 86_400_000;

describe.skipIf(lacks({ bwrap: 'bubblewrap', git: 'git' }))('retention', () => {
  test('old files go, while letters and a waiting result stay', async () => {
    const clock = fakeClock();
    const { run, missions, home, delivery } = testMissions({ more: { clock } });
    const waiting = await run('echo two >> a.txt');
    const old = await run('echo two >> a.txt; echo oops; exit 1');
    mkdirSync(join(home.workDir, old.id));
    clock.suspend(15 * DAY_MS);
    const recent = await run('echo two >> a.txt; exit 1');
    await clock.advance(5000);
    await expect.poll(() => missions.detail(old.id).purged).toBe(true);
    await missions.stop();
    const places = [
      join(home.workDir, old.id),
      filesOf(home, old.id).dir,
      delivery.repo(old.id).gitDir,
    ];
    expect(places.filter(existsSync)).toEqual([]);
    expect(missions.detail(old.id).letters).toEqual(old.letters);
    expect((await missions.grade(old.id)).lineage.sentence).toContain('Retention');
    await expect(missions.exportClean(old.id)).rejects.toMatchObject({ code: 'work_gone' });
    for (const { id } of [waiting, recent])
      expect((await missions.diff(id)).patch).toContain('+two');
  });

  test('after 1,000 missions the disk is within its budget, and the newest are kept', async () => {
    const clock = fakeClock();
    const keys = { missions: { disk_budget_mb: 1 } };
    const { parts, missions, home, store, repo } = testMissions({ keys, more: { clock } });
    const request = { runnerId: 'shell', workspace: repo, packet: 'Anything' };
    const ids = store.transaction(() =>
      Array.from({ length: 1000 }, () => {
        const id = openLocalMission(parts, request);
        mkdirSync(filesOf(home, id).dir, { recursive: true });
        writeFileSync(filesOf(home, id).transcript, Buffer.alloc(100));
        clock.suspend(1);
        missions.abandon(id, { code: 'stopped', sentence: 'Stopped.' });
        return id;
      }),
    );
    const onDisk = (id) =>
      parseInt(execFileSync('du', ['-sk', filesOf(home, id).dir], { encoding: 'utf8' })) * 1024;
    // Retention counts one byte more for each.
    const fitting = Math.floor(2 ** 20 / (onDisk(ids[0]) + 1));
    await clock.advance(5000);
    await expect
      .poll(() => missions.detail(ids.at(-fitting - 1)).purged, { timeout: 80_000 })
      .toBe(true);
    await missions.stop();
    expect(readdirSync(home.missionsDir).sort()).toEqual(ids.slice(-fitting).sort());
  });
});
