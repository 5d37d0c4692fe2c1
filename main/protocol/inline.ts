import type { NostrEvent } from './events.ts';
import { isPrivate, type Offer } from './job.ts';

export const ANSWER_MARKER = 'MAXPLAYER-ANSWER-V1';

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

export function inlineAnswerFits(text: string): boolean {
  return (
    text.trim() !== '' &&
    text.isWellFormed() &&
    Buffer.byteLength(text) <= LONGEST_ANSWER_BYTES &&
    Buffer.byteLength(JSON.stringify(text)) <= LONGEST_ESCAPED_BYTES
  );
}

/**
 * Whether any answer that fits may go inline. On a private job the buyer must get the whole trade
 * into one review request, and holds the payment if it cannot (V2.22).
 */
export function mayAnswerInline(
  offer: Offer,
  { claim, award }: { claim: NostrEvent; award: NostrEvent },
): boolean {
  if (!offer.acceptsInline || offer.isContribution || offer.binding) return false;
  if (!isPrivate(offer.lane)) return true;
  const events = Buffer.byteLength(JSON.stringify([offer.event, claim, award]));
  const answer = Math.ceil((LONGEST_ESCAPED_BYTES * 4) / 3);
  const total = events + (offer.envelopeBytes ?? 0) + answer + REVIEW_OVERHEAD_BYTES;
  return total <= REVIEW_REQUEST_BYTES;
}
