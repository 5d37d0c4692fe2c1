// A seller's request for a review of an offer, before it claims (V2.33).
import { randomBytes } from 'node:crypto';
import { isPrivate, type Offer, type Outgoing } from './job.ts';
import { KIND } from './kinds.ts';
import { laneRows, markedRow } from './rows.ts';
import { firstValue } from './tags.ts';

export const REQUESTS_A_MINUTE = 10;
/** The reviewer ignores an older request. */
export const REQUEST_LIFETIME_SECS = 300;

/** The reviewer reads nothing of a private job from the relay, so the request brings it all. */
function privateInput({ event, envelope }: Offer) {
  const openTask = firstValue(event, 'i');
  if (openTask === undefined) return { offer: event, task_envelope: envelope, delivery: null };
  // Encoded once, since each layer of the wrap would escape its JSON again.
  const tags = event.tags.map((row) => (row[0] === 'i' ? ['i', ''] : row));
  return {
    offer: { ...event, tags },
    public_task_b64: Buffer.from(openTask).toString('base64'),
    task_envelope: null,
    delivery: null,
  };
}

export function buildReviewRequest(offer: Offer, reviewer: string): Outgoing {
  const subject = { offer: offer.id, event: offer.id, kind: KIND.offer, commit: null };
  const tags = [
    ...laneRows({ lane: 'v1' }),
    markedRow(offer.id, 'root'),
    markedRow(offer.id, 'reply'),
    ['p', reviewer],
    ['classifier', 'execution-safety', '1'],
    ['request_nonce', randomBytes(16).toString('hex')],
  ];
  const kind = KIND.reviewRequest;
  if (!isPrivate(offer.lane)) return { draft: { kind, tags, content: JSON.stringify(subject) } };
  return {
    draft: {
      kind,
      tags: [...tags, ['visibility', 'private']],
      content: JSON.stringify({ subject, ...privateInput(offer) }),
    },
    envelope: { text: '', recipients: [reviewer], holdsEvent: true },
  };
}
