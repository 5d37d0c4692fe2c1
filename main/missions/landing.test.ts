import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lacks } from '../../e2e/support/needs.ts';
import { createLanding } from './landing.ts';
import { testStall, WRITE } from '../../e2e/fixtures/market-mission.fixture.ts';
import { commitTo, git, phasesOf, testMissions } from '../../e2e/fixtures/missions.fixture.ts';

const PACKET = '# Add **two** to `a.txt`\necho two >> a.txt';
const refusal = (code) => expect.objectContaining({ code });
const receipts = (store) => store.all('SELECT receipt FROM mission_receipts');

async function waiting() {
  const rig = testMissions();
  const mission = await rig.run(PACKET);
  const landing = createLanding(rig.parts);
  const head = mission.letters.at(-1).id;
  return {
    ...rig,
    mission,
    id: mission.id,
    head,
    landing,
    land: () => landing.land(mission.id, head),
  };
}

describe.skipIf(lacks({ bwrap: 'bubblewrap', git: 'git' }))('landing', () => {
  test('it makes the branch and the graded ref that the preview names, and nothing else', async () => {
    const { landing, land, id, repo, base, mission, missions, store } = await waiting();
    writeFileSync(join(repo, 'a.txt'), 'still typing');
    const preview = await landing.preview(id);
    expect(preview.refusal).toBeUndefined();
    const branch = `boxseat/${id}`;
    expect(preview.effects.join(' ')).toMatch(RegExp(`${branch}.*refs/graded/${id}`));
    expect(await land()).toEqual({ missionId: id, storeVersion: 1, branch });
    expect(git(repo, 'for-each-ref', '--format=%(refname)').split('\n')).toEqual([
      `refs/graded/${id}`,
      `refs/heads/${branch}`,
      'refs/heads/main',
    ]);
    expect(git(repo, 'rev-parse', `refs/graded/${id}`)).toBe(mission.resultCommit);
    expect(git(repo, 'log', '-1', '--format=%P %s', branch)).toBe(`${base} Add two to a.txt`);
    expect(git(repo, 'diff', '--name-status', `refs/graded/${id}`, branch)).toBe(
      'D\tMAXPLAYER_EXECUTION_SENTINEL',
    );
    expect([git(repo, 'rev-parse', 'HEAD'), readFileSync(join(repo, 'a.txt'), 'utf8')]).toEqual([
      base,
      'still typing',
    ]);
    expect(missions.detail(id)).toMatchObject({
      landedBranch: branch,
      head: { phase: 'landed', receipt: { imported: true, store_version: 1 } },
    });
    expect(JSON.parse(receipts(store)[0].receipt).evidence).toEqual(preview.candidate.evidence);
  });

  test('a double click lands once', async () => {
    const { land, store } = await waiting();
    const results = await Promise.allSettled([land(), land()]);
    expect(results.map(({ status, reason }) => reason?.code ?? status)).toEqual([
      'fulfilled',
      'stale_head',
    ]);
    expect(receipts(store)).toHaveLength(1);
  });

  test('with no letter there is no receipt, and the next try adds nothing twice', async () => {
    const { land, store, missions, id } = await waiting();
    store.run(
      "CREATE TRIGGER full BEFORE INSERT ON letters BEGIN SELECT raise(ABORT, 'full'); END",
    );
    await expect(land()).rejects.toThrow('full');
    expect([receipts(store), missions.detail(id).phase]).toEqual([[], 'merge_wait']);
    store.run('DROP TRIGGER full');
    expect((await land()).storeVersion).toBe(1);
  });

  test('a changed gate is a stale scope, and the mission can still be archived', async () => {
    const { land, landing, pin, id, head, missions, repo } = await waiting();
    pin({ gate_command: ['true'] });
    expect(await landing.preview(id)).toMatchObject({
      refusal: { code: 'stale_scope' },
      presentScope: { boundary_version: 1, contract_version: 2 },
    });
    await expect(land()).rejects.toThrow(refusal('stale_scope'));
    expect(git(repo, 'branch', '--format=%(refname:short)')).toBe('main');
    landing.archive(id, head);
    const archived = missions.detail(id);
    expect(archived.phase).toBe('archived');
    await expect(landing.land(id, archived.letters.at(-1).id)).rejects.toThrow(
      refusal('invalid_transition'),
    );
  });

  test('a branch that moves during the run is stale, and a retry lands', async () => {
    const { compose, missions, parts, repo, store } = testMissions();
    const id = compose(PACKET);
    const cancel = store.onChange(() => {
      if (missions.detail(id).phase !== 'executing') return;
      cancel();
      commitTo(repo, { 'b.txt': 'meanwhile' });
    });
    const landing = createLanding(parts);
    const land = async (which) => {
      await missions.finished(which);
      return landing.land(which, (await landing.preview(which)).headLetterId);
    };
    await expect(land(id)).rejects.toThrow('The target branch has moved');
    const again = missions.retry(id);
    await land(again);
    const scope = { boundary_version: 2, contract_version: 1 };
    expect(missions.detail(again).letters[3].letter.receipt_candidate.scope).toEqual(scope);
  });

  test('being paid is no landing; paid missions land together or not at all, and export clean', async () => {
    const paid = new Set();
    const describeTrade = (offerId) => ({ state: paid.has(offerId) ? 'paid' : 'delivered' });
    const { run, parts, missions, dir, store } = await testStall({}, { describeTrade });
    const jobs = await Promise.all([
      run([WRITE]),
      run([{ answer: 'Yes.' }], { allowInline: true }),
    ]);
    const ids = jobs.map(({ id }) => id);
    const landing = createLanding(parts);
    paid.add(jobs[0].order.offerId);
    expect(missions.detail(ids[0])).toMatchObject({
      phase: 'merge_wait',
      trade: { state: 'paid' },
    });
    expect(() => landing.landPaid(ids)).toThrow(refusal('not_paid'));
    expect(receipts(store)).toEqual([]);
    paid.add(jobs[1].order.offerId);
    expect(landing.landPaid(ids).map(({ storeVersion }) => storeVersion)).toEqual([1, 2]);
    expect(phasesOf(missions.detail(ids[1])).at(-1)).toBe('landed');
    const { branch } = await missions.exportClean(ids[0], { repoDir: join(dir, 'export') });
    expect(git(join(dir, 'export'), 'ls-tree', '--name-only', branch)).toBe('out.txt');
  });
});

test("only the API's handlers import landing", () => {
  const main = join(import.meta.dirname, '..');
  const importers = readdirSync(main, { recursive: true }).filter(
    (file) =>
      /(?<!\.test|\.fixture)\.ts$/.test(file) &&
      /\/landing\.ts'/.test(readFileSync(join(main, file), 'utf8')),
  );
  expect(importers.filter((file) => !file.startsWith('node/handlers/'))).toEqual([]);
});
