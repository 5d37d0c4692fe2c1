// Readers for what a seller publishes.
import { oneLine } from '../platform/text.ts';
import { checkCarried, readEnvelope } from './content.ts';
import { mintsRequested } from './creq.ts';
import { jobHash, sha256Hex } from './hashes.ts';
import type { FeedbackStatus, Offer } from './job.ts';
import { readPins } from './offer.ts';
import { isAllowedRepoUrl, isBranchName, isDeliveryRef, namesJobRepo } from './repos.ts';
import type { Tags } from './tags.ts';
import type { Claim, Feedback, Fields, Result } from './trade.ts';
import { checkPrivateUsage } from './usage.ts';
import { demand, refuse, unwrap } from './violation.ts';
import {
  AGENTS,
  CAPABILITIES,
  CLASS_OF_CODE,
  FAILURE_CODES,
  FAMILIES,
  FEEDBACK_STATUSES,
  PRIVATE_FEEDBACK_CODES,
  TURN_STATUSES,
} from './vocabulary.ts';

const CLASSES = new Map<string, FeedbackStatus>(Object.entries(CLASS_OF_CODE));

/** The author. Its `p` tags must name the buyer, and may be held to no more than that. */
function readSeller(tags: Tags, offer: Offer, self: 'required' | 'optional' | 'absent'): string {
  const seller = tags.event.pubkey;
  const targeted = (offer.target ?? seller) === seller;
  tags.check(targeted, 'wrong_author', 'The offer was made to another seller.');
  const keys = tags.keys();
  if (!keys.includes(offer.buyer) || (self === 'required' && !keys.includes(seller))) {
    tags.missing('p');
  }
  const allowed = self === 'absent' ? [offer.buyer] : [offer.buyer, seller];
  const exact = tags.isPrivate || (self === 'absent' && !tags.isV1);
  const strangers = exact && keys.some((key) => !allowed.includes(key));
  tags.check(!strangers, 'wrong_parties', 'A p tag names a key that has no place on this event.');
  return seller;
}

export function readClaim(tags: Tags, offer: Offer): Fields<Claim> {
  tags.expect('status', 'processing');
  const seller = readSeller(tags, offer, tags.isPrivate ? 'optional' : 'required');
  if (offer.free) tags.expect('payment', 'none');
  tags.forbid(offer.free ? 'creq' : 'payment');
  const creq = offer.free ? undefined : tags.required('creq');
  return {
    type: 'claim',
    seller,
    creq,
    mints: creq === undefined ? [] : mintsRequested(creq, offer, seller),
    agents: tags.list('agents', AGENTS),
    families: tags.list('harness_family', FAMILIES),
    models: tags.event.tags.flatMap(([name, family, model]) =>
      name === 'harness_model' && family && model ? [{ family, model }] : [],
    ),
    capabilities: tags.list('capabilities', CAPABILITIES),
    session: tags.value('session', ['1']) === '1',
    content: tags.isPrivate ? tags.pair() : undefined,
  };
}

type Delivered = Pick<Result, 'delivery' | 'integrity' | 'content'>;

function readGitDelivery(tags: Tags, offer: Offer): Delivered {
  const [repo, branch] = [tags.required('repo'), tags.required('branch')];
  const commit = tags.hex('commit', 40);
  const valid = tags.isPrivate
    ? namesJobRepo(repo, offer) && isDeliveryRef(branch)
    : isAllowedRepoUrl(repo) && isBranchName(branch);
  tags.check(valid, 'bad_remote', 'The repository or the branch is not one that may be used.');
  if (offer.lane === 'v2-public') tags.forbid('content-id', 'content-commitment');
  const delivery = { kind: 'git', repo, branch, commit } as const;
  return { delivery, integrity: commit, content: tags.pair() };
}

function readInlineDelivery(tags: Tags, offer: Offer): Delivered {
  const allowed = offer.acceptsInline && !offer.isContribution;
  demand(allowed, 'V2.19', 'inline_refused', 'The offer does not take an inline answer.');
  tags.forbid('repo', 'branch', 'commit');
  const text = tags.event.content;
  if (tags.isV1) return { delivery: { kind: 'inline', text }, integrity: sha256Hex(text) };
  const content = tags.pair() ?? tags.missing('content-id');
  return { delivery: { kind: 'inline' }, integrity: content.commitment, content };
}

function readContributionSignature(tags: Tags, offer: Offer): string | undefined {
  if (!offer.isContribution) {
    if (!tags.isV1) tags.forbid('sig seller-contribution');
    return undefined;
  }
  if (!tags.isPrivate) {
    const echoed = JSON.stringify(readPins(tags)) === JSON.stringify(offer.brief?.contribution);
    tags.check(echoed, 'pins_differ', "The result does not repeat the offer's target and base.");
  }
  return tags.hex('sig seller-contribution', 128);
}

/** A public answer on v2 has its envelope as the event's content (V2.6). */
function withPublicAnswer(result: Fields<Result>, tags: Tags, offer: Offer): Fields<Result> {
  const { event } = tags;
  const content = unwrap(readEnvelope(event.content));
  const fault = checkCarried(content, offer, { ...result, id: event.id, event });
  if (fault) refuse(fault.clause, fault.code, fault.sentence);
  return { ...result, delivery: { kind: 'inline', text: content.body.text } };
}

/** V2.28. */
function readTurn(tags: Tags, offer: Offer, seller: string): Partial<Result> {
  if (tags.isV1) return {};
  const followUpId = tags.optionalReply();
  const status = tags.value('turn_status', TURN_STATUSES);
  const isPaidAgain = followUpId !== undefined && !offer.free;
  if (!isPaidAgain) tags.forbid('creq');
  const creq = isPaidAgain ? tags.required('creq') : undefined;
  return {
    followUpId,
    creq,
    mints: creq === undefined ? undefined : mintsRequested(creq, offer, seller, followUpId),
    turnStatus: TURN_STATUSES.find((known) => known === status),
    contextReset: tags.value('context', ['reset']) === 'reset' || undefined,
  };
}

/** Its signatures cover the claim's payment request, so `checkResult` verifies them. */
export function readResult(tags: Tags, offer: Offer): Fields<Result> {
  const seller = readSeller(tags, offer, 'absent');
  // The reference's v1 seller writes text/plain whatever was asked for, and is paid.
  if (tags.isV1) tags.required('output');
  else tags.expect('output', offer.output);
  const priced = tags.number('amount', 'sat') === offer.amount;
  tags.check(priced, 'wrong_amount', "The amount is not the offer's.");
  tags.expect('job-hash', jobHash(offer));
  checkPrivateUsage(tags);
  const kind = tags.required('delivery');
  if (kind !== 'git' && kind !== 'inline') tags.malformed('delivery');
  const result: Fields<Result> = {
    ...readTurn(tags, offer, seller),
    type: 'result',
    seller,
    awardId: tags.isV1 ? undefined : tags.hex('award', 64),
    ...(kind === 'git' ? readGitDelivery(tags, offer) : readInlineDelivery(tags, offer)),
    signature: tags.hex('sig seller', 128),
    contributionSignature: readContributionSignature(tags, offer),
  };
  const isPublicAnswer = kind === 'inline' && offer.lane === 'v2-public';
  return isPublicAnswer ? withPublicAnswer(result, tags, offer) : result;
}

export function readFeedback(tags: Tags, offer: Offer): Fields<Feedback> {
  const seller = readSeller(tags, offer, 'optional');
  const given = tags.required('status');
  const status = FEEDBACK_STATUSES.find((known) => known === given);
  demand(
    status,
    tags.isV1 ? '7.2' : 'V2.7',
    'unknown_status',
    'The status is not one of the four.',
  );
  const code = tags.required('reason_code', PRIVATE_FEEDBACK_CODES);
  if (offer.lane === 'v2-public') tags.forbid('award');
  const awardId = tags.isPrivate ? tags.optionalHex('award', 64) : undefined;
  const early = tags.isPrivate && status === 'progress' && !awardId;
  tags.check(!early, 'early_progress', 'Progress was reported before any award.');
  return {
    type: 'feedback',
    seller,
    status,
    code,
    class: CLASSES.get(code) ?? status,
    failedWork: FAILURE_CODES.includes(code),
    text: oneLine(tags.event.content),
    awardId,
    followUpId: tags.optionalReply(),
    content: tags.isPrivate ? tags.pair() : undefined,
  };
}
