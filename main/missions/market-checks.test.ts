import { describe, expect, test } from 'vitest';
import { lacks } from '../../e2e/support/needs.ts';
import { publicRepo } from '../../e2e/support/practice.ts';
import { declare, flakeFiles } from '../../e2e/fixtures/checks.fixture.ts';
import { DECLARATION_PATH } from '../protocol/declaration.ts';
import { sha256 } from './letter.ts';
import { onBase, testStall, WRITE } from '../../e2e/fixtures/market-mission.fixture.ts';
import { phasesOf } from '../../e2e/fixtures/missions.fixture.ts';

const CHECK = '. ./tests/check.sh';
const NEEDS_FIX = `test -f fixed.txt || { printf 'FAIL: test_fixed (a)\\nAssertionError: %s-marker\\n' unfixed; exit 3; }`;

async function checked(files = {}) {
  const stall = await testStall();
  const declaration = declare({ kind: 'nix-flake', flake_path: '.' }, { commands: [CHECK] });
  const base = { ...flakeFiles(), ...declaration, 'tests/check.sh': NEEDS_FIX, ...files };
  const terms = onBase(await publicRepo(stall.server, base));
  return { ...stall, run: (steps, more = {}) => stall.run(steps, { ...terms, ...more }) };
}

describe.skipIf(lacks({ bwrap: 'bubblewrap', git: 'git', nix: 'nix-bin' }))(
  'declared checks',
  () => {
    test('[9.3 repair-then-deliver accepts] the agent sees the failure, mends it, and the pass is attested', async () => {
      const { run, remote, prompts, missions } = await checked();
      const mend = { ifFile: 'out.txt', run: [{ write: 'fixed.txt' }], otherwise: [WRITE] };
      const { id, order, outcome, mission } = await run([mend]);
      expect(phasesOf(mission)).toEqual([
        'judging',
        'executing',
        'gate',
        'executing',
        'gate',
        'merge_wait',
      ]);
      expect(remote('show', `${outcome.commit}:MAXPLAYER_CHECKS_ATTESTATION`)).toContain(
        order.jobHash,
      );
      const [, repair] = await prompts(id);
      expect([repair.startsWith(order.task), repair.includes('unfixed-marker')]).toEqual([
        true,
        true,
      ]);
      const { text } = await missions.gateLog(id);
      expect(mission.head.gate).toEqual({
        command: `sh -c ${CHECK}`,
        exit_status: 0,
        artifact_hash: `sha256:${sha256(text)}`,
      });
      expect([outcome.usage.inputTokens, outcome.usage.costUsd]).toEqual([240, 0.5]);
    }, 240_000);

    test('[9.3 repair-then-deliver refuses] a tree that still fails is neither attested nor pushed, though the agent removed the declaration', async () => {
      const { run, pushedCommits, prompts, missions, delivery } = await checked();
      const { id, outcome, mission } = await run([WRITE, { shell: `rm -f ${DECLARATION_PATH}` }]);
      expect(outcome).toEqual({
        kind: 'failed',
        code: 'execution_failed',
        reason: expect.anything(),
      });
      expect([mission.head.gate.exit_status, (await prompts(id)).length, pushedCommits()]).toEqual([
        3,
        3,
        '',
      ]);
      expect((await missions.diff(id)).patch).toContain('+the work');
      const saved = delivery.repo(id).files(mission.resultCommit);
      expect(await saved.has('MAXPLAYER_EXECUTION_SENTINEL')).toBe(true);
      expect(await saved.has('MAXPLAYER_CHECKS_ATTESTATION')).toBe(false);
    }, 240_000);

    test("a private job's checks stay out of its letters, and can give a red proof", async () => {
      const { run, missions } = await checked({ 'tests/check.sh': 'true' });
      const steps = [{ write: 'tests/check.sh', text: NEEDS_FIX }, { write: 'fixed.txt' }];
      const { id, mission } = await run(steps, { confidential: true });
      expect(mission.phase).toBe('merge_wait');
      expect(JSON.stringify(mission.letters)).not.toMatch(/check\.sh|base:|stdout_excerpt/);
      const { redProof } = await missions.grade(id, { redProof: true });
      expect(redProof).toMatchObject({ outcome: 'red', failedTests: ['test_fixed'] });
    }, 240_000);

    test('[9.1 checks-before-work accepts] a base that declares nothing is delivered with no attestation', async () => {
      const { run, server, remote } = await testStall();
      const { outcome } = await run([WRITE], onBase(await publicRepo(server, { 'a.txt': 'one' })));
      expect(remote('ls-tree', '--name-only', outcome.commit)).toBe(
        'MAXPLAYER_EXECUTION_SENTINEL\na.txt\nout.txt',
      );
    });

    test('checks with no environment fail the job, unless they are optional: then it goes out unattested, with a note', async () => {
      const { run, remote } = await checked({ 'flake.lock': 'not a lock' });
      expect((await run([WRITE])).outcome).toMatchObject({ detail: 'env_unprovisionable' });
      const { outcome, mission } = await run([WRITE], { checksOptional: true });
      expect(remote('ls-tree', '--name-only', outcome.commit)).not.toContain('ATTESTATION');
      expect(mission.unchecked.sentence).toMatch(/^The declared checks were not run.*flake/);
    }, 240_000);

    test('[9.1 checks-before-work refuses] a broken declaration fails the job before any turn', async () => {
      const { run, prompts } = await checked({ [DECLARATION_PATH]: 'schema = "one"' });
      const { id, outcome } = await run([WRITE], { checksOptional: true });
      expect(outcome).toMatchObject({ code: 'execution_failed', detail: 'env_unprovisionable' });
      expect(await prompts(id)).toEqual([]);
    });
  },
);
