import { every } from '../platform/clock.ts';
import type { Log } from '../platform/log.ts';
import { Problem, reasonOf } from '../platform/problem.ts';
import type { Conversation, ConversationSpec, Prompt, TurnFailure } from './agent.ts';
import { type Failure, STOPPED } from './failures.ts';
import { packHome, removeFromHome, unpackInHome } from './home-archive.ts';
import type { Launch } from './launch.ts';
import type { AgentSpec } from './presets.ts';
import { readSession, type SessionRecord, writeSession } from './saved-session.ts';
import { AgentProcess, type TurnParts, type TurnResult } from './turn.ts';

const SAVE_EVERY_MS = 30_000;
const BROKE_AT_START: (TurnFailure | undefined)[] = ['agent_crashed', 'agent_error', 'signal'];

export interface ConversationParts extends TurnParts {
  log: Log;
  /** May reject with a Problem that says why this agent cannot start. */
  launch: () => Promise<Launch>;
}

const programOf = ({ preset, id }: AgentSpec) => preset?.id ?? id;
const statePathsOf = ({ preset, settings }: AgentSpec) =>
  settings.state_paths ?? preset?.statePaths ?? ['.local/state'];

/**
 * The agent's process ends with each turn, because the work folder is read between turns and a
 * running job could swap a link in as it is read. The next turn resumes the session.
 */
export class AgentConversation implements Conversation {
  readonly #spec: ConversationSpec & { isProbe?: boolean };
  readonly #parts: ConversationParts;
  readonly #closed = new AbortController();
  #session: SessionRecord | undefined;
  #homeIsReady = false;
  #turn: Promise<unknown> = Promise.resolve();
  #saving: Promise<void> = Promise.resolve();

  constructor(spec: ConversationSpec & { isProbe?: boolean }, parts: ConversationParts) {
    this.#spec = spec;
    this.#parts = parts;
  }

  turn(prompt: Prompt): Promise<TurnResult> {
    const signal = AbortSignal.any([prompt.signal, this.#closed.signal]);
    const turn = this.#take({ ...prompt, signal }).catch((error: unknown) =>
      unstarted(signal.aborted ? STOPPED : { ...reasonOf(error), code: 'launch_failed' }),
    );
    this.#turn = turn;
    return turn;
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#turn;
  }

  async #take(prompt: Prompt): Promise<TurnResult> {
    prompt.signal.throwIfAborted();
    const refusal = this.#parts.budget.refusal(this.#spec.jobId);
    if (refusal) return unstarted(refusal);
    const launch = await this.#parts.launch();
    if (!this.#homeIsReady) await this.#prepareHome(launch);
    const isResuming = this.#session !== undefined;
    const result = await this.#run(prompt, launch);
    if (!isResuming || result.options || !BROKE_AT_START.includes(result.failure?.code))
      return result;
    // State that was saved in the middle of a write can keep an agent from starting at all.
    this.#session = undefined;
    await removeFromHome(this.#spec.box, statePathsOf(launch.spec));
    return this.#run(prompt, launch);
  }

  async #prepareHome({ spec, skills }: Launch): Promise<void> {
    const { box, stateDir, continues } = this.#spec;
    const archive = await skills();
    if (
      archive &&
      !(await unpackInHome(box, spec.preset?.skillsDir ?? '.agents/skills', archive))
    ) {
      throw new Problem('skills_unusable', 'The skills could not be unpacked where the job runs.', {
        fix: 'Check that the sandbox has sh and tar.',
      });
    }
    const saved = (await readSession(stateDir)) ?? (await readSession(continues));
    const fits = saved?.record.program === programOf(spec);
    if (fits && (await unpackInHome(box, '.', saved.archive))) this.#session = saved.record;
    this.#homeIsReady = true;
  }

  async #run(prompt: Prompt, launch: Launch): Promise<TurnResult> {
    const earlier = this.#session;
    const onSession = (id: string) => {
      const costUsd = id === earlier?.id ? earlier.costUsd : undefined;
      this.#session = { program: programOf(launch.spec), id, settled: false, costUsd };
    };
    const terms = { ...this.#spec, ...prompt, launch, earlier, onSession };
    const cancelSaves = every(this.#parts.clock, SAVE_EVERY_MS, () => void this.#save(launch.spec));
    const result = await new AgentProcess(terms, this.#parts).run().finally(cancelSaves);
    if (this.#session) {
      const costUsd = result.sessionCostUsd ?? this.#session.costUsd;
      this.#session = { ...this.#session, settled: !result.failure, costUsd };
    }
    await (result.options ? this.#save(launch.spec) : this.#saving);
    return result;
  }

  /** If this fails the work goes on, and only a restart would cost the conversation. */
  #save(spec: AgentSpec): Promise<void> {
    const { box, stateDir, jobId } = this.#spec;
    const save = async () => {
      if (!stateDir || !this.#session) return;
      const archive = await packHome(box, statePathsOf(spec));
      if (archive && this.#session) await writeSession(stateDir, this.#session, archive);
    };
    this.#saving = this.#saving.then(save).catch((error: unknown) => {
      this.#parts.log.warn(`The conversation of ${jobId} was not saved (${reasonOf(error).code}).`);
    });
    return this.#saving;
  }
}

function unstarted(failure: Failure): TurnResult {
  return { failure, lastMessage: '', usage: { wallTimeMs: 0 } };
}
