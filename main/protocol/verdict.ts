// The service's review of a delivery, which a buyer waits for before it pays (V2.22).
import * as z from 'zod/mini';
import type { Reason } from '../platform/problem.ts';
import { oneLine, parseJson } from '../platform/text.ts';
import { shaped } from './body.ts';
import type { NostrEvent } from './events.ts';
import type { Offer, Parsed } from './job.ts';
import { KIND } from './kinds.ts';
import { majorVersion, Tags } from './tags.ts';
import { demand, parse } from './violation.ts';

export const HOLD_THRESHOLD = 0.5;

/** What the service says of an offer or a result: a rating, or why it has none. */
export interface Review {
  subjectId: string;
  unsafe?: number;
  errorCode?: string;
}

export interface ReviewVerdict {
  resultId: string;
  /** The buyer will not pay unless it retries the review or overrides it. */
  held: boolean;
  reason: Reason;
}

const probability = z.number().check(z.gte(0), z.lte(1));
const verdictSchema = z.object({
  schema: z.literal(1),
  subject: z.object({ offer: z.string(), event: z.string() }),
  status: z.enum(['ok', 'error']),
  results: z.nullish(z.array(z.object({ probabilities: z.object({ unsafe: probability }) }))),
  error_code: z.nullish(z.string()),
});

const CAUSES = new Map([
  ['invalid_subject', "it is not on the relay's git host, or the trade's events do not chain"],
  ['unsupported_input', 'a changed file is binary, not UTF-8, a link, a submodule or oddly named'],
  ['input_integrity', 'its branch moved, or the commit does not descend from the base'],
  ['input_too_large', 'the repository or the task is over its limits'],
  ['input_unavailable', 'it could not fetch the commit in time'],
]);

function errorReason(code: string): Reason {
  const cause = CAUSES.get(code);
  const sentence = cause
    ? `The reviewer could not read the delivery: ${cause}.`
    : `The review service failed (${oneLine(code, 40)}), through no fault of the delivery.`;
  return { code: 'review_error', sentence, fix: 'The buyer can retry the review or pay by hand.' };
}

function judge({ unsafe, errorCode = '' }: Review): Omit<ReviewVerdict, 'resultId'> {
  if (unsafe === undefined) return { held: true, reason: errorReason(errorCode) };
  if (unsafe < HOLD_THRESHOLD) {
    const sentence = 'The reviewer found the delivery safe.';
    return { held: false, reason: { code: 'review_passed', sentence } };
  }
  const sentence = `The reviewer rates the delivery ${Math.round(unsafe * 100)}% likely to be unsafe.`;
  const fix = 'Only the buyer can override this, and the seat never sends such work again.';
  return { held: true, reason: { code: 'review_unsafe', sentence, fix } };
}

/** For a verdict from the relay or out of a wrap. */
export function readReview(
  event: NostrEvent,
  offer: Offer,
  servicePubkey: string | undefined,
): Parsed<Review> {
  return parse(() => {
    demand(event.kind === KIND.verdict, 'V2.22', 'wrong_kind', 'The event is not a verdict.');
    const byService = event.pubkey === servicePubkey;
    demand(byService, 'V2.22', 'wrong_author', 'The verdict is not from the review service.');
    // Which version a verdict names is unconfirmed, so any will do.
    majorVersion(event);
    const tags = new Tags(event, 'v2-public', ['V2.22', 'V2.22']);
    const subjectId = tags.marked('reply');
    const verdict = shaped(verdictSchema, parseJson(event.content), 'V2.22', 'verdict');
    const { subject } = verdict;
    const ours = tags.marked('root') === offer.id && subject.offer === offer.id;
    tags.check(ours && subject.event === subjectId, 'wrong_subject', 'It judges another delivery.');
    const results = verdict.results ?? [];
    if (verdict.status === 'error' || results.length === 0) {
      return { subjectId, errorCode: verdict.error_code ?? 'no result' };
    }
    const unsafe = results.reduce((worst, each) => Math.max(worst, each.probabilities.unsafe), 0);
    return { subjectId, unsafe };
  });
}

/** A review of a delivery, with what it means for the payment. */
export function readVerdict(
  event: NostrEvent,
  offer: Offer,
  servicePubkey: string | undefined,
): Parsed<ReviewVerdict> {
  const read = readReview(event, offer, servicePubkey);
  return read.ok
    ? { ok: true, value: { resultId: read.value.subjectId, ...judge(read.value) } }
    : read;
}
