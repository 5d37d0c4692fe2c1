// The mission's agent: one conversation with an ACP agent, or a runner's own command.
import { mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import type { Conversation } from '../../agents/agent.ts';
import type { Workspace } from '../../git/workspace.ts';
import { removeFolder } from '../../platform/folders.ts';
import { explain, problemFrom } from '../../platform/problem.ts';
import type { Box } from '../../sandbox/sandbox.ts';
import { runConfined, whyEnded } from '../confined-command.ts';
import { earlierConversation, tasksBefore } from '../continuation.ts';
import { waitForRoom } from '../full-disk.ts';
import { filesOf } from '../parts.ts';
import type { Run } from '../run.ts';
import { PACKET_FILE } from '../runners.ts';
import { addUsage } from '../usage.ts';
import type { Source, TurnEnd } from './plan.ts';
import * as prompts from './prompts.ts';

const MOST_ATTEMPTS = 3;
const WORTH_ANOTHER_ATTEMPT = ['agent_crashed', 'agent_error'];

const OUT_OF_TIME = { code: 'timeout', sentence: 'The time for this turn ran out.' };

export class Worker {
  readonly #run: Run;
  readonly #source: Source;
  readonly #agent: NonNullable<Source['agent']>;
  readonly #box: Box;
  readonly #notices: string[];
  #conversation?: Conversation;
  #crashes = 0;
  #knowsTask = false;
  #ranOut = false;

  constructor(
    run: Run,
    source: Source,
    agent: NonNullable<Source['agent']>,
    workspace: Pick<Workspace, 'box' | 'notices'>,
  ) {
    this.#run = run;
    this.#source = source;
    this.#agent = agent;
    this.#box = workspace.box;
    this.#notices = workspace.notices.map(({ sentence }) => sentence);
  }

  /** Works on the task, or on a note about it, until it is done. Returns the last message. */
  async work(note?: string): Promise<string> {
    for (let said = note; ; said = note ?? prompts.AFTER_A_CRASH) {
      const { failure, lastMessage } = await this.turn(said, this.#source.stepDeadline());
      if (!failure) return lastMessage;
      if (failure.code === 'timeout' && this.#takesWorkAsItIs()) return '';
      if (WORTH_ANOTHER_ATTEMPT.includes(failure.code) && ++this.#crashes < MOST_ATTEMPTS) {
        await waitForRoom(this.#run);
        continue;
      }
      if (failure.code === 'timeout' && 'id' in this.#agent)
        this.#run.parts.agents.suspect(this.#agent.id);
      throw problemFrom(failure);
    }
  }

  /** One turn, which may fail. It throws only if the mission was ended meanwhile. */
  async turn(note: string | undefined, stepDeadline: number): Promise<TurnEnd> {
    const run = this.#run;
    const { agentDeadline = Infinity } = this.#source;
    const deadline = Math.min(stepDeadline, agentDeadline);
    run.signal.throwIfAborted();
    if (run.parts.clock.now() >= agentDeadline) return { failure: OUT_OF_TIME, lastMessage: '' };
    run.show('agent');
    const end =
      'id' in this.#agent
        ? await this.#converse(this.#agent.id, note, deadline)
        : await this.#runCommand(this.#agent.command, note, deadline);
    run.signal.throwIfAborted();
    this.#source.heard?.(end);
    return end;
  }

  async close(): Promise<void> {
    await this.#conversation?.close();
  }

  /** Only once: work that then needs mending has no time left for it. */
  #takesWorkAsItIs(): boolean {
    if (this.#source.agentDeadline === undefined || this.#ranOut) return false;
    this.#run.learn({ outOfTime: true });
    return (this.#ranOut = true);
  }

  async #converse(agentId: string, note: string | undefined, deadline: number): Promise<TurnEnd> {
    const run = this.#run;
    const { agents, home, store, sandbox } = run.parts;
    const { task, env } = this.#source;
    this.#conversation ??= agents.openConversation(agentId, {
      box: this.#box,
      jobId: this.#source.billedTo ?? run.id,
      env,
      stateDir: filesOf(home, run.id).conversation,
      continues: earlierConversation(run.parts, run.id),
    });
    const toolchains = await sandbox.toolchains.describe();
    const notes = [...this.#source.notes(), ...this.#notices, toolchains, prompts.RUN_THE_TESTS];
    const history = this.#source.history?.() ?? prompts.earlierTasks(tasksBefore(store, run.id));
    // After a crash, the conversation that is resumed may be the earlier mission's.
    const knowsTask = this.#knowsTask || !run.facts.continues;
    const turn = await this.#conversation.turn({
      prompt: note && knowsTask ? note : prompts.withNotes(task, [...notes, note]),
      recap: prompts.withNotes(task, [...notes, history, note]),
      deadline,
      signal: run.signal,
      onTranscript: run.transcript.add,
    });
    this.#knowsTask ||= !turn.failure;
    run.usage = addUsage(run.usage, turn.usage);
    if (turn.failure) run.transcript.add({ kind: 'note', text: explain(turn.failure) });
    return turn;
  }

  /** A command remembers nothing. Its first packet is the task alone, and later ones add to that. */
  async #runCommand(words: string[], note: string | undefined, deadline: number): Promise<TurnEnd> {
    const run = this.#run;
    const { clock, config, store } = run.parts;
    const { task, env } = this.#source;
    const history = prompts.earlierTasks(tasksBefore(store, run.id));
    const notes = [...this.#source.notes(), history, note];
    // Outside the checkout, and outside the seat's home, which no job may see.
    const packetDir = mkdtempSync(join(realpathSync(tmpdir()), 'boxseat-packet-'));
    run.defer(() => removeFolder(packetDir));
    const packetFile = join(packetDir, 'packet.md');
    writeFileSync(packetFile, (note ?? history) ? prompts.withNotes(task, notes) : task);
    if (note) run.transcript.add({ kind: 'prompt', text: note });
    const into = (kind: 'message' | 'stderr') => {
      const decoder = new StringDecoder();
      return (chunk: Buffer) => run.transcript.add({ kind, text: decoder.write(chunk) });
    };
    const startedAt = clock.now();
    const command = {
      argv: words.map((word) => word.replaceAll(PACKET_FILE, () => packetFile)),
      env,
      readOnly: [packetFile],
      timeoutMs: deadline - startedAt,
      signal: run.signal,
    };
    const ending = await runConfined(this.#box, command, into('message'), into('stderr'));
    run.usage = addUsage(run.usage, { wallTimeMs: clock.now() - startedAt });
    return { failure: whyEnded('agent', ending, config()), lastMessage: '' };
  }
}
