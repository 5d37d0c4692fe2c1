// Each turn is a new session, so every prompt holds the whole task. The task always comes first.
import { explain, type Reason } from '../platform/problem.ts';
import { ANSWER_MARKER, LONGEST_ANSWER_BYTES } from '../protocol/inline.ts';
import type { MarketOrder } from './market-order.ts';

const WORK_ALONE =
  'Nobody can answer questions. Do not commit or push: the files in the current folder are collected when you finish, less those that git ignores.';

function withNotes(task: string, notes: (string | false | undefined)[]): string {
  return `${task}\n\n---\n${notes.filter(Boolean).join('\n\n')}\n`;
}

export function takesAnswer({ allowInline, sources }: MarketOrder): boolean {
  return allowInline && !sources.base;
}

export function marketPrompt(order: MarketOrder, checks?: string, followUp?: string): string {
  const inputs = order.sources.inputs?.files.map(({ path }) => JSON.stringify(path)) ?? [];
  return withNotes(order.task, [
    `Do the task above in the current folder before ${new Date(order.deadline).toISOString()}. The buyer asked for this kind of output: ${JSON.stringify(order.requestedOutput)}. ${WORK_ALONE}`,
    order.sources.base && 'The folder holds the repository to change.',
    inputs.length > 0 && `The buyer supplied these files: ${inputs.join(', ')}.`,
    checks && `Your work must pass these checks, which run with no network: ${checks}`,
    order.reviewed &&
      'Add, change or delete only UTF-8 text files: no binary files, symbolic links or submodules.',
    takesAnswer(order)
      ? `If the task needs only a short answer (under ${LONGEST_ANSWER_BYTES} bytes), change no file and begin your last message with the line ${ANSWER_MARKER}. Otherwise write your result to files.`
      : 'Write your result to files. What you only say is not delivered.',
    followUp,
  ]);
}

export function localPrompt(packet: string, gate: string): string {
  return withNotes(packet, [
    `Do the task above in the current folder. ${WORK_ALONE}`,
    `Afterwards this check runs: ${gate}`,
  ]);
}

export const AFTER_A_CRASH =
  'An earlier attempt was cut short. Whatever it wrote is still in the folder: check it and finish.';

export function mendRisks(risks: Reason[]): string {
  const list = risks.map((risk) => `- ${explain(risk)}`).join('\n');
  return `Your work is already in the folder, but the buyer cannot review it as it is. Mend what you can without harming the result:\n${list}`;
}

export function mendChecks(command: string, output: string): string {
  return `Your work is already in the folder, but the check ${command} failed. Mend the cause. Its output ended with:\n${output}`;
}
