import { messageOf, type Reason } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import type { Limits } from '../api/views/config.ts';
import { describeEnding } from '../sandbox/endings.ts';
import type { Ending } from '../sandbox/sandbox.ts';
import type { TurnFailure } from './agent.ts';
import type { AgentSpec } from './presets.ts';
import type { CallEnding } from './reply-ending.ts';

export type Failure = Reason<TurnFailure>;

const AUTH_REQUIRED = -32000;
const SIGNED_OUT_WORDS =
  /auth\w* (required|failed)|not (logged|signed) in|(invalid|incorrect) (x-)?api[ -]key|\/login|unauthorized/i;
const QUOTA_WORDS =
  /quota|(usage|rate|spend\w*|weekly|session)[ _-]?limit|hit your limit|credit balance|billing/i;
const STACK_LINE = /^(at |throw |File "|Node\.js v|note: |[\^~\]}]+$)/;
/** The surest first. */
const CAUSE_FORMS = [
  /^(Uncaught )?[\w.]*(Error|Exception)( \[\w+\])?: /,
  /\b(error|fatal|cannot|not found|no such file|denied)\b/i,
];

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
  lastWords: string,
): Failure {
  const { sentence: cause, fix } = describeEnding(ending, limits);
  if (ending.cause === 'launch_failed') {
    return { code: ending.cause, sentence: cause, fix: installAdvice(spec) };
  }
  const sentence = `The agent did not finish. ${cause}`;
  if (ending.cause === 'exit')
    return { code: 'agent_crashed', sentence: sentence + quoting(lastWords) };
  return { code: ending.cause, sentence, ...(fix && { fix }) };
}

function outOfQuota(words: string): Failure {
  return {
    code: 'quota',
    sentence: `The agent has reached its usage limit.${quoting(words)}`,
    fix: 'Wait for the limit to reset, or raise it with your model provider.',
  };
}

function signedOut(words: string, { preset, settings }: AgentSpec): Failure {
  const usual = preset?.signIn ?? 'Give it a model key. A job cannot see your own home folder.';
  return {
    code: 'signed_out',
    sentence: `The agent is not signed in.${quoting(words)}`,
    fix: settings.provider ? `Save a key for ${settings.provider} in Settings.` : usual,
  };
}

/** For an agent that answered with an error, where no model call explains it. */
export function failureOfError(error: unknown, spec: AgentSpec): Failure {
  const { code, data } = (error ?? {}) as { code?: unknown; data?: unknown };
  const words = `${messageOf(error)} ${data ? JSON.stringify(data) : ''}`.slice(0, 2000);
  if (QUOTA_WORDS.test(words)) return outOfQuota(words);
  if (code === AUTH_REQUIRED || SIGNED_OUT_WORDS.test(words)) return signedOut(words, spec);
  return { code: 'agent_error', sentence: `The agent reported an error.${quoting(words)}` };
}

/** For a turn whose last model call did not bring the work to an end. */
export function failureOfCall(ending: CallEnding, spec: AgentSpec, lastMessage = ''): Failure {
  switch (ending.kind) {
    case 'error': {
      const { status, message } = ending;
      if (status === 402 || status === 429 || /credit balance/i.test(message)) {
        return outOfQuota(message);
      }
      if (status === 401 || /API key not valid/i.test(message)) return signedOut(message, spec);
      const sentence = `The model's API failed with status ${status}.${quoting(message)}`;
      return { code: 'model_error', sentence };
    }
    case 'cut':
      return { code: 'model_error', sentence: "The model's reply broke off." };
    case 'refusal':
      return {
        code: 'agent_refused',
        sentence: `The model refused the task.${quoting(lastMessage)}`,
      };
    case 'output_limit':
      return {
        code: 'unfinished',
        sentence: "The model's replies kept reaching its output limit.",
      };
    default:
      return { code: 'unfinished', sentence: 'The agent kept stopping in the middle of its work.' };
  }
}

/** The line of a crash's output that names the cause, which is seldom the first or the last. */
export function causeIn(output: string): string {
  const lines = output
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const prose = lines.filter((line) => !STACK_LINE.test(line));
  const matching = CAUSE_FORMS.map((form) => prose.findLast((line) => form.test(line)));
  return matching.find(Boolean) ?? prose.at(-1) ?? '';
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
