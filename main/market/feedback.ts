import { buildFeedback } from '../protocol/feedback.ts';
import type { FeedbackCode, Offer } from '../protocol/job.ts';
import type { SeatContext } from './context.ts';
import type { Purpose } from './outbox.ts';

export type FeedbackParts = Pick<SeatContext, 'clock' | 'offers' | 'outbox' | 'party'>;

export const NOTE_LIFETIME_MS = 10 * 60_000;
const FAILURE_LIFETIME_MS = 24 * 60 * 60_000;
// A flood of cheap offers must not grow the outbox without end.
const CROWDED_OUTBOX = 200;

type Feedback = Parameters<typeof buildFeedback>[2];

/** §6.7. Call inside the transaction that records what is being reported. */
export function sendFeedback(
  context: FeedbackParts,
  offer: Offer,
  purpose: Purpose,
  feedback: Feedback,
): void {
  const lifetime = purpose === 'failure report' ? FAILURE_LIFETIME_MS : NOTE_LIFETIME_MS;
  const outgoing = buildFeedback(context.party(), offer, feedback);
  context.outbox.queue(offer.id, purpose, outgoing, context.clock.now() + lifetime);
}

/** Each refusal goes out once for an offer, and only while the outbox has room. */
export function mayRefuse(context: FeedbackParts, offerId: string, code: FeedbackCode): boolean {
  return context.outbox.size < CROWDED_OUTBOX && context.offers.noteRefusal(offerId, code);
}
