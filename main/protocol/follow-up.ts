// What a buyer sends to go on with a session, or to close it (V2.26).
import { type Content, requireCarried } from './content.ts';
import type { NostrEvent } from './events.ts';
import { type ContentRef, isPrivate, type Offer, type Parsed } from './job.ts';
import { KIND } from './kinds.ts';
import { Tags } from './tags.ts';
import { requireSameJob } from './trade-event.ts';
import { demand, parse } from './violation.ts';

/** V2.27: what a turn needs of its time. The agent is stopped early enough to push its work. */
export const LEAST_TURN_SECS = 720;
export const PUSH_SECS = 300;
export const USUAL_TURN_SECS = 3600;

export interface FollowUp {
  type: 'turn';
  id: string;
  event: NostrEvent;
  seller: string;
  turn: number;
  /** The result that it replies to. */
  resultId: string;
  /** Unix seconds. */
  deadline: number;
  /** Absent until a private follow-up has met its wrap. */
  text?: string;
  content?: ContentRef;
  envelopeBytes?: number;
}

export interface Close {
  type: 'close';
  seller: string;
}

/** A bound branch leaves no place for a second delivery, and v1 has no sessions. */
export function allowsSession({ lane, binding }: Offer): boolean {
  return lane !== 'v1' && !binding;
}

function readTurn(tags: Tags, seller: string): FollowUp {
  const { event } = tags;
  const turn = tags.number('turn');
  tags.check(turn >= 2, 'bad_turn', 'A follow-up is turn 2 or later.');
  const hasDeadline = tags.has('param deadline');
  return {
    type: 'turn',
    id: event.id,
    event,
    seller,
    turn,
    resultId: tags.marked('reply'),
    deadline: hasDeadline ? tags.number('param deadline') : event.created_at + USUAL_TURN_SECS,
    ...(tags.isPrivate
      ? { content: tags.pair() ?? tags.missing('content-id') }
      : { text: tags.required('i') }),
  };
}

export function readFollowUp(event: NostrEvent, offer: Offer): Parsed<FollowUp | Close> {
  return parse(() => {
    demand(event.kind === KIND.followUp, 'V2.26', 'wrong_kind', 'The event is not a follow-up.');
    const secret = isPrivate(offer.lane);
    const tags = new Tags(event, secret ? offer.lane : 'v2-public', ['V2.26', 'V2.26']);
    if (secret) requireSameJob(tags, offer);
    else {
      // Whatever the job's own version is.
      tags.expect('v', '1');
      tags.check(tags.marked('root') === offer.id, 'wrong_root', 'It names another offer.');
    }
    const byBuyer = event.pubkey === offer.buyer;
    tags.check(byBuyer, 'wrong_author', 'The event is not from the author of the offer.');
    const [seller = tags.missing('p'), another] = tags.keys();
    tags.check(!another, 'wrong_parties', 'A follow-up names the seller alone.');
    const status = tags.required('status');
    if (status !== 'turn' && status !== 'close') tags.malformed('status');
    if (status === 'close') {
      tags.forbid('turn', 'param deadline', 'i', 'content-id', 'content-commitment');
      tags.optionalReply();
    }
    const read = status === 'turn' ? readTurn(tags, seller) : ({ type: 'close', seller } as const);
    tags.finish();
    return read;
  });
}

/** Joins a private follow-up and the envelope that it commits to. */
export function bindMessage(
  followUp: FollowUp,
  content: Content,
  offer: Offer,
  { awardId, servicePubkey }: { awardId: string; servicePubkey?: string },
): Parsed<FollowUp> {
  return parse(() => {
    const { seller } = followUp;
    const carrier = { author: offer.buyer, seller, content: followUp.content, awardId };
    requireCarried(content, offer, { ...carrier, types: ['follow_up'] }, servicePubkey);
    const { text, attachments } = content.body;
    demand(attachments.length === 0, 'V2.26', 'wrong_fields', 'A follow-up carries text only.');
    return { ...followUp, text, envelopeBytes: Buffer.byteLength(content.envelope) };
  });
}
