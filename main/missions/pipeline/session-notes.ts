// What the agent is told about a session: how to ask the buyer, and what was said before.
import type { Store } from '../../home/store/store.ts';
import { LONGEST_ANSWER_BYTES, QUESTION_MARKER } from '../../protocol/inline.ts';
import { missionsBefore } from '../continuation.ts';
import type { MarketOutcome } from '../market-order.ts';
import { termsOf } from '../records.ts';

// V2.27.
const LONGEST_HISTORY_BYTES = 64 * 1024;

export const FOLLOWS_UP =
  "The task above is the buyer's reply to your last delivery. All that you have delivered so far is in the folder.";

/** Without an inline answer, a question can only travel with a commit. */
export function howToAsk(withoutFiles: boolean): string {
  const when = withoutFiles
    ? 'If you cannot do the task well without something that only the buyer knows, do what you can'
    : 'If part of the task depends on something that only the buyer knows, write the rest to files first';
  return `The buyer can reply, and pays again for each reply, so prefer a sensible assumption to a question. ${when}, then end your last message with the line ${QUESTION_MARKER} and, below it, your question (under ${LONGEST_ANSWER_BYTES} bytes).`;
}

function replyIn(outcome: MarketOutcome | undefined): string {
  if (outcome?.kind === 'answered') return `You replied:\n${outcome.text}`;
  if (outcome?.kind !== 'pushed') return 'Your reply is not known.';
  if (outcome.turnStatus === 'out_of_time')
    return 'You ran out of time, and delivered what you had.';
  return `You delivered files${outcome.question ? `, and asked:\n${outcome.question}` : '.'}`;
}

/** The first turn, which holds the job's task, and as many of the latest as fit. */
export function sessionHistory(store: Store, missionId: string): string | false {
  const latest = missionsBefore(store, missionId).map(
    ({ id, facts }) =>
      `The buyer wrote:\n${termsOf(store, id, 'market').task}\n\n${replyIn(facts.outcome)}`,
  );
  const first = latest.pop();
  if (first === undefined) return false;
  let room = LONGEST_HISTORY_BYTES - Buffer.byteLength(first);
  const kept = latest.filter((turn) => (room -= Buffer.byteLength(turn)) >= 0).reverse();
  const gap = kept.length < latest.length ? ['Some turns are left out here.'] : [];
  return `This is your conversation with the buyer so far, oldest first:\n\n${[first, ...gap, ...kept].join('\n\n---\n')}`;
}
