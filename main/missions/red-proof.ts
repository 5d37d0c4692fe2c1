// Do the mission's tests fail without its change? The gate is run again, on a tree that lacks it.
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { removeFolder } from '../platform/folders.ts';
import { Problem } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import { exitStatusOf, runConfined } from './confined-command.ts';
import { GateLog } from './gate-log.ts';
import { filesOf } from './parts.ts';
import { recordOf, termsOf } from './records.ts';
import { requireCommit } from './result.ts';
import type { Run } from './run.ts';
import { isTestPath, testsFailedOnAssertion } from './test-output.ts';
import type { RedProof } from './views.ts';

const CHECKS_ALLOWANCE_MS = 2 * 3_600_000;

/** Gives the exit status, or -1 if the gate did not run to its end. */
type Gate = (run: Run, tree: string, log: GateLog) => Promise<number>;

const runnersGate: Gate = async (run, tree, log) => {
  const { store, home, delivery, sandbox } = run.parts;
  const { gate_command: argv, timeout_secs } = termsOf(store, run.id, 'local').runner;
  const hostDir = join(filesOf(home, run.id).dir, 'red-proof');
  await removeFolder(hostDir);
  await mkdir(hostDir, { recursive: true });
  run.defer(() => removeFolder(hostDir));
  await delivery.repo(run.id).exportTree(tree, hostDir);
  const box = await sandbox.open({ id: `${run.id}-proof`, hostDir });
  run.defer(() => box.close());
  const command = { argv, timeoutMs: timeout_secs * 1000, signal: run.signal };
  return exitStatusOf(await runConfined(box, command, log.write));
};

const declaredChecks: Gate = async (run, tree, log) => {
  const { store, clock, delivery, checks } = run.parts;
  const { sources, jobHash } = termsOf(store, run.id, 'market');
  const repo = delivery.repo(run.id);
  const deadline = clock.now() + CHECKS_ALLOWANCE_MS;
  const context = { deadline, signal: run.signal, onOutput: log.write };
  const suite = sources.base && (await checks.open(run.id, repo.files(sources.base.oid), context));
  if (!suite)
    throw new Problem('no_checks', 'This job declared no checks, so it has no tests to run.');
  run.defer(() => suite.close());
  const exportTo = (dir: string) => repo.exportTree(tree, dir);
  const outcome = await suite.run({ tree, jobHash, exportTo }, context);
  if (outcome.verdict === 'indeterminate') return -1;
  return outcome.verdict === 'fail' ? outcome.exitCode : 0;
};

/** The base with only the test changes, or the foil. Undefined when no test changed. */
async function treeToRun(run: Run, foil: string | undefined): Promise<string | undefined> {
  const { store, delivery } = run.parts;
  const record = recordOf(store, run.id);
  const commit = requireCommit(record);
  const repo = delivery.repo(run.id);
  if (foil === undefined) {
    const tests = (await repo.changes(commit)).map(({ path }) => path).filter(isTestPath);
    return tests.length > 0 ? repo.baseWith(commit, tests) : undefined;
  }
  if (record.kind === 'local') return repo.borrow(termsOf(store, run.id, 'local').workspace, foil);
  throw new Problem('no_repository', "A foil comes from a local mission's own repository.");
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
  const { store, home } = run.parts;
  const against = foil === undefined ? 'test_changes' : 'foil';
  const tree = await treeToRun(run, foil);
  if (!tree)
    return { against, outcome: 'inconclusive', sentence: 'No test file changed.', failedTests: [] };
  const { proofLog } = filesOf(home, run.id);
  const log = new GateLog(proofLog);
  run.defer(() => log.close());
  const gate = recordOf(store, run.id).kind === 'local' ? runnersGate : declaredChecks;
  const exitStatus = await gate(run, tree, log);
  run.signal.throwIfAborted();
  const { artifactHash } = log.seal();
  const failed = testsFailedOnAssertion(await readFile(proofLog, 'utf8')).map(
    run.letterWriter.scrub,
  );
  const where =
    foil === undefined ? 'With only the test changes' : `On the foil ${tree.slice(0, 12)}`;
  return { against, ...judge(where, exitStatus, failed), exitStatus, artifactHash };
}

export async function runRedProof(run: Run, foil?: string): Promise<void> {
  const { slots } = run.parts;
  await slots.take(run.id, run.signal);
  run.defer(() => slots.release(run.id));
  run.record({ redProof: await prove(run, foil) });
}
