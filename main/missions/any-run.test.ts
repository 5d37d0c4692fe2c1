import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { lacks } from '../../e2e/support/needs.ts';
import { script } from '../../e2e/support/test-agent.ts';
import { OPEN_PHASES } from './letter-rules.ts';
import { testStall, WRITE } from '../../e2e/fixtures/market-mission.fixture.ts';
import { commitTo, git, phasesOf, SECRET } from '../../e2e/fixtures/missions.fixture.ts';

const skip = lacks({ bwrap: 'bubblewrap', git: 'git' });

test.skipIf(skip)(
  'no run lands, leaks a host path or a secret, or leaves its chain open',
  async () => {
    const { open, reopen, store, dir, home, slots, missions: first } = await testStall();
    let missions = first;
    const repo = join(dir, 'code');
    mkdirSync(repo);
    git(repo, 'init', '--quiet');
    commitTo(repo, { 'a.txt': 'one\n' });
    const leak = `at ${repo}/a.txt, "${home.keyFile}" and (/opt/hidden) with ${SECRET}`;
    const works = [
      [WRITE],
      [WRITE],
      ['nothing'],
      [WRITE, { error: leak }],
      [{ answer: leak }],
      ['quota'],
    ];
    const gates = [
      ['echo', leak],
      ['ls', leak],
      [join(dir, 'missing')],
      ['sh', '-c', 'kill -9 $$'],
    ];

    function startLocal({ work, gate, isRepo }) {
      const runner = { id: `runner ${dir}`, capability: 'build-runner', agent: 'tester' };
      missions.saveRunners([{ ...runner, gate_command: gate, workspace_allowlist: [dir] }]);
      const workspace = isRepo ? repo : join(dir, 'absent');
      return missions.compose({
        runnerId: runner.id,
        workspace,
        packet: `${leak}\n${script(...work)}`,
      });
    }
    const interruptions = {
      none: async () => {},
      stop: (id) => missions.stopMission(id),
      abandon: async (id) => missions.abandon(id, { code: 'withdrawn', sentence: leak }),
      restart: () => missions.stop().then(() => (missions = reopen())),
    };
    const runs = fc.record({
      isLocal: fc.boolean(),
      isRepo: fc.constantFrom(true, true, true, false),
      confidential: fc.boolean(),
      work: fc.constantFrom(...works),
      gate: fc.constantFrom(gates[0], ...gates),
      interruption: fc.constantFrom('none', 'none', ...Object.keys(interruptions)),
      at: fc.constantFrom('judging', 'executing', 'gate'),
    });

    const ends = new Set();
    const property = fc.asyncProperty(runs, async (plan) => {
      const { isLocal, work, confidential } = plan;
      const id = isLocal ? startLocal(plan) : open(work, { confidential, allowInline: true }).id;
      const toTheEnd = async () => {
        if (!isLocal)
          await missions
            .runMarketMission(id)
            .catch((error) => expect(error.code).toBe('shutting_down'));
        await missions.finished(id);
      };
      const running = toTheEnd();
      const reached = Promise.withResolvers();
      const look = () => missions.detail(id).phase === plan.at && reached.resolve();
      const cancel = store.onChange(look);
      look();
      await Promise.race([reached.promise, running]);
      cancel();
      await Promise.all([interruptions[plan.interruption](id), running]);
      await toTheEnd();

      const mission = missions.detail(id);
      const phases = phasesOf(mission);
      expect(phases.filter((phase) => !OPEN_PHASES.includes(phase))).toEqual([phases.at(-1)]);
      expect(['merge_wait', 'failed']).toContain(phases.at(-1));
      expect(JSON.stringify(mission.letters)).not.toMatch(RegExp(`${dir}|/opt/|/box/|${SECRET}`));
      expect([mission.damage, slots.free]).toEqual([undefined, 2]);
      ends.add(`${mission.kind} ${mission.phase}`);
    });
    const plain = { isRepo: true, gate: gates[0], interruption: 'none', at: 'judging' };
    const examples = [true, false].flatMap((isLocal) => [
      [{ ...plain, isLocal, work: [WRITE] }],
      [{ ...plain, isLocal, work: [{ error: leak }] }],
    ]);
    await fc.assert(property, { seed: 5, numRuns: 30, examples, endOnFailure: true });
    expect(ends.size).toBe(4);
    expect(store.all('SELECT * FROM mission_receipts')).toEqual([]);
  },
  240_000,
);
