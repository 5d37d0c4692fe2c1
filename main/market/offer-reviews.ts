import { unixNow } from '../platform/clock.ts';
import { Problem } from '../platform/problem.ts';
import { count, oneLine } from '../platform/text.ts';
import type { Offer } from '../protocol/job.ts';
import { KIND } from '../protocol/kinds.ts';
import {
  buildReviewRequest,
  REQUEST_LIFETIME_SECS,
  REQUESTS_A_MINUTE,
} from '../protocol/offer-review.ts';
import { readReview } from '../protocol/verdict.ts';
import type { NoClaim } from './admission.ts';
import { isNamed } from './buyer-limits.ts';
import type { SeatContext } from './context.ts';
import type { OfferReview } from './views.ts';

export type OfferReviewParts = Pick<
  SeatContext,
  'store' | 'clock' | 'signer' | 'config' | 'events' | 'party'
>;
type AskingParts = OfferReviewParts & Pick<SeatContext, 'outbox'>;

export const REVIEW_WANTED = 'review_wanted';

const OVERRULE = 'You can read the task and claim it yourself.';
const ASK_AGAIN = 'You can ask again, or read the task and claim it yourself.';

function rated(unsafe: number, limitPpm: number): OfferReview {
  const sentence = `The reviewer rates its task ${Math.round(unsafe * 100)}% likely to be unsafe.`;
  return Math.round(unsafe * 1e6) < limitPpm
    ? { state: 'safe', unsafe, reason: { code: 'review_passed', sentence } }
    : { state: 'unsafe', unsafe, reason: { code: 'review_unsafe', sentence, fix: OVERRULE } };
}

/** V2.33: what the recorded events say of this offer's review. Undefined if nobody has asked. */
export function reviewOf(context: OfferReviewParts, offer: Offer): OfferReview | undefined {
  const { events, signer, clock } = context;
  const reviewer = context.party().servicePubkey;
  if (!reviewer) return undefined;
  const { reject_at_or_above_ppm, timeout_seconds, claim_if_silent } = context.config().review;
  const verdicts = events.following(offer.id, reviewer).flatMap((event) => {
    const read = readReview(event, offer, reviewer);
    return read.ok && read.value.subjectId === offer.id ? { ...read.value, event } : [];
  });
  // The worst rating stands, so that asking again cannot wash an offer clean.
  const ratings = verdicts.flatMap(({ unsafe }) => unsafe ?? []);
  if (ratings.length > 0) return rated(Math.max(...ratings), reject_at_or_above_ppm);

  const requests = events
    .following(offer.id, signer.pubkey)
    .filter(({ kind }) => kind === KIND.reviewRequest);
  const askedAt = requests.at(-1)?.created_at;
  if (askedAt === undefined) return undefined;
  const outcome = claim_if_silent
    ? 'Your settings let the seat claim it unreviewed.'
    : 'The seat does not claim it without a verdict.';
  const fix = claim_if_silent ? undefined : ASK_AGAIN;
  // A verdict names no request, so an error answers the latest one if it is no older.
  const error = verdicts.findLast(({ event }) => event.created_at >= askedAt);
  if (error) {
    const sentence = `The reviewer could not judge it (${oneLine(error.errorCode ?? '', 40)}). ${outcome}`;
    return { state: 'failed', reason: { code: 'review_failed', sentence, fix } };
  }
  const wait = count(timeout_seconds, 'second');
  if (unixNow(clock) - askedAt >= timeout_seconds) {
    const sentence = `The reviewer did not answer within ${wait}. ${outcome}`;
    return { state: 'silent', reason: { code: 'review_silent', sentence, fix } };
  }
  const ifSilent = claim_if_silent ? 'claims it unreviewed' : 'leaves it unclaimed';
  const sentence = `The reviewer has been asked whether its task is safe. With no answer in ${wait}, the seat ${ifSilent}.`;
  return { state: 'asked', reason: { code: 'in_review', sentence } };
}

/** Why a stranger's offer may not be claimed yet, or at all. */
export function reviewObjection(context: OfferReviewParts, offer: Offer): NoClaim | undefined {
  const { review: settings, seller } = context.config();
  const isExempt =
    isNamed(offer.buyer, seller) || settings.skip_buyer_pubkeys.includes(offer.buyer);
  if (!settings.seller_offer || isExempt || !context.party().servicePubkey) return undefined;
  const review = reviewOf(context, offer);
  if (!review) {
    const sentence = `It waits its turn with the reviewer, who takes ${REQUESTS_A_MINUTE} requests a minute.`;
    return { verdict: 'waiting', reason: { code: REVIEW_WANTED, sentence } };
  }
  const { state, reason } = review;
  if (state === 'unsafe') return { verdict: 'skipped', reason };
  // It stays waiting after a silence, since a late verdict still counts.
  const mayClaim = state === 'safe' || (state !== 'asked' && settings.claim_if_silent);
  return mayClaim ? undefined : { verdict: 'waiting', reason };
}

/** Call inside a transaction. Says whether the reviewer's rate had room for the request. */
export function askForReview(context: AskingParts, offer: Offer): boolean {
  const { store, clock, signer, outbox } = context;
  const reviewer = context.party().servicePubkey;
  const sql = `SELECT count(*) AS n FROM offer_events
    WHERE created_at BETWEEN :now - 61 AND :now AND kind = :kind AND author = :author`;
  const values = { now: unixNow(clock), kind: KIND.reviewRequest, author: signer.pubkey };
  const recent = store.get<{ n: number }>(sql, values)?.n ?? 0;
  if (!reviewer || recent >= REQUESTS_A_MINUTE) return false;
  const expiresAt = clock.now() + REQUEST_LIFETIME_SECS * 1000;
  outbox.queue(offer.id, 'review request', buildReviewRequest(offer, reviewer), expiresAt);
  return true;
}

/** At the operator's wish. A rating is final, so only a silence or an error is asked about again. */
export function askAgain(context: AskingParts, offer: Offer): void {
  const state = reviewOf(context, offer)?.state;
  if (state !== 'silent' && state !== 'failed') {
    throw new Problem(
      'nothing_to_ask',
      'Only a review that failed or got no answer can be asked for again.',
    );
  }
  if (!askForReview(context, offer)) {
    const sentence = `The reviewer takes only ${REQUESTS_A_MINUTE} requests a minute.`;
    throw new Problem('review_rate', sentence, { fix: 'Ask again in a minute.' });
  }
}
