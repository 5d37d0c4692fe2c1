// The buyer's side of a session: its follow-ups and its close (V2.26).
import { MOST_TURNS } from '../../api/demo.ts';
import { unixNow } from '../../platform/clock.ts';
import { Problem, problemFrom } from '../../platform/problem.ts';
import { buildClose, buildFollowUp } from '../../protocol/buyer/follow-up.ts';
import { readFollowUp, USUAL_TURN_SECS } from '../../protocol/follow-up.ts';
import { type BuyerContext, partyOf, signOutgoing } from './context.ts';
import type { PurchaseRecord } from './purchase.ts';

// What is left of a private body's 16,384 bytes, which the public lane is held to as well.
const LONGEST_REPLY_BYTES = 15_500;

export interface Reply {
  text: string;
  deadlineSecs?: number;
}

function openSession({ session, award }: PurchaseRecord) {
  if (session && award) return { ...session, seller: award.claim.seller, awardId: award.id };
  throw new Problem('no_session', 'The practice buyer has no open session for that job.');
}

/** The record with its next turn asked for. Nothing is published yet. */
export function withReply(context: BuyerContext, record: PurchaseRecord, reply: Reply) {
  const { job, view, signed } = record;
  const session = openSession(record);
  const text = reply.text.toWellFormed();
  const turn = session.turn + 1;
  if (!view.ended) throw new Problem('turn_open', 'The last turn has not ended yet.');
  if (turn > MOST_TURNS)
    throw new Problem('over_budget', `The practice buyer pays for at most ${MOST_TURNS} turns.`);
  if (!text.trim()) throw new Problem('bad_task', 'The reply is blank.');
  if (Buffer.byteLength(JSON.stringify(text)) > LONGEST_REPLY_BYTES)
    throw new Problem('bad_task', 'The reply is over 15,500 bytes.', { fix: 'Shorten it.' });
  let deadline = unixNow(context.clock) + (reply.deadlineSecs ?? USUAL_TURN_SECS);
  // The same public reply in the same second would be the same event.
  if (deadline === record.followUp?.deadline) deadline++;
  const outgoing = buildFollowUp(partyOf(context), job, { ...session, turn, deadline, text });
  const { event, all } = signOutgoing(context, outgoing);
  const read = readFollowUp(event, job);
  if (!read.ok) throw problemFrom(read.violation);
  return {
    ...record,
    followUp: read.value.type === 'turn' ? read.value : undefined,
    view: { state: 'awarded', ended: false, seller: session.seller, turn },
    signed: [...signed, ...all],
  } satisfies PurchaseRecord;
}

export function withClose(context: BuyerContext, record: PurchaseRecord): PurchaseRecord {
  const { event } = signOutgoing(context, buildClose(record.job, openSession(record).seller));
  return { ...record, session: undefined, signed: [...record.signed, event] };
}
