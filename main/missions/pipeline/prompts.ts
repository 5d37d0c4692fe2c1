// What the agent is told. The task always comes first, unchanged.
import { explain, type Reason } from '../../platform/problem.ts';

export const DO_NOT_COMMIT =
  'Do not commit or push: the files in the current folder are collected when you finish, less build leftovers and those that git ignores.';

export const WORK_ALONE = `Nobody can answer questions. ${DO_NOT_COMMIT}`;

export const RUN_THE_TESTS =
  "If the project has tests, run them before you end, and fix what your change broke. Don't end while anything that the result needs is still running.";

export const AFTER_A_CRASH =
  'An earlier attempt was cut short. Whatever it wrote is still in the folder: check it and finish.';

export function withNotes(task: string, notes: (string | false | undefined)[]): string {
  return `${task}\n\n---\n${notes.filter(Boolean).join('\n\n')}\n`;
}

export function earlierTasks(tasks: string[]): string | false {
  return (
    tasks.length > 0 &&
    `The task above follows up on work that is already in the folder. That work was asked for as follows, oldest first:\n\n${tasks.join('\n\n---\n')}`
  );
}

const listOf = (reasons: Reason[]) => reasons.map((reason) => `- ${explain(reason)}`).join('\n');

export function mendRisks(risks: Reason[]): string {
  return `Your work is already in the folder, but the buyer cannot review it as it is. Mend what you can without harming the result:\n${listOf(risks)}`;
}

export function mendFaults(faults: Reason[]): string {
  return `Your work is already in the folder, but it cannot be accepted as it is. Mend this:\n${listOf(faults)}`;
}

export function mendGate(command: string, output: string): string {
  return `Your work is already in the folder, but the check ${command} failed on a clean checkout of it, which has none of the files that git ignores. Mend the cause. Its output ended with:\n${output}`;
}

export function repairHeld(risks: Reason[]): string {
  const held =
    "You have already done this task, and the folder holds that work. The buyer's reviewer could not read it, so it is unpaid: a changed file is binary, not UTF-8, a link, a submodule or oddly named. Mend only that.";
  return [held, ...risks.map(explain)].join('\n');
}
