// From an awarded order to a verified commit or an answer. Nothing here leaves the computer.
import type { TurnFailure } from '../agents/agent.ts';
import type { CheckContext } from '../sandbox/environments/types.ts';
import type { CheckSuite } from './checks/checks.ts';
import { Problem, problemFrom, type Reason } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import type { Snapshot, Workspace } from '../git/workspace.ts';
import { inlineAnswerFits, inlineAnswerIn } from '../protocol/inline.ts';
import { sha256 } from './letter.ts';
import { refuseIf } from './letter-rules.ts';
import type { MarketOrder, MarketOutcome } from './market-order.ts';
import * as prompts from './prompts.ts';
import type { GateRun } from './records.ts';
import type { Run } from './run.ts';

const MOST_ATTEMPTS = 3;
const MOST_REPAIRS = 2;
const WORTH_ANOTHER_ATTEMPT: TurnFailure[] = ['agent_crashed', 'agent_error'];

export type Failure = Omit<Extract<MarketOutcome, { kind: 'failed' }>, 'kind' | 'reason'>;
type Product = { gate: GateRun } & ({ answer: string } | { commit: string; workspace: Workspace });

const EXECUTION_FAILED: Failure = { code: 'execution_failed' };

export class MarketWork {
  /** What the buyer is told if the present step fails. */
  failure = EXECUTION_FAILED;
  /** Checks that failed for good, and their tree: saved for the operator to read, and never pushed. */
  rejected?: { gate: GateRun; commit: string };
  readonly #run: Run;
  readonly #order: MarketOrder;
  readonly #context: CheckContext;
  #suite?: CheckSuite;
  #reviewed?: { tree: string; risks: Reason[] };
  #crashes = 0;

  constructor(run: Run, order: MarketOrder) {
    this.#run = run;
    this.#order = order;
    const onOutput = (chunk: Uint8Array) => run.gateLog.write(chunk);
    this.#context = { deadline: order.deadline, signal: run.signal, onOutput };
  }

  async produce(): Promise<Product> {
    const run = this.#run;
    const workspace = await this.#prepare();
    run.tell({ phase: 'executing' });
    const message = await this.#work(workspace);
    let snapshot = await workspace.snapshot();
    if (snapshot.unchanged) return this.#answer(message);
    if (this.#order.reviewed) snapshot = await this.#mendRisks(workspace, snapshot);
    return this.#suite
      ? this.#check(workspace, snapshot, this.#suite)
      : this.#save(workspace, snapshot);
  }

  get #repo() {
    return this.#run.parts.delivery.repo(this.#run.id);
  }

  get #checkCommands(): string | undefined {
    return this.#suite?.commands.map((argv) => argv.join(' ')).join(' && ');
  }

  #requireTimeLeft(): void {
    const isLate = this.#run.parts.clock.now() >= this.#order.deadline;
    refuseIf(isLate, 'timeout', "The job's deadline passed before the work could be finished.");
  }

  async #prepare(): Promise<Workspace> {
    const run = this.#run;
    const { sources, destination, deadline } = this.#order;
    this.#requireTimeLeft();
    run.show('preparing');
    const spec = { missionId: run.id, sources, destination, deadline, signal: run.signal };
    const workspace = await run.parts.delivery.openWorkspace(spec);
    run.defer(() => workspace.close());
    if (!sources.base) return workspace;
    this.failure = { ...EXECUTION_FAILED, detail: 'env_unprovisionable' };
    const base = this.#repo.files(sources.base.oid);
    this.#suite = await run.parts.checks.open(run.id, base, this.#context);
    run.defer(() => this.#suite?.close());
    this.failure = EXECUTION_FAILED;
    return workspace;
  }

  #turn({ box }: Workspace, followUp: string | undefined, deadline = this.#order.deadline) {
    const prompt = prompts.marketPrompt(this.#order, this.#checkCommands, followUp);
    return this.#run.agentTurn(this.#order.agentId, box, prompt, deadline);
  }

  /** Returns the agent's last message. */
  async #work(workspace: Workspace, followUp?: string): Promise<string> {
    for (let note = followUp; ; note = followUp ?? prompts.AFTER_A_CRASH) {
      this.#requireTimeLeft();
      const { failure, lastMessage } = await this.#turn(workspace, note);
      this.#run.signal.throwIfAborted();
      if (!failure) return lastMessage;
      if (WORTH_ANOTHER_ATTEMPT.includes(failure.code) && ++this.#crashes < MOST_ATTEMPTS) continue;
      if (failure.code === 'timeout') this.#run.parts.agents.suspect(this.#order.agentId);
      throw problemFrom(failure);
    }
  }

  #nothingToDeliver(sentence: string): Problem {
    this.failure = { code: 'no_sentinel' };
    this.#run.parts.agents.suspect(this.#order.agentId);
    return new Problem('nothing_changed', sentence);
  }

  /** V2.19. */
  #answer(message: string): Product {
    const run = this.#run;
    const startedAt = run.parts.clock.now();
    const answer = prompts.takesAnswer(this.#order) && inlineAnswerIn(message.toWellFormed());
    if (!answer) throw this.#nothingToDeliver('The agent finished without changing any file.');
    const size = count(Buffer.byteLength(answer), 'byte');
    if (!inlineAnswerFits(answer)) {
      throw this.#nothingToDeliver(
        `The agent changed no file, and its answer of ${size} is too long to send.`,
      );
    }
    run.gateLog.write(`No file changed. The answer is ${size}: sha256:${sha256(answer)}\n`);
    const command = 'boxseat: verify the answer';
    const gate = run.sealGate({ type: 'structural', command, exitStatus: 0, startedAt });
    run.tell({ phase: 'gate' });
    return { answer, gate };
  }

  /** V2.22. The work is deliverable as it is, so this turn gets half the time and may fail. */
  async #mendRisks(workspace: Workspace, snapshot: Snapshot): Promise<Snapshot> {
    const risks = await this.#risksOf(snapshot);
    if (risks.length === 0) return snapshot;
    const halfway = Math.round((this.#run.parts.clock.now() + this.#order.deadline) / 2);
    const { failure } = await this.#turn(workspace, prompts.mendRisks(risks), halfway);
    this.#run.signal.throwIfAborted();
    if (failure) return snapshot;
    const mended = await workspace.snapshot();
    return mended.unchanged ? snapshot : mended;
  }

  async #risksOf({ tree }: Snapshot): Promise<Reason[]> {
    if (!this.#order.reviewed) return [];
    if (this.#reviewed?.tree !== tree)
      this.#reviewed = { tree, risks: await this.#repo.reviewRisks(tree) };
    return this.#reviewed.risks;
  }

  /** §9.1 and §9.3. */
  async #check(workspace: Workspace, first: Snapshot, suite: CheckSuite): Promise<Product> {
    const run = this.#run;
    const { jobHash } = this.#order;
    for (let repairs = 0, snapshot = first; ; repairs++) {
      const { tree } = snapshot;
      run.show('gate');
      run.tell({ phase: 'gate' });
      const startedAt = run.parts.clock.now();
      const exportTo = (dir: string) => this.#repo.exportTree(tree, dir);
      const outcome = await suite.run({ tree, jobHash, exportTo }, this.#context);
      if (outcome.verdict === 'pass') {
        return this.#save(workspace, snapshot, { attestation: outcome.attestation, startedAt });
      }
      if (outcome.verdict === 'indeterminate') throw problemFrom(outcome.reason);
      const command = outcome.argv.join(' ');
      if (repairs === MOST_REPAIRS) {
        const exitStatus = outcome.exitCode;
        const gate = run.sealGate({ type: 'test', command, exitStatus, startedAt });
        this.rejected = { gate, commit: await this.#commit(workspace, snapshot) };
        throw problemFrom(outcome.reason);
      }
      run.tell({ phase: 'executing' });
      await this.#work(workspace, prompts.mendChecks(command, outcome.outputTail));
      snapshot = await workspace.snapshot();
      if (snapshot.unchanged) throw this.#nothingToDeliver('The agent undid all of its changes.');
    }
  }

  #commit(workspace: Workspace, snapshot: Snapshot, attestation?: string): Promise<string> {
    const { task, seller, awardedAt: authoredAt, jobHash } = this.#order;
    return workspace.commit(snapshot, { task, seller, authoredAt, jobHash, attestation });
  }

  /** The commit is recorded only once it has passed the buyer's own verification. */
  async #save(
    workspace: Workspace,
    snapshot: Snapshot,
    checked?: { attestation: string; startedAt: number },
  ): Promise<Product> {
    const run = this.#run;
    const attestation = checked?.attestation;
    const reviewRisks = await this.#risksOf(snapshot);
    const commit = await this.#commit(workspace, snapshot, attestation);
    this.failure = { code: 'delivery_failed' };
    const startedAt = checked?.startedAt ?? run.parts.clock.now();
    const expected = { jobHash: this.#order.jobHash, attestation };
    run.gateLog.write(await run.parts.delivery.verify(run.id, commit, expected));
    const gate = run.sealGate({
      type: checked ? 'test' : 'structural',
      command: this.#checkCommands || 'boxseat: verify the delivery',
      exitStatus: 0,
      startedAt,
    });
    if (checked) run.record({ commit, gate, reviewRisks });
    else run.tell({ phase: 'gate' }, { commit, gate, reviewRisks });
    return { commit, gate, workspace };
  }
}
