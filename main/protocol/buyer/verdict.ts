import type { NostrEvent } from '../events.ts';
import { sha256Hex } from '../hashes.ts';
import { isPrivate, type Offer, type Outgoing } from '../job.ts';
import { KIND } from '../kinds.ts';
import { laneRows, markedRow } from '../rows.ts';
import type { Result } from '../trade.ts';
import { HOLD_THRESHOLD } from '../verdict.ts';
import { REVIEW_DOMAIN } from '../wrap.ts';

function classification(unsafe: number) {
  return {
    classifier: 'execution-safety',
    version: '1',
    label: unsafe < HOLD_THRESHOLD ? 'safe' : 'unsafe',
    probabilities: { safe: 1 - unsafe, unsafe },
  };
}

/** For the service to sign. A private job's verdict is wrapped, never published (V2.22). */
export function buildVerdict(
  offer: Offer,
  result: Result,
  outcome: { unsafe: number } | { errorCode: string },
): Outgoing {
  const commit = result.delivery.kind === 'git' ? result.delivery.commit : null;
  const content = JSON.stringify({
    schema: 1,
    subject: { offer: offer.id, event: result.id, kind: KIND.result, commit },
    input_sha256: sha256Hex(result.integrity),
    ...('unsafe' in outcome
      ? { status: 'ok', results: [classification(outcome.unsafe)], error_code: null }
      : { status: 'error', results: [], error_code: outcome.errorCode }),
  });
  const tags = [
    ...laneRows({ lane: 'v1' }),
    markedRow(offer.id, 'root'),
    markedRow(result.id, 'reply'),
    ...(isPrivate(offer.lane) ? [['visibility', 'private']] : []),
  ];
  return { draft: { kind: KIND.verdict, tags, content } };
}

export function reviewMessage(verdict: NostrEvent): string {
  return JSON.stringify({ domain: REVIEW_DOMAIN, event: verdict });
}
