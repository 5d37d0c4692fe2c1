// A buyer's rejection, in words.
import type { Reason } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import { checkCarried } from '../protocol/content.ts';
import type { Offer } from '../protocol/job.ts';
import type { Reject } from '../protocol/trade.ts';
import { type PrivateTaskParts, takeEarlyEnvelope } from './private-tasks.ts';
import { recordViolation } from './violations.ts';

const LONGEST_EXPLANATION = 1000;

const CAUSES: Record<Reject['code'], string> = {
  verify_not_descendant: 'the commit is not built on the base that they named',
  verify_tip_mismatch: 'the branch does not point at the delivered commit',
  verify_content_refused: 'they refuse what it changes',
  verify_no_sentinel: 'it lacks the file that ties it to this job',
  verify_reserved_path: 'it holds a file whose name belongs to the protocol',
  verify_attestation_missing: 'it has no record of passing the declared checks',
  verify_attestation_mismatch: 'its record of the checks does not fit the work',
  checks_failed: 'the declared checks failed',
  other: 'they have a reason of their own',
};

export function causeOf({ code }: Reject): string {
  return CAUSES[code];
}

export function rejectionReason(reject: Reject, explanation = reject.text): Reason {
  const theirs = explanation.trim() && ` They say: "${oneLine(explanation, LONGEST_EXPLANATION)}"`;
  return { code: 'rejected', sentence: `The buyer rejected it: ${causeOf(reject)}.${theirs}` };
}

/** V2.10: a private explanation counts once it has arrived, and only if the rejection agrees with it. */
export function takeExplanation(context: PrivateTaskParts, offer: Offer, reject: Reject) {
  const content =
    reject.content && takeEarlyEnvelope(context, offer.buyer, reject.content.commitment);
  if (!content) return undefined;
  const violation = checkCarried(content, offer, reject, context.party().servicePubkey);
  if (!violation) return content.body.text;
  recordViolation(context, reject.event, violation);
  return undefined;
}
