import { sha256Hex } from '../hashes.ts';
import { isPrivate, type Offer, type Outgoing } from '../job.ts';
import { KIND } from '../kinds.ts';
import { laneRows, markedRow } from '../rows.ts';
import type { Result } from '../trade.ts';
import { HOLD_THRESHOLD } from '../verdict.ts';

function classification(unsafe: number) {
  return {
    classifier: 'execution-safety',
    version: '1',
    label: unsafe < HOLD_THRESHOLD ? 'safe' : 'unsafe',
    probabilities: { safe: 1 - unsafe, unsafe },
  };
}

type Outcome = { unsafe: number } | { errorCode: string };

/** For the service to sign. A private job's verdict is wrapped, never published (V2.22). */
export function buildVerdict(offer: Offer, result: Result, outcome: Outcome): Outgoing {
  const commit = result.delivery.kind === 'git' ? result.delivery.commit : null;
  return verdictOn(
    offer,
    { event: result.id, kind: KIND.result, commit },
    result.integrity,
    outcome,
  );
}

/** V2.33. */
export function buildOfferVerdict(offer: Offer, outcome: Outcome): Outgoing {
  return verdictOn(offer, { event: offer.id, kind: KIND.offer, commit: null }, offer.id, outcome);
}

function verdictOn(
  offer: Offer,
  subject: { event: string; kind: number; commit: string | null },
  input: string,
  outcome: Outcome,
): Outgoing {
  const content = JSON.stringify({
    schema: 1,
    subject: { offer: offer.id, ...subject },
    input_sha256: sha256Hex(input),
    ...('unsafe' in outcome
      ? { status: 'ok', results: [classification(outcome.unsafe)], error_code: null }
      : { status: 'error', results: [], error_code: outcome.errorCode }),
  });
  const tags = [
    ...laneRows({ lane: 'v1' }),
    markedRow(offer.id, 'root'),
    markedRow(subject.event, 'reply'),
    ...(isPrivate(offer.lane) ? [['visibility', 'private']] : []),
  ];
  return { draft: { kind: KIND.verdict, tags, content } };
}
