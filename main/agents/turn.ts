import type { Clock } from '../platform/clock.ts';
import { Problem, reasonOf } from '../platform/problem.ts';
import { within } from '../sandbox/job-process.ts';
import type { JobProcess } from '../sandbox/sandbox.ts';
import type { AcpSession } from './acp-session.ts';
import type { ConversationSpec, Prompt, Turn } from './agent.ts';
import { BackgroundWork } from './background-work.ts';
import { CredentialProxy } from './credential-proxy.ts';
import {
  causeIn,
  type Failure,
  failureOfCall,
  failureOfEnding,
  failureOfError,
  quoting,
  STOPPED,
} from './failures.ts';
import { finishWork } from './finish.ts';
import type { Launch } from './launch.ts';
import { McpProxy } from './mcp-servers.ts';
import type { ModelMeter } from './model-meter.ts';
import { ModelTrouble } from './model-trouble.ts';
import type { SessionRecord } from './saved-session.ts';
import type { SessionOptions } from './session-options.ts';
import type { TokenBudget } from './token-budget.ts';
import { billable, type Tokens, weigh } from './token-meter.ts';
import { Transcript } from './transcript.ts';

const CANCEL_GRACE_MS = 500;
const EXIT_GRACE_MS = 5000;
const FLUSH_GRACE_MS = 3000;

export interface TurnParts {
  clock: Clock;
  budget: TokenBudget;
  meter?: ModelMeter;
}

export interface TurnTerms extends ConversationSpec, Prompt {
  launch: Launch;
  /** It waits for no failing model, and its session is not kept. */
  isProbe?: boolean;
  /** The session to go on with. */
  earlier?: Omit<SessionRecord, 'program'>;
  /** Called only if the agent can resume the session. */
  onSession: (id: string) => void;
}

export interface TurnResult extends Turn {
  /** Absent if no session was opened. */
  options?: SessionOptions;
  sessionCostUsd?: number;
  /** The end of what the agent printed outside the protocol. */
  output?: string;
}

/** One agent process, from its start to the end of its whole tree. */
export class AgentProcess {
  readonly #terms: TurnTerms;
  readonly #parts: TurnParts;
  readonly #halt = new AbortController();
  readonly #transcript: Transcript;
  readonly #trouble: ModelTrouble;
  readonly #proxy: CredentialProxy;
  readonly #mcp: McpProxy;
  readonly #reported: Tokens = {};
  #session: AcpSession | undefined;
  #resumed = false;

  constructor(terms: TurnTerms, parts: TurnParts) {
    const { spec, credentials, mcpServers } = terms.launch;
    this.#terms = terms;
    this.#parts = parts;
    this.#transcript = new Transcript(terms.onTranscript, credentials.exposed);
    this.#trouble = new ModelTrouble(parts.clock, terms.deadline, !terms.isProbe);
    this.#mcp = new McpProxy(mcpServers);
    this.#proxy = new CredentialProxy({
      ...parts,
      providers: credentials.providers,
      jobId: terms.jobId,
      agentId: spec.id,
      onCap: (reason) => this.#halt.abort(reason),
      onCallStart: (previous) => this.#transcript.replyFollows(previous?.kind),
      onCallEnd: (ending) => {
        if (this.#trouble.givesUpAfter(ending)) this.#halt.abort(failureOfCall(ending, spec));
      },
    });
  }

  /** Rejects only if the process could not be started. */
  async run(): Promise<TurnResult> {
    const { clock } = this.#parts;
    const { signal } = this.#terms;
    const startedAt = clock.now();
    const stop = () => this.#halt.abort(STOPPED);
    signal.throwIfAborted();
    signal.addEventListener('abort', stop);
    let failure;
    try {
      const job = await this.#spawn();
      failure = await this.#attend(job).finally(() => job.stop());
    } finally {
      signal.removeEventListener('abort', stop);
      await Promise.all([this.#proxy.close(), this.#mcp.close()]);
    }
    const transcript = this.#transcript;
    return {
      ...(failure && {
        failure: { ...failure, sentence: transcript.hideSecrets(failure.sentence) },
      }),
      lastMessage: transcript.hideSecrets(transcript.lastMessage),
      ...(this.#resumed && { resumed: true }),
      usage: { wallTimeMs: clock.now() - startedAt, ...(await this.#usage()) },
      options: this.#session?.id === undefined ? undefined : this.#session.options,
      sessionCostUsd: transcript.costUsd,
      output: transcript.hideSecrets(transcript.stderrTail),
    };
  }

  #spawn(): Promise<JobProcess> {
    const { box, launch, env, deadline } = this.#terms;
    return box.spawn({
      argv: launch.argv,
      alsoRuns: launch.mcpServers.local.map(({ argv }) => argv),
      env: { ...env, ...launch.env, ...this.#proxy.env },
      trusted: true,
      homeFiles: launch.homeFiles,
      services: { ...this.#proxy.services, ...this.#mcp.services },
      network: 'policy',
      timeoutMs: deadline - this.#parts.clock.now(),
    });
  }

  async #attend(job: JobProcess): Promise<Failure | undefined> {
    const { signal } = this.#halt;
    job.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => this.#transcript.add('stderr', text));
    // Loaded while the agent starts, and only by a seat that runs one.
    const acp = await import('./acp-session.ts');
    const session = new acp.AcpSession(job, this.#transcript, this.#terms.launch.spec.preset);
    this.#session = session;
    const working = this.#work(job, session).catch((error: unknown) =>
      signal.aborted ? undefined : this.#explain(error, job, session),
    );
    const halted = new Promise<undefined>((resolve) => {
      if (signal.aborted) resolve(undefined);
      signal.addEventListener('abort', () => resolve(undefined));
    });
    let failure = await Promise.race([working, halted]);
    // A halt decides, whatever the agent answers to being cancelled.
    if (signal.aborted) {
      failure = signal.reason as Failure;
      session.cancel();
      await within(CANCEL_GRACE_MS, working);
    } else if (session.canResume && !this.#terms.isProbe) {
      // It may not have written the end of its session yet.
      job.stdin.end();
      await within(FLUSH_GRACE_MS, job.ended);
    }
    session.close();
    return failure;
  }

  async #work(job: JobProcess, session: AcpSession): Promise<Failure | undefined> {
    const { box, launch, prompt, recap = prompt, earlier, onSession } = this.#terms;
    const { spec, afterFirstPrompt } = launch;
    const { preset, settings } = spec;
    const transcript = this.#transcript;
    await session.initialize();
    this.#resumed = await session.open(box.workDir, await this.#mcp.listFor(job), earlier?.id);
    if (session.id !== undefined && session.canResume) onSession(session.id);
    if (earlier && !this.#resumed) {
      transcript.add(
        'note',
        'The agent could not resume its conversation, so it is told the task again.',
      );
    }
    for (const what of preset?.setUp ? [] : (['model', 'effort'] as const)) {
      if (settings[what]) await session.choose(what, settings[what]);
    }
    const background = preset && new BackgroundWork(job, preset.helpers);
    await background?.noteOwnProcesses();
    const remembers = this.#resumed && earlier?.settled;
    const first = remembers ? prompt : [recap, afterFirstPrompt].filter(Boolean).join('\n\n');
    return finishWork(first, {
      spec,
      session,
      background,
      transcript,
      proxy: this.#proxy,
      trouble: this.#trouble,
      reported: this.#reported,
      clock: this.#parts.clock,
      signal: this.#halt.signal,
    });
  }

  async #explain(error: unknown, job: JobProcess, session: AcpSession): Promise<Failure> {
    const { launch } = this.#terms;
    if (error instanceof Problem) return { ...reasonOf(error), code: 'launch_failed' };
    if (!session.endedBy(error)) return failureOfError(error, launch.spec);
    const ending = await within(EXIT_GRACE_MS, job.ended);
    const { latest } = this.#trouble;
    // The time went on waiting for the model.
    if (ending?.cause === 'timeout' && latest?.kind === 'error')
      return failureOfCall(latest, launch.spec);
    const cause = causeIn(this.#transcript.stderrTail);
    if (ending) return failureOfEnding(ending, launch, cause);
    const sentence = `The agent closed its output before it answered.${quoting(cause)}`;
    return { code: 'agent_crashed', sentence };
  }

  /** The proxy's count, or else the agent's own word. */
  async #usage() {
    const { budget, meter } = this.#parts;
    const { jobId, launch, earlier } = this.#terms;
    const total = this.#transcript.costUsd;
    const before = (this.#resumed && earlier?.costUsd) || 0;
    const costUsd = total !== undefined && total >= before ? total - before : total;
    const model = this.#session?.options.model?.current;
    const metered = this.#proxy.usage();
    const isKnown = Object.keys(this.#reported).length > 0;
    // A preset with a provider has no other way to a model, so a turn with no call cost nothing.
    const isProxied = launch.spec.preset && launch.credentials.providers.length > 0;
    const madeNoCall = isProxied && !isKnown && !costUsd;
    if (!metered && !madeNoCall && this.#session?.id !== undefined) {
      const tokens = isKnown ? billable(this.#reported) : undefined;
      budget.charge(jobId, weigh(this.#reported));
      await meter?.reported({ jobId, agentId: launch.spec.id, model, tokens, costUsd });
    }
    return { model, ...(metered ?? this.#reported), costUsd };
  }
}
