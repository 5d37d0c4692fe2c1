// Do the mission's tests fail without its change? The gate is run again, on a tree that lacks it.
import { readFile } from 'node:fs/promises';
import { Problem } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import { GateLog } from './gate-log.ts';
import { filesOf } from './parts.ts';
import { localPlan } from './pipeline/local-plan.ts';
import { marketPlan } from './pipeline/market-plan.ts';
import { recordOf, termsOf } from './records.ts';
import { requireCommit } from './result.ts';
import type { Run } from './run.ts';
import { isTestPath, testsFailedOnAssertion } from './test-output.ts';
import type { RedProof } from '../api/views/missions.ts';

const CHECKS_ALLOWANCE_MS = 2 * 3_600_000;

/** The gate that the mission itself had. Gives the exit status, or -1 if it did not run to its end. */
async function runGate(run: Run, tree: string, log: GateLog): Promise<number> {
  const { store, clock } = run.parts;
  const deadline = clock.now() + CHECKS_ALLOWANCE_MS;
  const { source } =
    recordOf(store, run.id).kind === 'local'
      ? localPlan(run, termsOf(store, run.id, 'local'))
      : marketPlan(run, { ...termsOf(store, run.id, 'market'), deadline });
  const gate = await source.openGate(log);
  if (!gate)
    throw new Problem('no_checks', 'This job declared no checks, so it has no tests to run.');
  const verdict = await gate.run(tree);
  return verdict.passed ? 0 : (verdict.exitStatus ?? -1);
}

/** The base or the foil, with the mission's test changes. Undefined when that leaves nothing to try. */
async function treeToRun(run: Run, foil: string | undefined) {
  const { store, delivery } = run.parts;
  const record = recordOf(store, run.id);
  const commit = requireCommit(record);
  const repo = delivery.repo(run.id);
  const tests = (await repo.changes(commit)).map(({ path }) => path).filter(isTestPath);
  if (foil === undefined) {
    const where = 'With only the test changes';
    return tests.length > 0 ? { where, tree: await repo.baseWith(commit, tests) } : undefined;
  }
  if (record.kind !== 'local')
    throw new Problem('no_repository', "A foil comes from a local mission's own repository.");
  const onto = await repo.borrow(termsOf(store, run.id, 'local').workspace, foil);
  const how = tests.length > 0 ? 'with the test changes' : 'as it is, since no test file changed';
  const where = `On the foil ${onto.slice(0, 12)} ${how}`;
  return { where, tree: await repo.baseWith(commit, tests, onto) };
}

function judge(where: string, exitStatus: number, failedTests: string[]) {
  const verdict = (outcome: RedProof['outcome'], finding: string) => ({
    outcome,
    sentence: `${where}, ${finding}.`,
    failedTests: outcome === 'red' ? failedTests : [],
  });
  if (exitStatus === 0) return verdict('green', 'the gate still passes');
  if (exitStatus < 0) return verdict('inconclusive', 'the gate did not run to its end');
  return failedTests.length > 0
    ? verdict('red', `${count(failedTests.length, 'named test')} failed on an assertion`)
    : verdict(
        'inconclusive',
        `the gate ended with status ${exitStatus}, but no named test failed on an assertion`,
      );
}

async function prove(run: Run, foil: string | undefined): Promise<RedProof> {
  const against = foil === undefined ? 'test_changes' : 'foil';
  const found = await treeToRun(run, foil);
  if (!found)
    return { against, outcome: 'inconclusive', sentence: 'No test file changed.', failedTests: [] };
  const { proofLog } = filesOf(run.parts.home, run.id);
  const log = new GateLog(proofLog, run.announce);
  run.defer(() => log.close());
  const exitStatus = await runGate(run, found.tree, log);
  run.signal.throwIfAborted();
  const { artifactHash } = log.seal();
  const failed = testsFailedOnAssertion(await readFile(proofLog, 'utf8'));
  const verdict = judge(found.where, exitStatus, failed.map(run.letterWriter.scrub));
  return { against, ...verdict, exitStatus, artifactHash };
}

export async function runRedProof(run: Run, foil?: string): Promise<void> {
  const { slots } = run.parts;
  run.show('proving');
  await slots.take(run.id, run.signal);
  run.defer(() => slots.release(run.id));
  run.record({ redProof: await prove(run, foil) });
}
