// Every mission runs through here, whoever asked for it and wherever its result goes.
import { readFile } from 'node:fs/promises';
import { explain, Problem, problemFrom, type Reason, reasonOf } from '../../platform/problem.ts';
import { retry } from '../../platform/retry.ts';
import { despiteFullDisk } from '../full-disk.ts';
import { lastLines } from '../gate-log.ts';
import { sha256 } from '../letter.ts';
import { headOf } from '../letter-store.ts';
import { SHUTTING_DOWN } from '../live-runs.ts';
import { filesOf } from '../parts.ts';
import { type GateRun, recordOf } from '../records.ts';
import type { Run } from '../run.ts';
import type { Plan, Result } from './plan.ts';
import { MOST_BOXES } from './runner-gate.ts';
import { commitSavedWork, takeLeftWork } from './saved-work.ts';
import { Work } from './work.ts';

/** A result that was recorded before a restart. It needs no agent again. */
function recordedResult(run: Run): Result | undefined {
  const { commit, gate } = recordOf(run.parts.store, run.id).facts;
  return commit && gate?.exitStatus === 0 ? { commit, gate } : undefined;
}

/** A gate that died with the process did run, and its log is what it had written by then. */
async function killedGate(run: Run, command: string): Promise<GateRun> {
  const { store, home } = run.parts;
  const startedAt = Date.parse(headOf(store, run.id).letter.updated_at);
  const log = await readFile(filesOf(home, run.id).gateLog).catch(() => '');
  const evidence = { artifactHash: `sha256:${sha256(log)}`, excerpt: lastLines(log.toString()) };
  return { type: 'test', command, exitStatus: -1, startedAt, endedAt: startedAt + 1, ...evidence };
}

async function produce(run: Run, { source, destination }: Plan, work: Work): Promise<Result> {
  const { phase } = recordOf(run.parts.store, run.id);
  if (phase === 'judging') return work.produce();
  run.show('preparing');
  await despiteFullDisk(run, () => takeLeftWork(run)).catch((error: unknown) => {
    if (!destination.resumes || run.storeFailed || run.signal.aborted) throw error;
    // The buyer is better served by work that is done again than by none.
    run.parts.log.warn(`Mission ${run.id} starts afresh (${reasonOf(error).code}).`);
    run.record({ savedTree: undefined, hasCheckout: false });
  });
  if (destination.resumes) return work.produce();
  const gate = phase === 'gate' && source.gateCommand;
  if (gate) work.failedGate = await killedGate(run, gate);
  throw new Problem(
    'interrupted',
    `Boxseat ended without warning while the ${gate ? 'gate' : 'agent'} was running.`,
    { fix: 'Follow up to go on from what was saved, or retry it.' },
  );
}

/** A Pod that was evicted or cut off is replaced, and the work goes on from what could be saved. */
async function produceAndDeliver(run: Run, plan: Plan, work: Work) {
  for (let boxes = 1; ; boxes++) {
    try {
      const recorded = recordedResult(run);
      if (recorded) run.defer(() => run.parts.delivery.discardWork(run.id));
      const result = recorded ?? (await (boxes === 1 ? produce(run, plan, work) : work.produce()));
      run.signal.throwIfAborted();
      return { gate: result.gate, ...(await plan.destination.deliver(result, work.workspace)) };
    } catch (error) {
      const cause = !run.signal.aborted && !run.storeFailed && (await work.interruption());
      if (!cause) throw error;
      if (boxes === MOST_BOXES) throw problemFrom(cause);
      run.parts.log.warn(`Mission ${run.id} goes on in a new Pod. ${cause.sentence}`);
      run.transcript.add({
        kind: 'note',
        text: `${cause.sentence} The work goes on in a new Pod.`,
      });
      await work.leaveBox();
    }
  }
}

/** True once all that the agent wrote is in our own git directory. */
async function saveWork(run: Run, plan: Plan, work: Work, hasEnded: boolean): Promise<boolean> {
  try {
    await work.takeFiles();
    if (hasEnded)
      await despiteFullDisk(run, () => commitSavedWork(run, plan.destination.commitPlan()));
    run.learn({ hasCheckout: false });
    return true;
  } catch (error) {
    run.parts.log.warn(`The work of mission ${run.id} is not saved (${reasonOf(error).code}).`);
    return false;
  }
}

async function tellFailure(run: Run, { destination }: Plan, reason: Reason, gate?: GateRun) {
  const { store, clock, log } = run.parts;
  const { confidential } = recordOf(store, run.id).facts;
  log.warn(`Mission ${run.id} failed: ${confidential ? reason.code : explain(reason)}`);
  const ran = gate && { gate, failedOutput: run.parts.redact(gate.excerpt) };
  const facts = { outcome: destination.failed(reason), ...ran };
  // A full disk delays the last letter. A mission that resumes is tried again by whoever waits.
  const signal = run.signal.aborted || destination.resumes ? undefined : run.signal;
  await retry(async () => run.tell({ phase: 'failed', reason, gate }, facts), {
    clock,
    signal,
    shouldRetry: () => signal !== undefined && run.storeFailed,
  });
}

/** Returns whether the work was saved. */
async function fail(run: Run, plan: Plan, work: Work, error: unknown): Promise<boolean> {
  const { resumes } = plan.destination;
  if (run.storeFailed && resumes) throw error;
  const reason = run.causeOf(error);
  const phaseNow = () => recordOf(run.parts.store, run.id).phase;
  const goesOnLater =
    reason.code === SHUTTING_DOWN && (resumes ? phaseNow() !== 'failed' : phaseNow() === 'judging');
  const isSaved = await saveWork(run, plan, work, !goesOnLater);
  // It was abandoned meanwhile if it has failed already.
  if (goesOnLater || phaseNow() === 'failed') run.record({});
  else await tellFailure(run, plan, reason, work.failedGate);
  return isSaved;
}

/**
 * Runs the mission, or takes it up from what was recorded. It ends in `merge_wait` or `failed`,
 * unless Boxseat is closing and it can go on later. It rejects only if the store fails.
 */
export async function runMission(run: Run, plan: Plan, ready?: Promise<void>): Promise<void> {
  const { store } = run.parts;
  const work = new Work(run, plan);
  let isSaved = true;
  try {
    await ready;
    const { gate, scope, outcome } = await produceAndDeliver(run, plan, work);
    await run.advance({ phase: 'merge_wait', gate, scope }, { outcome, hasCheckout: false });
  } catch (error) {
    isSaved = await fail(run, plan, work, error);
  }
  const { unreadable = [] } = recordOf(store, run.id).facts;
  work.keepsFolder &&= !isSaved || unreadable.length > 0;
}
