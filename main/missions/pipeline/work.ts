// From a task to a checked commit or an answer. Nothing here leaves the computer.
import type { Snapshot, Workspace } from '../../git/workspace.ts';
import {
  explain,
  type Problem,
  problemFrom,
  type Reason,
  reasonOf,
} from '../../platform/problem.ts';
import { count, oneLine } from '../../platform/text.ts';
import { blamesFullDisk, despiteFullDisk, waitForRoom } from '../full-disk.ts';
import { sha256 } from '../letter.ts';
import { type GateRun, recordOf } from '../records.ts';
import type { Run } from '../run.ts';
import type { Gate, NotPassed, Objections, Passed, Plan, Result, StartSpec } from './plan.ts';
import * as prompts from './prompts.ts';
import { Worker } from './worker.ts';

const MOST_MENDS = 2;

type Files = Snapshot & { isEmpty: boolean };

export class Work {
  workspace?: Workspace;
  /** The gate that the mission's failure comes from, if it does. */
  failedGate?: GateRun;
  /** The folder holds the only copy of something, and stays for the next start or for retention. */
  keepsFolder = false;
  readonly #run: Run;
  readonly #plan: Plan;
  #worker?: Worker;
  #spec?: StartSpec;
  #carries = false;
  /** The last snapshot, until the agent has another turn. */
  #files?: Promise<Files>;
  #mends = 0;
  #askedAboutRisks = false;

  constructor(run: Run, plan: Plan) {
    this.#run = run;
    this.#plan = plan;
  }

  async produce(): Promise<Result> {
    const run = this.#run;
    const { source, destination } = this.#plan;
    const { phase } = recordOf(run.parts.store, run.id);
    const workspace = await this.#open();
    const gate = await source.openGate(run.gateLog);
    await source.setUp(workspace);
    await run.advance(
      { phase: 'executing' },
      { hasCheckout: true, deadline: source.stepDeadline() },
    );
    this.keepsFolder = true;
    if (source.agent) this.#worker = new Worker(run, source, source.agent, workspace);
    let message = await this.#ask(phase === 'judging' ? undefined : prompts.AFTER_A_CRASH);

    for (let repairs = 0; ;) {
      let files = await this.#snapshot(workspace);
      if (files.isEmpty) {
        const instead = await destination.withoutChanges(message, workspace);
        if (instead) return this.#answer(instead.answer);
        this.#files = undefined;
        files = await this.#snapshot(workspace);
      }
      const { faults, risks } = await this.#review(workspace, files);
      if (faults[0]) {
        const sentence = faults.map((fault) => fault.sentence).join(' ');
        if (!this.#worker || this.#mends++ === MOST_MENDS)
          throw problemFrom({ ...faults[0], sentence });
        message = await this.#ask(prompts.mendFaults([...faults, ...risks]));
        continue;
      }
      if (risks.length > 0) files = await this.#mendRisks(workspace, files, risks);
      if (!gate) return this.#accept(workspace, files);

      run.show('gate');
      await run.advance({ phase: 'gate' }, { deadline: source.stepDeadline() });
      const startedAt = run.parts.clock.now();
      const verdict = await this.#runGate(gate, files.tree, repairs);
      if (verdict.passed) return this.#accept(workspace, files, { gate, startedAt, ...verdict });
      if (!this.#worker || verdict.output === undefined || repairs++ === source.repairs)
        throw await this.#gateFailed(verdict, startedAt);
      await run.advance({ phase: 'executing' }, { repairs, deadline: source.stepDeadline() });
      const text = `The gate is red, so the work goes back to the agent: repair ${repairs} of ${source.repairs}.`;
      run.transcript.add({ kind: 'note', text });
      const note = prompts.mendGate(verdict.command, verdict.output);
      message = await this.#ask(note).catch(async (error: unknown) => {
        // A command that exits with an error has only given up, and the gate is still the cause.
        throw reasonOf(error).code === 'agent_failed'
          ? await this.#gateFailed(verdict, startedAt)
          : error;
      });
    }
  }

  /** After a failure: takes what the agent has written since the last snapshot. */
  async takeFiles(): Promise<void> {
    if (this.workspace && this.keepsFolder) await this.#snapshot(this.workspace);
  }

  /** Why a failure may be the cluster's doing, and not the work's. */
  async interruption(): Promise<Reason | undefined> {
    return this.failedGate ? undefined : this.workspace?.box.interruption?.();
  }

  /** Saves what can still be read from an interrupted box, so that `produce` goes on in a new one. */
  async leaveBox(): Promise<void> {
    await this.#files?.catch(() => (this.#files = undefined));
    await this.#worker?.close();
    await this.takeFiles().catch(() => {});
    await this.workspace?.box.close();
    this.workspace = this.#worker = this.#files = undefined;
    this.keepsFolder = false;
    this.#run.record({ hasCheckout: false });
  }

  /** A second box starts from the same base as the first. */
  async #startSpec(): Promise<StartSpec> {
    const { source } = this.#plan;
    if (!this.#spec) return (this.#spec = await source.start());
    return { ...this.#spec, deadline: Math.max(this.#spec.deadline, source.stepDeadline()) };
  }

  async #open(): Promise<Workspace> {
    const run = this.#run;
    const { store, delivery } = run.parts;
    run.show('preparing');
    const { offerId: reservation, facts } = recordOf(store, run.id);
    const tree = facts.savedTree;
    const spec = await this.#startSpec();
    const carried = tree ? { gitDir: delivery.repo(run.id).gitDir, tree } : spec.sources.carried;
    const sources = { ...spec.sources, carried };
    this.#carries = carried !== undefined;
    const workspace = await delivery.openWorkspace({
      ...spec,
      sources,
      missionId: run.id,
      reservation,
      signal: run.signal,
      onRefused: run.noteRefused,
    });
    this.workspace = workspace;
    run.learn({ placement: workspace.box.placement });
    for (const notice of workspace.notices)
      run.transcript.add({ kind: 'note', text: explain(notice) });
    run.defer(async () => {
      await this.#worker?.close();
      await (this.keepsFolder ? workspace.box.close() : workspace.close());
    });
    return workspace;
  }

  async #review(workspace: Workspace, files: Files): Promise<Objections> {
    const { faults, risks } = await this.#plan.destination.review(files.tree);
    return { faults: [...faults, ...(await workspace.whyUndeliverable(files))], risks };
  }

  async #ask(note: string | undefined): Promise<string> {
    this.#files = undefined;
    return (await this.#worker?.work(note)) ?? '';
  }

  #snapshot(workspace: Workspace): Promise<Files> {
    const run = this.#run;
    return (this.#files ??= workspace.snapshot().then(async (snapshot) => {
      const { tree, unchanged, leftovers, leftOut } = snapshot;
      const isEmpty = this.#carries
        ? (await run.parts.delivery.repo(run.id).changes(tree)).length === 0
        : unchanged;
      run.learn({ savedTree: isEmpty ? undefined : tree, leftovers, unreadable: leftOut });
      if (leftOut.length > 0) {
        const text = `The checkout is kept, since these could not be saved: ${oneLine(leftOut.join(', '))}`;
        run.transcript.add({ kind: 'note', text });
      }
      return { ...snapshot, isEmpty };
    }));
  }

  /** V2.22. The work can go out as it is, so this one turn gets half the time and may fail. */
  async #mendRisks(workspace: Workspace, files: Files, risks: Reason[]): Promise<Files> {
    const run = this.#run;
    const { source } = this.#plan;
    if (!this.#worker || this.#askedAboutRisks) return files;
    this.#askedAboutRisks = true;
    this.#files = undefined;
    const halfway = Math.round((run.parts.clock.now() + source.stepDeadline()) / 2);
    const { failure } = await this.#worker.turn(prompts.mendRisks(risks), halfway);
    if (failure) return files;
    const mended = await this.#snapshot(workspace);
    const isWorse = mended.isEmpty || (await this.#review(workspace, mended)).faults.length > 0;
    return isWorse ? files : mended;
  }

  /** A gate that a full disk ended says nothing about the work, so it gets one more run. */
  async #runGate(gate: Gate, tree: string, repairs: number): Promise<Passed | NotPassed> {
    const run = this.#run;
    run.gateLog.beginPart(repairs > 0 ? `The gate, after repair ${repairs}` : 'The gate');
    const runOnce = () => despiteFullDisk(run, () => gate.run(tree));
    const verdict = await runOnce();
    if (verdict.passed || !blamesFullDisk(verdict.output ?? verdict.reason.sentence))
      return verdict;
    await waitForRoom(run);
    run.gateLog.beginPart('The gate again, since it ran out of disk space');
    return runOnce();
  }

  async #gateFailed(
    { reason, command, exitStatus }: NotPassed,
    startedAt: number,
  ): Promise<Problem> {
    if (exitStatus !== undefined)
      this.failedGate = await this.#run.sealGate({ type: 'test', command, exitStatus, startedAt });
    return problemFrom(reason);
  }

  async #answer(answer: string): Promise<Result> {
    const run = this.#run;
    const startedAt = run.parts.clock.now();
    const size = count(Buffer.byteLength(answer), 'byte');
    run.gateLog.write(`No file changed. The answer is ${size}: sha256:${sha256(answer)}\n`);
    const command = 'boxseat: verify the answer';
    const gate = await run.sealGate({ type: 'structural', command, exitStatus: 0, startedAt });
    await run.advance({ phase: 'gate' });
    return { answer, gate };
  }

  /** A commit is recorded beside a green gate only once its receiver's verification has passed. */
  async #accept(
    workspace: Workspace,
    files: Files,
    checked?: { gate: Gate; startedAt: number; attestation?: string },
  ): Promise<Result> {
    const run = this.#run;
    const { destination } = this.#plan;
    const attestation = checked?.attestation;
    const { risks: reviewRisks } = await destination.review(files.tree);
    const commit = await workspace.commit(files, { ...destination.commitPlan(), attestation });
    const startedAt = checked?.startedAt ?? run.parts.clock.now();
    run.gateLog.write(await destination.verify(commit, attestation));
    const gate = await run.sealGate({
      type: checked ? 'test' : 'structural',
      command: checked?.gate.command || 'boxseat: verify the delivery',
      exitStatus: 0,
      startedAt,
    });
    const { leftovers, isEmpty: unchanged } = files;
    const facts = { commit, gate, reviewRisks, leftovers, unchanged, hasCheckout: false };
    if (checked) await despiteFullDisk(run, () => run.record(facts));
    else await run.advance({ phase: 'gate' }, facts);
    return { commit, gate };
  }
}
