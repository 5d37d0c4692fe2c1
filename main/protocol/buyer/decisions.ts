import { rejectText } from '../buyer-steps.ts';
import { sealContent } from '../content.ts';
import type { Signer } from '../events.ts';
import { jobHash, receiptDigest, type ReceiptTerms, sha256Hex } from '../hashes.ts';
import { isPrivate, type Offer, type Outgoing, type Party, type PaymentPayload } from '../job.ts';
import { KIND } from '../kinds.ts';
import { laneRows, markedRow, optionalRow, partyRows, replyRows } from '../rows.ts';
import type { Claim, Result } from '../trade.ts';
import type { RejectCode } from '../vocabulary.ts';

type Chosen = Pick<Claim, 'id' | 'seller'>;

function choose(kind: number, offer: Offer, claim: Chosen, resultId?: string): Outgoing {
  const tags = [
    ['status', 'accepted'],
    markedRow(offer.id, 'root'),
    ['e', claim.id],
    ...replyRows(resultId),
    ...partyRows(offer.buyer, claim.seller),
    ...laneRows(offer),
  ];
  return { draft: { kind, tags, content: '' } };
}

export function buildAward(offer: Offer, claim: Chosen): Outgoing {
  return choose(KIND.award, offer, claim);
}

/** It names its result from a session's second turn on (V2.29). */
export function buildAccept(offer: Offer, claim: Chosen, result?: Result): Outgoing {
  return choose(KIND.accept, offer, claim, result?.followUpId && result.id);
}

export function buildReject(
  party: Party,
  offer: Offer,
  result: Result,
  { code, text }: { code: RejectCode; text: string },
): Outgoing {
  if (result.delivery.kind !== 'git') throw new Error('Only a git delivery can be rejected.');
  const explanation = rejectText(text);
  const sealed = isPrivate(offer.lane)
    ? sealContent(party, offer, result.seller, {
        type: 'rejection',
        offer_id: offer.id,
        award_id: result.awardId ?? null,
        text: explanation,
      })
    : undefined;
  const tags = [
    ['status', 'rejected'],
    markedRow(offer.id, 'root'),
    markedRow(result.id, 'reply'),
    ['p', result.seller],
    ['commit', result.delivery.commit],
    ['reason_code', code],
    ...(sealed?.pair ?? []),
    ...laneRows(offer),
  ];
  const draft = { kind: KIND.reject, tags, content: sealed ? '' : explanation };
  return { draft, envelope: sealed?.envelope };
}

export function receiptTerms(offer: Offer, claim: Claim, result: Result): ReceiptTerms {
  const creq = result.creq ?? claim.creq;
  return {
    jobHash: jobHash(offer),
    seller: claim.seller,
    integrity: result.integrity,
    kind: result.delivery.kind === 'git' ? 'fork' : 'inline',
    creqHash: creq && sha256Hex(creq),
  };
}

export function buildReceipt(
  signer: Signer,
  offer: Offer,
  { claim, result, mint }: { claim: Claim; result: Result; mint: string },
): Outgoing {
  const terms = receiptTerms(offer, claim, result);
  const tags = [
    ['job-hash', terms.jobHash],
    ['amount', String(offer.amount), 'sat'],
    markedRow(offer.id, 'root'),
    markedRow(result.id, 'reply'),
    ...partyRows(offer.buyer, claim.seller),
    ['mint', mint],
    ['sig', 'seller', result.signature],
    ['sig', 'buyer', signer.signDigest(receiptDigest(offer, terms))],
    ...optionalRow('creq-hash', terms.creqHash),
    ['delivery_integrity_hash', terms.integrity],
    ['delivery_kind', terms.kind],
    ...laneRows(offer),
  ];
  return { draft: { kind: KIND.receipt, tags, content: '' } };
}

export function paymentText({ id, mint, unit, proofs }: PaymentPayload): string {
  return JSON.stringify({ id, memo: null, mint, unit, proofs });
}
