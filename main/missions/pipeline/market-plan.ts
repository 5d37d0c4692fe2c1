// A job won on the market: the buyer's sources and checks, and a push or an answer for the buyer.
import type { Workspace } from '../../git/workspace.ts';
import { Problem, type Reason, reasonOf } from '../../platform/problem.ts';
import {
  ANSWER_MARKER,
  inlineAnswerFits,
  inlineAnswerIn,
  LONGEST_ANSWER_BYTES,
  QUESTION_MARKER,
  questionIn,
} from '../../protocol/inline.ts';
import type { ProvisionFailure } from '../../sandbox/environments/types.ts';
import { MARKET_SCOPE } from '../blocks.ts';
import { writeIntoBox } from '../confined-command.ts';
import type { GateLog } from '../gate-log.ts';
import { refuseIf } from '../letter-rules.ts';
import type { LetterWriter } from '../letter-writer.ts';
import type { MarketOrder, MarketOutcome, TurnMarks } from '../market-order.ts';
import { recordOf } from '../records.ts';
import type { Run } from '../run.ts';
import type { Gate, Objections, Plan, Result, Source, TurnEnd, WorkDestination } from './plan.ts';
import { DO_NOT_COMMIT, repairHeld, WORK_ALONE } from './prompts.ts';
import { FOLLOWS_UP, howToAsk, sessionHistory } from './session-notes.ts';

const REPAIRS = 2;
const ANSWER_FILE = 'answer.md';
// A faulty declaration is the buyer's mistake, and still fails the job.
const NO_ENVIRONMENT: string[] = [
  'backend_unavailable',
  'env_unresolvable',
  'digest_mismatch',
  'provision_command_failed',
] satisfies ProvisionFailure[];

/** What the buyer is told of a failure. */
type Failure = Omit<Extract<MarketOutcome, { kind: 'failed' }>, 'kind' | 'reason'>;

const EXECUTION_FAILED: Failure = { code: 'execution_failed' };
const DELIVERY_FAILED: Failure = { code: 'delivery_failed' };

/** An error that we did not word ourselves is for the operator alone, who reads it on the mission. */
export function failedOutcome(
  { scrub }: LetterWriter,
  { code, sentence }: Reason,
  failure = EXECUTION_FAILED,
): MarketOutcome {
  const told = code === 'unexpected' ? 'The seat met an error of its own.' : scrub(sentence);
  return { kind: 'failed', ...failure, reason: { code, sentence: told } };
}

const takesAnswer = ({ allowInline, sources }: MarketOrder) => allowInline && !sources.base;

/** What is known of the mission that this one repairs. */
const heldFacts = (run: Run, { repairs }: MarketOrder) =>
  repairs ? recordOf(run.parts.store, repairs).facts : undefined;

class MarketSource implements Source {
  readonly task: string;
  readonly agent: { id: string };
  readonly repairs = REPAIRS;
  readonly agentDeadline?: number;
  readonly billedTo?: string;
  gateCommand?: string;
  /** The environment of the declared checks is being made, or could not be. */
  isProvisioning = false;
  readonly #run: Run;
  readonly #order: MarketOrder;
  #hasHeard = false;

  constructor(run: Run, order: MarketOrder) {
    this.#run = run;
    this.#order = order;
    this.task = order.task;
    this.billedTo = order.repairs;
    this.agent = { id: order.agentId };
    this.agentDeadline = order.session?.agentDeadline;
  }

  stepDeadline(): number {
    const { deadline } = this.#order;
    const isLate = this.#run.parts.clock.now() >= deadline;
    refuseIf(isLate, 'timeout', "The job's deadline passed before the work could be finished.");
    return deadline;
  }

  async start() {
    const { destination, buyer, follows, repairs } = this.#order;
    const { delivery } = this.#run.parts;
    const work = follows?.work;
    const after = work && { gitDir: delivery.repo(work.missionId).gitDir, commit: work.commit };
    const tree = heldFacts(this.#run, this.#order)?.savedTree;
    const carried = repairs && tree ? { gitDir: delivery.repo(repairs).gitDir, tree } : undefined;
    const sources = { ...this.#order.sources, after, carried };
    const cacheOwner = buyer && `buyer:${buyer}`;
    return { sources, destination, cacheOwner, deadline: this.stepDeadline() };
  }

  async setUp(): Promise<void> {}

  history() {
    return sessionHistory(this.#run.parts.store, this.#run.id);
  }

  /** V2.27 and V2.28. A question stands although the agent is then asked to mend something. */
  heard({ failure, lastMessage, resumed }: TurnEnd): void {
    const run = this.#run;
    const { session, follows } = this.#order;
    if (follows && !this.#order.repairs && !resumed && !this.#hasHeard) {
      run.learn({ contextReset: true });
      const text =
        'The agent had lost its conversation, so it was told the history of the session.';
      run.transcript.add({ kind: 'note', text });
    }
    this.#hasHeard = true;
    const question = session?.mayAsk && !failure && questionIn(lastMessage);
    if (question) run.learn({ question });
  }

  /** §9.1 and §9.3. */
  async openGate(log: GateLog): Promise<Gate | undefined> {
    const run = this.#run;
    const { sources, deadline, jobHash } = this.#order;
    if (!sources.base) return undefined;
    const repo = run.parts.delivery.repo(run.id);
    const context = {
      deadline,
      signal: run.signal,
      onOutput: log.write,
      onRefused: run.noteRefused,
    };
    this.isProvisioning = true;
    const suite = await run.parts.checks
      .open(run.id, repo.files(sources.base.oid), context)
      .catch((error: unknown) => this.#goUnchecked(error));
    this.isProvisioning = false;
    if (!suite) return undefined;
    run.defer(() => suite.close());
    const all = suite.commands.map((argv) => argv.join(' ')).join(' && ');
    this.gateCommand = all;
    return {
      command: all,
      async run(tree) {
        const exportTo = (dir: string) => repo.exportTree(tree, dir);
        const outcome = await suite.run({ tree, jobHash, exportTo }, context);
        if (outcome.verdict === 'pass') return { passed: true, attestation: outcome.attestation };
        if (outcome.verdict === 'indeterminate')
          return { passed: false, reason: outcome.reason, command: all };
        const { reason, argv, exitCode: exitStatus, outputTail: output } = outcome;
        return { passed: false, reason, command: argv.join(' '), exitStatus, output };
      },
    };
  }

  /** V2.19. */
  #goUnchecked(error: unknown): undefined {
    const run = this.#run;
    const { code, sentence: why } = reasonOf(error);
    if (!this.#order.checksOptional || run.signal.aborted || !NO_ENVIRONMENT.includes(code))
      throw error;
    const sentence = `The declared checks were not run, so the delivery has no attestation. ${why}`;
    run.learn({ unchecked: { code, sentence } });
    run.transcript.add({ kind: 'note', text: sentence });
    return undefined;
  }

  notes() {
    const order = this.#order;
    const held = heldFacts(this.#run, order);
    const mayAsk = order.session?.mayAsk;
    const until = new Date(this.agentDeadline ?? order.deadline).toISOString();
    const inputs = order.sources.inputs?.files.map(({ path }) => JSON.stringify(path)) ?? [];
    return [
      `Do the task above in the current folder before ${until}. The buyer asked for this kind of output: ${JSON.stringify(order.requestedOutput)}. ${mayAsk ? DO_NOT_COMMIT : WORK_ALONE}`,
      held ? repairHeld(held.reviewRisks ?? []) : order.follows && FOLLOWS_UP,
      order.sources.base && 'The folder holds the repository to change.',
      inputs.length > 0 && `The buyer supplied these files: ${inputs.join(', ')}.`,
      this.gateCommand &&
        `Your work must pass these checks, which run with no network: ${this.gateCommand}`,
      order.reviewed &&
        !order.wantsBinary &&
        'Add, change or delete only UTF-8 text files: no binary files, symbolic links or submodules.',
      takesAnswer(order)
        ? `If the task needs only a short answer (under ${LONGEST_ANSWER_BYTES} bytes), change no file and begin your last message with the line ${ANSWER_MARKER}. Otherwise write your result to files.`
        : 'Write your result to files. What you only say is not delivered.',
      order.wantsAnswer &&
        takesAnswer(order) &&
        'This buyer can use only such a short answer, and no files.',
      mayAsk && howToAsk(takesAnswer(order)),
    ];
  }
}

class Buyer implements WorkDestination {
  readonly resumes = true;
  readonly #run: Run;
  readonly #order: MarketOrder;
  readonly #source: MarketSource;
  readonly #reviews = new Map<string, Objections>();
  #failure = EXECUTION_FAILED;

  constructor(run: Run, order: MarketOrder, source: MarketSource) {
    this.#run = run;
    this.#order = order;
    this.#source = source;
  }

  /** V2.19. An answer that is too long for a message goes as a file. */
  async withoutChanges(lastMessage: string, { box }: Workspace) {
    const { question, outOfTime } = this.#run.facts;
    refuseIf(!!outOfTime, 'timeout', 'The time ran out before the agent had changed any file.');
    const said = inlineAnswerIn(lastMessage.toWellFormed());
    const answer =
      takesAnswer(this.#order) &&
      (question ? (said?.replace(QUESTION_MARKER, '') ?? question) : said);
    if (!answer) {
      this.#failure = { code: 'no_sentinel' };
      refuseIf(!!question, 'question_alone', `The agent changed no file, and asks: ${question}`);
      this.#run.parts.agents.suspect(this.#order.agentId);
      throw new Problem('nothing_changed', 'The agent finished without changing any file.');
    }
    if (inlineAnswerFits(answer)) return { answer };
    const isTaken = this.#order.sources.inputs?.files.some(
      ({ path }) => path.toLowerCase().split('/')[0] === ANSWER_FILE,
    );
    const file = isTaken ? `${this.#run.id}-${ANSWER_FILE}` : ANSWER_FILE;
    await writeIntoBox(box, file, Buffer.from(`${answer}\n`), this.#run.signal);
    const text = `The answer is too long for a message, so it is delivered as ${file}.`;
    this.#run.transcript.add({ kind: 'note', text });
    return undefined;
  }

  /** V2.22, V2.30 and V2.31. */
  async review(tree: string): Promise<Objections> {
    const { reviewed, wantsBinary, confidential: isPrivate, follows, sources } = this.#order;
    if (!reviewed) return { faults: [], risks: [] };
    const repo = this.#run.parts.delivery.repo(this.#run.id);
    const found = this.#reviews.get(tree) ?? {
      faults: await repo.whyUnpayable(tree, { isPrivate }),
      // V2.28: a later turn may be reviewed against the offer's base.
      risks: wantsBinary
        ? []
        : await repo.reviewRisks(tree, follows && { base: sources.base?.oid }),
    };
    this.#reviews.set(tree, found);
    return found;
  }

  commitPlan() {
    const { task, seller, awardedAt: authoredAt, jobHash, sources } = this.#order;
    return { task, seller, authoredAt, jobHash, fromScratch: !sources.base };
  }

  verify(commit: string, attestation: string | undefined): Promise<string> {
    this.#failure = DELIVERY_FAILED;
    const { jobHash, follows } = this.#order;
    const isUnchecked = attestation === undefined && this.#run.facts.unchecked !== undefined;
    const expected = {
      jobHash,
      attestation,
      isUnchecked,
      isLaterTurn: follows?.work !== undefined,
    };
    return this.#run.parts.delivery.verify(this.#run.id, commit, expected);
  }

  async deliver(result: Result, workspace?: Workspace) {
    const run = this.#run;
    const { usage } = run;
    const { question, ...marks } = this.#marks();
    if ('answer' in result)
      return {
        scope: MARKET_SCOPE,
        outcome: { kind: 'answered', text: result.answer, usage, ...marks } as const,
      };
    const { commit } = result;
    this.#requireMended();
    this.#failure = DELIVERY_FAILED;
    run.show('delivering');
    await this.#push(commit, workspace);
    const { reviewRisks = [] } = run.facts;
    return {
      scope: MARKET_SCOPE,
      outcome: { kind: 'pushed', commit, usage, reviewRisks, question, ...marks } as const,
    };
  }

  /** V2.31: a second result must be other work than the first, and readable. */
  #requireMended(): void {
    const held = heldFacts(this.#run, this.#order);
    const { savedTree, reviewRisks = [] } = this.#run.facts;
    const isSame = held !== undefined && held.savedTree === savedTree;
    refuseIf(isSame, 'not_mended', 'The repair changed nothing, so no new result was sent.');
    const isUnreadable = held !== undefined && reviewRisks.length > 0;
    refuseIf(
      isUnreadable,
      'not_mended',
      'The reviewer could not read the repair either, so it was not sent.',
    );
  }

  #marks(): TurnMarks {
    const { question, outOfTime, contextReset } = this.#run.facts;
    if (outOfTime) return { turnStatus: 'out_of_time', contextReset };
    return { turnStatus: question ? 'needs_input' : undefined, question, contextReset };
  }

  /** The job's own time limit ends its workspace, but a finished commit has as long as the offer. */
  async #push(commit: string, workspace: Workspace | undefined): Promise<void> {
    const { id, signal, parts } = this.#run;
    const { destination, deadline, offerDeadline = deadline } = this.#order;
    try {
      if (workspace) return await workspace.push(commit, destination);
    } catch (error) {
      const now = parts.clock.now();
      if (signal.aborted || now < deadline || now >= offerDeadline) throw error;
    }
    await parts.delivery.pushSaved(id, commit, destination, { deadline: offerDeadline, signal });
  }

  failed(reason: Reason): MarketOutcome {
    return failedOutcome(this.#run.letterWriter, reason, this.#failureOf(reason));
  }

  #failureOf({ code }: Reason): Failure {
    if (this.#run.signal.aborted) return EXECUTION_FAILED;
    if (this.#source.isProvisioning) return { ...EXECUTION_FAILED, detail: 'env_unprovisionable' };
    const faults = [...this.#reviews.values()].flatMap((found) => found.faults);
    return faults.some((fault) => fault.code === code) ? DELIVERY_FAILED : this.#failure;
  }
}

export function marketPlan(run: Run, order: MarketOrder): Plan {
  const source = new MarketSource(run, order);
  return { source, destination: new Buyer(run, order, source) };
}
