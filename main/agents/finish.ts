// An agent's `end_turn` does not mean that the work is done. This asks again until it is.
import { type Clock, sleep } from '../platform/clock.ts';
import type { AcpSession, Answer } from './acp-session.ts';
import type { BackgroundWork } from './background-work.ts';
import { type CredentialProxy, UNFINISHED_MARK } from './credential-proxy.ts';
import { type Failure, failureOfCall, failureOfError, failureOfStop, quoting } from './failures.ts';
import { mayPass, type ModelTrouble } from './model-trouble.ts';
import type { AgentSpec } from './presets.ts';
import type { CallEnding } from './reply-ending.ts';
import { addTokens, type Tokens } from './token-meter.ts';
import type { Transcript } from './transcript.ts';

const MOST_REMINDERS = 2;
const ANSWER_AGAIN = 'Then give your final message again, whole.';
const GO_ON = `You were interrupted before you had finished. Go on with the task from where you stopped. ${ANSWER_AGAIN}`;
const IN_SMALLER_STEPS = `Your last reply was cut off at the model's output limit. Go on with the task in smaller steps. ${ANSWER_AGAIN}`;
const aboutCommands = (list: string) =>
  `You ended your turn while commands of yours were running:\n${list}\nNothing wakes you later. Wait in the foreground for those that the task needs, check their results, and kill the rest. ${ANSWER_AGAIN}`;

export interface Work {
  spec: AgentSpec;
  session: AcpSession;
  proxy: CredentialProxy;
  trouble: ModelTrouble;
  /** Absent for an agent whose own processes are unknown. */
  background?: BackgroundWork;
  transcript: Transcript;
  /** Gets the counts that the agent reports. */
  reported: Tokens;
  clock: Clock;
  signal: AbortSignal;
}

/** No `prompt` ends the turn. With one, `failure` is what to report if that does not help. */
interface Verdict {
  failure?: Failure;
  prompt?: string;
  trouble?: CallEnding;
}

/** Rejects if the agent's output ends, or the signal is aborted. */
export async function finishWork(first: string, work: Work): Promise<Failure | undefined> {
  const { session, trouble, transcript, clock, signal } = work;
  for (let prompt = first, reminders = 0; ;) {
    signal.throwIfAborted();
    transcript.add('prompt', prompt);
    const answer = await session.prompt(prompt).catch((error: unknown) => {
      if (session.endedBy(error)) throw error;
      return { error };
    });
    if ('tokens' in answer) addTokens(work.reported, answer.tokens);
    signal.throwIfAborted();
    const verdict = judge(answer, work) ?? (await judgeLeftovers(work));
    if (!verdict.prompt) return verdict.failure;
    if (verdict.trouble) {
      const waitMs = trouble.waitMs(verdict.trouble);
      if (waitMs === undefined) return verdict.failure;
      transcript.add(
        'note',
        `${verdict.failure?.sentence} Going on in ${Math.ceil(waitMs / 1000)} s.`,
      );
      await sleep(clock, waitMs, signal);
    } else if (++reminders > MOST_REMINDERS) return verdict.failure;
    prompt = verdict.prompt;
  }
}

/** Undefined if the model and the agent both say that the work is done. */
function judge(answer: Answer | { error: unknown }, work: Work): Verdict | undefined {
  const { spec, proxy, transcript } = work;
  const { lastMessage } = transcript;
  const error = 'error' in answer ? answer.error : spec.preset?.failureIn?.(answer.meta);
  const endings = proxy.takeEndings();
  const call = error && endings.any?.kind === 'error' ? endings.any : endings.working;
  // Some agents end their work with a tool of their own. No preset does.
  const dropped = call?.kind === 'tool_call' && spec.preset && !error;
  if (call && call.kind !== 'finished' && call.kind !== 'tool_call') {
    const failure = failureOfCall(call, spec, lastMessage);
    if (mayPass(call)) return { failure, prompt: GO_ON, trouble: call };
    return { failure, ...(call.kind === 'output_limit' && { prompt: IN_SMALLER_STEPS }) };
  }
  if (error || 'error' in answer) return { failure: failureOfError(error, spec) };
  const failure = failureOfStop(answer.stopReason, lastMessage);
  if (failure) return { failure };
  if (dropped) return { failure: failureOfCall(call, spec, lastMessage), prompt: GO_ON };
  if (!proxy.askedToFinish || !lastMessage.includes(UNFINISHED_MARK)) return undefined;
  const sentence = `The agent could not finish within the job's cost cap.${quoting(lastMessage)}`;
  return { failure: { code: 'cost_cap', sentence } };
}

async function judgeLeftovers({ background, transcript, clock, signal }: Work): Promise<Verdict> {
  const onWait = () => transcript.add('note', 'Waiting for commands that the agent left running.');
  const { usedTools } = transcript;
  transcript.usedTools = false;
  const commands = await background?.waitFor({ clock, signal, usedTools, onWait });
  if (!commands) return {};
  const sentence =
    'The agent kept ending its turn while commands that it had started were running.';
  return { failure: { code: 'unfinished', sentence }, prompt: aboutCommands(commands) };
}
