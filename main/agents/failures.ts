import { messageOf, type Reason } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import type { Limits } from '../home/config/config.ts';
import { describeEnding } from '../sandbox/endings.ts';
import type { Ending } from '../sandbox/sandbox.ts';
import type { TurnFailure } from './agent.ts';
import type { AgentSpec } from './presets.ts';

export type Failure = Reason<TurnFailure>;

const AUTH_REQUIRED = -32000;
const SIGNED_OUT_WORDS =
  /auth\w* (required|failed)|not (logged|signed) in|(invalid|incorrect) (x-)?api[ -]key|\/login|unauthorized/i;
const QUOTA_WORDS =
  /quota|(usage|rate|spend\w*|weekly|session)[ _-]?limit|hit your limit|credit balance|billing/i;

export const STOPPED: Failure = { code: 'stopped', sentence: 'The agent was stopped.' };

export function quoting(words: string): string {
  const line = oneLine(words);
  return line && ` It said: "${line}"`;
}

/** An agent's words may repeat a private task, so they stay with the job. */
export function withoutQuote(failure: Failure): Failure {
  return { ...failure, sentence: failure.sentence.replace(/ It said: .*/, '') };
}

export function installAdvice({ argv, preset }: AgentSpec): string {
  if (!preset?.adapter) return `Install ${argv[0]}, or give its full path in config.toml.`;
  const { name, version } = preset.adapter;
  return `Install the adapter in Settings, or with: npm install -g ${name}@${version}`;
}

/** For an agent whose process ended before it answered. */
export function failureOfEnding(
  ending: Ending,
  { spec, limits }: { spec: AgentSpec; limits: Limits },
  stderr: string,
): Failure {
  const { sentence: cause, fix } = describeEnding(ending, limits);
  if (ending.cause === 'launch_failed') {
    return { code: ending.cause, sentence: cause, fix: installAdvice(spec) };
  }
  const sentence = `The agent did not finish. ${cause}`;
  if (ending.cause === 'exit')
    return { code: 'agent_crashed', sentence: sentence + quoting(stderr) };
  return { code: ending.cause, sentence, ...(fix && { fix }) };
}

/** For an agent that answered with an error. `modelStatus` is what the proxy last saw. */
export function failureOfError(error: unknown, spec: AgentSpec, modelStatus?: number): Failure {
  const { code, data } = error as { code?: unknown; data?: unknown };
  const words = `${messageOf(error)} ${data ? JSON.stringify(data) : ''}`.slice(0, 2000);
  if (modelStatus === 402 || modelStatus === 429 || QUOTA_WORDS.test(words)) {
    return {
      code: 'quota',
      sentence: `The agent has reached its usage limit.${quoting(words)}`,
      fix: 'Wait for the limit to reset, or raise it with your model provider.',
    };
  }
  if (modelStatus === 401 || code === AUTH_REQUIRED || SIGNED_OUT_WORDS.test(words)) {
    return {
      code: 'signed_out',
      sentence: `The agent is not signed in.${quoting(words)}`,
      fix: spec.preset?.signIn ?? 'Give it a model key. A job cannot see your own home folder.',
    };
  }
  return { code: 'agent_error', sentence: `The agent reported an error.${quoting(words)}` };
}

export function failureOfStop(stopReason: string, lastMessage: string): Failure | undefined {
  if (stopReason === 'end_turn') return undefined;
  const words = quoting(lastMessage);
  if (stopReason === 'refusal') {
    return { code: 'agent_refused', sentence: `The agent refused the task.${words}` };
  }
  const cause = oneLine(String(stopReason), 40);
  return { code: 'agent_error', sentence: `The agent stopped early (${cause}).${words}` };
}
