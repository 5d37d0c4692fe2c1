// A task of the operator's own: their repository and runner, and a result that waits to be landed.
import { carryUncommitted, repositoryAt } from '../../git/operator-repo.ts';
import { filesWithMarkers, rebaseInto } from '../../git/rebase.ts';
import type { Workspace } from '../../git/workspace.ts';
import { unixNow } from '../../platform/clock.ts';
import { Problem, problemFrom, type Reason } from '../../platform/problem.ts';
import { oneLine } from '../../platform/text.ts';
import { scopeOf } from '../blocks.ts';
import type { GateLog } from '../gate-log.ts';
import { sha256 } from '../letter.ts';
import { headOf } from '../letter-store.ts';
import { gateCheckoutOf } from '../parts.ts';
import { type LocalTerms, recordOf } from '../records.ts';
import { requireCommit } from '../result.ts';
import type { Run } from '../run.ts';
import { contractOf, requireWholeGate } from '../runners.ts';
import type { Gate, Plan, Source, WorkDestination } from './plan.ts';
import { WORK_ALONE } from './prompts.ts';
import { checkoutSpec, gateCommandOf, runInCleanCheckout, runSetup } from './runner-gate.ts';

export const DEFAULT_REPAIRS = 2;

function recorded<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Problem('bug', 'The mission has not pinned its base.');
  return value;
}

class LocalSource implements Source {
  readonly task: string;
  readonly agent: Source['agent'];
  readonly env: Source['env'];
  readonly repairs: number;
  readonly gateCommand: string;
  readonly #run: Run;
  readonly #terms: LocalTerms;
  #setupNote?: string;

  constructor(run: Run, terms: LocalTerms) {
    const { runner } = terms;
    this.#run = run;
    this.#terms = terms;
    this.task = terms.packet;
    if (!terms.gateOnly)
      this.agent = runner.agent ? { id: runner.agent } : { command: runner.command ?? [] };
    this.env = runner.env;
    this.repairs = runner.repairs ?? DEFAULT_REPAIRS;
    this.gateCommand = gateCommandOf(runner);
  }

  stepDeadline(): number {
    return this.#run.parts.clock.now() + this.#terms.runner.timeout_secs * 1000;
  }

  async start() {
    const { id, parts } = this.#run;
    const { workspace: repoDir, runner, baseBranch } = this.#terms;
    requireWholeGate(runner);
    const { tip, branch } = await repositoryAt(repoDir, baseBranch);
    const { block_id } = headOf(parts.store, id).letter;
    const block = { id: block_id, repository: repoDir, tip, gate: contractOf(runner) };
    this.#run.learn({ base: tip, targetBranch: branch, scope: scopeOf(parts.store, block) });
    const { gitDir } = parts.delivery.repo(id);
    await parts.delivery.forget(id);
    const tree = await this.#startingTree(gitDir, tip);
    return checkoutSpec({ parts, runner, repoDir }, tip, tree ? { gitDir, tree } : undefined);
  }

  /** Earlier work on top of the branch as it is now, or the operator's uncommitted changes. */
  async #startingTree(gitDir: string, tip: string): Promise<string | undefined> {
    const { store, delivery, env } = this.#run.parts;
    const { workspace: repoDir, includeUncommitted, gateOnly } = this.#terms;
    const { continues } = this.#run.facts;
    if (!continues) {
      if (!includeUncommitted) return undefined;
      const carried = await carryUncommitted(repoDir, tip, gitDir, env);
      this.#run.learn({ notCarried: carried.leftovers });
      return carried.tree;
    }
    const before = recordOf(store, continues);
    const earlier = { repo: delivery.repo(continues), commit: requireCommit(before) };
    const { tree, conflicts: found } = await rebaseInto(gitDir, earlier, { repoDir, tip });
    const unresolved = await filesWithMarkers(gitDir, tree, before.facts.conflicts ?? []);
    const conflicts = [...new Set([...found, ...unresolved])];
    this.#run.learn({ conflicts });
    if (conflicts.length === 0 || !gateOnly) return tree;
    const files = oneLine(conflicts.join(', '));
    throw new Problem('conflict', `The result conflicts with the branch in ${files}.`, {
      fix: 'Follow up on the earlier mission so that the agent resolves it, or export its branch and merge that yourself.',
    });
  }

  #job(log: GateLog) {
    const { parts, signal, noteRefused: onRefused } = this.#run;
    return {
      parts,
      signal,
      onRefused,
      log,
      runner: this.#terms.runner,
      repoDir: this.#terms.workspace,
    };
  }

  /** A setup that fails on the base would fail the gate too, so no model is paid. */
  async setUp({ box }: Workspace): Promise<void> {
    if (!this.agent) return;
    const failure = await runSetup(this.#job(this.#run.gateLog), box);
    if (!failure) return;
    const mayBeMended = this.#run.facts.continues && failure.output !== undefined;
    if (!mayBeMended) {
      this.#run.learn({ failedOutput: this.#run.parts.redact(this.#run.gateLog.excerpt) });
      throw problemFrom(failure.reason);
    }
    this.#setupNote = `The setup failed on the work so far. Its output ended with:\n${failure.output}`;
  }

  async openGate(log: GateLog): Promise<Gate> {
    const { id, parts, facts } = this.#run;
    const { gitDir } = parts.delivery.repo(id);
    const checkout = { id: gateCheckoutOf(id), base: recorded(facts.base) };
    return {
      command: this.gateCommand,
      run: (tree) => runInCleanCheckout(this.#job(log), { ...checkout, carried: { gitDir, tree } }),
    };
  }

  notes() {
    const { setup } = this.#terms.runner;
    const conflicts = this.#run.facts.conflicts?.map((path) => JSON.stringify(path)).join(', ');
    return [
      `Do the task above in the current folder. ${WORK_ALONE}`,
      conflicts &&
        `The branch has moved, and the work so far now conflicts with it in ${conflicts}. Resolve the conflicts, keeping what both sides meant, and remove the markers.`,
      setup && (this.#setupNote ?? `This setup has already run here: ${setup}`),
      `Afterwards this check runs on a clean checkout of your work: ${this.gateCommand}`,
    ];
  }
}

function operator(run: Run, { packet, runner }: LocalTerms): WorkDestination {
  const { delivery, pubkey: seller, clock } = run.parts;
  const repo = delivery.repo(run.id);
  return {
    resumes: false,
    withoutChanges: async () => {},
    async review(tree) {
      const faults: Reason[] = [];
      for (const path of await filesWithMarkers(repo.gitDir, tree, run.facts.conflicts ?? [])) {
        faults.push({ code: 'conflict', sentence: `${path} still holds conflict markers.` });
      }
      const changed = runner.copy_files?.length ? await repo.changes(tree) : [];
      for (const { path } of changed.filter((file) => runner.copy_files?.includes(file.path))) {
        const sentence = `${path} was copied in for the tests, and must not be in the result.`;
        faults.push({ code: 'copied_file', sentence, fix: 'Have git ignore it.' });
      }
      return { faults, risks: [] };
    },
    commitPlan: () => ({
      task: packet,
      seller,
      authoredAt: unixNow(clock),
      jobHash: sha256(packet),
    }),
    verify: async () => '',
    deliver: async () => ({ scope: recorded(run.facts.scope) }),
    failed: () => undefined,
  };
}

export function localPlan(run: Run, terms: LocalTerms): Plan {
  return { source: new LocalSource(run, terms), destination: operator(run, terms) };
}
