// Whether a follow-up becomes a turn (V2.27).
import type { Reason } from '../../platform/problem.ts';
import { count } from '../../platform/text.ts';
import { LARGEST_BODY_BYTES } from '../../protocol/body.ts';
import { type FollowUp, LEAST_TURN_SECS } from '../../protocol/follow-up.ts';
import type { Turn } from '../trades.ts';

/** Everything that the decision depends on. The functions are asked only when their rule is reached. */
export interface TurnSituation {
  /** Unix seconds. */
  now: number;
  /** The last one that was delivered. */
  previous?: Pick<Turn, 'number' | 'state' | 'creq'>;
  /** The deadline of a turn that is under way. */
  runningUntil?: number;
  /** An older follow-up for the same turn is still waiting. */
  isSecond: boolean;
  /** Its deadline is the buyer's to choose, and a session stays open while it waits. */
  longestWaitSecs: number;
  whyEnded: () => Reason | undefined;
  whyUnprofitable: () => Reason | undefined;
  /** A hold, the agent, a cap or the slots. */
  whyNotNow: () => Reason | undefined;
}

export type TurnDecision =
  | { verdict: 'start' }
  | { verdict: 'waiting' | 'dropped'; reason: Reason }
  | {
      verdict: 'refused';
      reason: Reason;
      code: 'at_capacity' | 'turn_too_large' | 'session_expired';
      /** For the buyer, whose business the operator's reasons are not. */
      text: string;
    };

const wait = (code: string, sentence: string): TurnDecision => ({
  verdict: 'waiting',
  reason: { code, sentence },
});
const drop = (code: string, sentence: string): TurnDecision => ({
  verdict: 'dropped',
  reason: { code, sentence },
});

/** Pure: the first rule that objects decides. */
export function decideTurn(followUp: FollowUp, situation: TurnSituation): TurnDecision {
  const { text, deadline } = followUp;
  const { now, previous, runningUntil } = situation;
  const ignored = ignore(followUp, situation);
  if (ignored) return ignored;
  if (runningUntil !== undefined) return wait('turn_running', 'The turn before is still running.');
  const ended = situation.whyEnded();
  if (ended) {
    const words = { code: 'session_expired', text: 'The session has ended.' } as const;
    return { verdict: 'refused', reason: ended, ...words };
  }
  if (text === undefined) return wait('awaiting_task', 'Its private message has not arrived yet.');
  if (Buffer.byteLength(text) > LARGEST_BODY_BYTES) {
    const sentence = `The message is over ${count(LARGEST_BODY_BYTES, 'byte')}.`;
    const reason = { code: 'turn_too_large', sentence };
    return { verdict: 'refused', reason, code: 'turn_too_large', text: sentence };
  }
  if (previous?.state !== (previous?.creq ? 'paid' : 'accepted')) {
    const awaited = previous?.creq ? 'paid' : 'accepted';
    return wait('awaiting_payment', `It starts once the turn before is ${awaited}.`);
  }
  const loss = situation.whyUnprofitable();
  if (loss) {
    const words = 'The price is too low for a turn like this one.';
    return { verdict: 'refused', reason: loss, code: 'turn_too_large', text: words };
  }
  const obstacle = situation.whyNotNow();
  if (deadline - now >= LEAST_TURN_SECS)
    return obstacle ? { verdict: 'waiting', reason: obstacle } : { verdict: 'start' };
  const late = `Less than the ${count(LEAST_TURN_SECS, 'second')} that a turn needs are left.`;
  const reason = {
    code: 'too_little_time',
    sentence: `${late} ${obstacle?.sentence ?? ''}`.trim(),
  };
  return { verdict: 'refused', reason, code: 'at_capacity', text: late };
}

/** These get no answer. */
function ignore(followUp: FollowUp, situation: TurnSituation): TurnDecision | undefined {
  const { turn, text, deadline, event } = followUp;
  const { now, previous, runningUntil = 0, isSecond } = situation;
  if (deadline <= now) return drop('deadline_passed', 'Its deadline passed before it could start.');
  if (now - event.created_at > situation.longestWaitSecs)
    return drop('session_idle', 'It waited for longer than a session is kept.');
  if (turn !== (previous?.number ?? 0) + 1) return drop('wrong_turn', 'It is not the next turn.');
  // A turn that is unanswered at its deadline frees its number, so a later try waits for its end.
  if (isSecond || event.created_at < runningUntil)
    return drop('turn_taken', 'An earlier follow-up has that turn.');
  return text?.trim() === '' ? drop('blank_task', 'Its message is blank.') : undefined;
}
