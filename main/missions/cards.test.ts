import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { testEngine, testMissions } from '../../e2e/fixtures/missions.fixture.ts';
import { lacks } from '../../e2e/support/needs.ts';
import { MARKET_SCOPE } from './blocks.ts';
import { removeImported } from './letter-files.ts';
import { LetterWriter } from './letter-writer.ts';
import { openLocalMission } from './local-mission.ts';

const GATE = {
  type: 'test',
  command: 'true',
  exitStatus: 0,
  startedAt: 1,
  endedAt: 2,
  artifactHash: 'sha256:0',
  excerpt: '',
};

/** One running mission and two that are paid, and after them 60 failures. */
function crowded() {
  const rig = testMissions({ more: { describeTrade: () => ({ state: 'paid', paidSats: 5 }) } });
  const { parts, missions, repo, store } = rig;
  const open = () =>
    openLocalMission(parts, { runnerId: 'shell', workspace: repo, packet: 'Do it' });
  return store.transaction(() => {
    const running = open();
    const paid = ['a', 'b'].map((offerId) => {
      const id = missions.openMarketMission({
        offerId,
        task: 'Do it',
        sources: {},
        agentId: 'tester',
      });
      new LetterWriter(parts, id).tell({ phase: 'executing' });
      new LetterWriter(parts, id).tell({ phase: 'merge_wait', gate: GATE, scope: MARKET_SCOPE });
      return id;
    });
    const failed = Array.from({ length: 60 }, open);
    for (const id of failed) missions.abandon(id, { code: 'stopped', sentence: 'Stopped.' });
    return { ...rig, running, paid, failed };
  });
}

describe.skipIf(lacks({ git: 'git' }))('the list of missions', () => {
  test('many failures hide neither what runs nor what is paid, and a dismissal lowers their count', () => {
    const { missions, paid, failed } = crowded();
    const phases = missions.list().cards.map(({ phase }) => phase);
    expect(phases.slice(0, 9)).toEqual([
      'judging',
      ...Array(5).fill('failed'),
      'merge_wait',
      'merge_wait',
      'failed',
    ]);
    expect(new Set(missions.paid().map(({ id }) => id))).toEqual(new Set(paid));
    const pages = [0, 50].flatMap((offset) => missions.list({ offset }).cards.map(({ id }) => id));
    expect(new Set(pages).size).toBe(63);
    missions.dismiss(failed[0]);
    expect(missions.list({ phases: ['failed'] })).toMatchObject({
      total: 60,
      counts: { failed: 59 },
    });
  });

  test('imported missions count as nothing but imported, and only they can be removed', async () => {
    const source = crowded();
    const file = join(source.dir, 'letters.jsonl');
    await source.missions.exportLetters(file);
    const { missions, store } = testEngine();
    await missions.importLetters(file);
    const { counts, imported, total } = missions.list();
    expect([new Set(Object.values(counts)), imported, total]).toEqual([new Set([0]), 63, 63]);
    expect(missions.list({ phases: ['judging', 'merge_wait'] })).toMatchObject({
      cards: [],
      total: 0,
    });
    expect([removeImported(store, source.running), removeImported(store)]).toEqual([1, 62]);
    expect([removeImported(source.store, source.running), removeImported(source.store)]).toEqual([
      0, 0,
    ]);
    expect((await missions.importLetters(file)).duplicates).toBe(0);
  });
});
