import * as z from 'zod/mini';
import { shaped } from '../body.ts';
import type { Content } from '../content.ts';
import { isGenuine, type NostrEvent, verifyDigest } from '../events.ts';
import { contributionDigest, receiptDigest } from '../hashes.ts';
import { isPrivate, type Job, type Offer, type Parsed, type Violation } from '../job.ts';
import { strictJson } from '../json.ts';
import { readOffer } from '../offer.ts';
import { readTradeEvent } from '../trade-event.ts';
import type { Claim, Result } from '../trade.ts';
import { demand, parse, unwrap, violationIn } from '../violation.ts';
import { familyOf, requestedAgent, unmetWant } from '../wants.ts';
import { receiptTerms } from './decisions.ts';

const LARGEST_PROVISION_BYTES = 131_072;

const signed = z.custom<NostrEvent>((value) => isGenuine(value) && Object.keys(value).length === 7);
const provisionSchema = z.union([
  z.strictObject({ signed_offer: signed, signed_claim: signed, signed_award: signed }),
  z.strictObject({ signed_offer: signed }),
]);

/** V2.17. A claim's details, once `checkCarried` has passed them, replace all of its tags. */
export function checkClaim(job: Job, claim: Claim, details?: Content): Violation | undefined {
  const { wants } = job.brief;
  const dispatch = details?.body.dispatch;
  const paired = claim.models.filter(({ family }) => family === familyOf(wants.agent));
  // Silence fails a filter, so an empty family must keep the name from implying one.
  const agent = dispatch
    ? { name: dispatch.agent, family: dispatch.harness_family ?? '', model: dispatch.harness_model }
    : {
        name: claim.agents.find((name) => requestedAgent(name) === wants.agent),
        family: claim.families.find((family) => family === wants.family) ?? '',
        model: paired.find(({ model }) => model === wants.model)?.model,
      };
  const unmet = unmetWant(wants, agent, (dispatch ?? claim).capabilities ?? []);
  return unmet && { clause: 'V2.17', code: unmet.code, sentence: unmet.sentence };
}

/** All that a buyer can check before it fetches the commit (§11.3-11.6). */
export function checkResult(
  job: Job,
  { claim, awardId, result }: { claim: Claim; awardId: string; result: Result },
): Violation | undefined {
  return violationIn(() => {
    const clause = job.lane === 'v1' ? '11.3-11.6' : 'V2.6';
    const { seller, delivery } = result;
    const awarded = seller === claim.seller && (result.awardId ?? awardId) === awardId;
    demand(awarded, clause, 'wrong_author', 'The result does not answer the awarded claim.');
    const digest = receiptDigest(job, receiptTerms(job, claim, result));
    const sentence = "The seller's signature does not verify.";
    demand(verifyDigest(result.signature, digest, seller), clause, 'bad_signature', sentence);
    const listed = result.mints?.every((mint) => claim.mints.includes(mint)) ?? true;
    demand(listed, 'V2.28', 'wrong_request', 'The turn names a mint that the claim did not.');

    const { binding, brief } = job;
    const git = delivery.kind === 'git' ? delivery : undefined;
    const bound = !binding || (git?.repo === binding.repo && git.branch === binding.branch);
    demand(bound, '6.1', 'binding_ignored', 'The delivery is not where the offer bound it.');
    if (!git || !brief.contribution) return;
    const tuple = contributionDigest(job.id, seller, brief.contribution, git);
    const vouched = verifyDigest(result.contributionSignature ?? '', tuple, seller);
    demand(vouched, clause, 'bad_signature', 'The contribution signature does not verify.');
  });
}

/** The git host's side of V2.15. */
export function readProvisionBody(
  text: string,
): Parsed<{ offer: Offer; seller?: string; awardId?: string; session?: boolean }> {
  return parse(() => {
    const json = Buffer.byteLength(text) <= LARGEST_PROVISION_BYTES ? strictJson(text) : undefined;
    const body = shaped(provisionSchema, json, 'V2.15', 'request');
    const offer = unwrap(readOffer(body.signed_offer));
    demand(isPrivate(offer.lane), 'V2.15', 'bad_chain', 'The offer is not private.');
    if (!('signed_claim' in body)) return { offer };
    const claim = unwrap(readTradeEvent(body.signed_claim, offer));
    const award = unwrap(readTradeEvent(body.signed_award, offer));
    const named = award.type === 'award' && award.claimId === claim.id;
    const chained = claim.type === 'claim' && named && award.seller === claim.seller;
    demand(chained, 'V2.15', 'bad_chain', 'The award does not name this claim.');
    return { offer, seller: claim.seller, awardId: award.id, session: claim.session };
  });
}
