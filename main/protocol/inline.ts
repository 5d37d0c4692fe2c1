import type { NostrEvent } from './events.ts';
import { isPrivate, type Offer } from './job.ts';
import { firstBytes } from './json.ts';

export const ANSWER_MARKER = 'MAXPLAYER-ANSWER-V1';
export const QUESTION_MARKER = 'MAXPLAYER-NEEDS-INPUT-V1';

export const LONGEST_ANSWER_BYTES = 4076;
// Room for an answer in which every character needs a backslash.
const LONGEST_ESCAPED_BYTES = 2 * LONGEST_ANSWER_BYTES + 2;
const REVIEW_REQUEST_BYTES = 40_960;
// The signed result, the answer's other fields and the request's own keys, rounded up.
const REVIEW_OVERHEAD_BYTES = 3500;

/** The answer in an agent's last message, if that begins with the marker (V2.19). */
export function inlineAnswerIn(message: string): string | undefined {
  const text = message.trimStart();
  if (!text.startsWith(ANSWER_MARKER)) return undefined;
  // The first line's indentation may matter, as in code.
  const answer = text.slice(ANSWER_MARKER.length).replace(/^[ \t]*(?:\r?\n)*/, '');
  return answer.trimEnd() || undefined;
}

/** What follows the marker on any line of an agent's last message, cut to fit a result (V2.28). */
export function questionIn(message: string): string | undefined {
  const marked = new RegExp(`^[ \\t]*${QUESTION_MARKER}`, 'm').exec(message);
  if (!marked) return undefined;
  const text = message.slice(marked.index + marked[0].length).toWellFormed();
  // JSON spends six bytes on a control character.
  const plain = text.replace(/[^\P{Cc}\n\t]/gu, '').trim();
  return firstBytes(plain, LONGEST_ANSWER_BYTES) || undefined;
}

export function inlineAnswerFits(text: string): boolean {
  return (
    text.trim() !== '' &&
    text.isWellFormed() &&
    Buffer.byteLength(text) <= LONGEST_ANSWER_BYTES &&
    Buffer.byteLength(JSON.stringify(text)) <= LONGEST_ESCAPED_BYTES
  );
}

/** The signed events of a trade so far, and the size of a follow-up's envelope. */
export interface Evidence {
  claim: NostrEvent;
  award: NostrEvent;
  followUp?: { event: NostrEvent; envelopeBytes?: number };
}

/**
 * Whether a result has room for any answer that fits. On a private job the buyer must get the whole
 * trade into one review request, and holds the payment if it cannot (V2.22).
 */
export function hasRoomForAnswer(offer: Offer, { claim, award, followUp }: Evidence): boolean {
  if (!isPrivate(offer.lane)) return true;
  const signed = [offer.event, claim, award, ...(followUp ? [followUp.event] : [])];
  const envelopes = (offer.envelopeBytes ?? 0) + (followUp?.envelopeBytes ?? 0);
  const answer = Math.ceil((LONGEST_ESCAPED_BYTES * 4) / 3);
  const total = Buffer.byteLength(JSON.stringify(signed)) + envelopes + answer;
  return total + REVIEW_OVERHEAD_BYTES <= REVIEW_REQUEST_BYTES;
}

export function mayAnswerInline(offer: Offer, evidence: Evidence): boolean {
  if (!offer.acceptsInline || offer.isContribution || offer.binding) return false;
  return hasRoomForAnswer(offer, evidence);
}
