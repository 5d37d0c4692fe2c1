import { join } from 'node:path';
import { unixNow } from '../../platform/clock.ts';
import type { Reason } from '../../platform/problem.ts';
import { checkClaim, checkResult } from '../../protocol/buyer/checks.ts';
import * as build from '../../protocol/buyer/decisions.ts';
import type { NostrEvent } from '../../protocol/events.ts';
import type { Delivery, Job } from '../../protocol/job.ts';
import { sameMint } from '../../protocol/mints.ts';
import { signHttpAuth } from '../../protocol/nip98.ts';
import type { Claim, Feedback, Result } from '../../protocol/trade.ts';
import { readVerdict } from '../../protocol/verdict.ts';
import { makeWrap } from '../../protocol/wrap.ts';
import { issueProofs } from '../mint/issue.ts';
import { type BuyerContext, partyOf, signOutgoing } from './context.ts';
import { DeliveredRepo } from './delivered-repo.ts';
import type { Received, SellerSteps } from './inbox.ts';
import { deadlineOf, type Purchase, type PurchaseRecord } from './purchase.ts';
import { whyNotPay } from './tree-check.ts';
import { type Defect, findDefect } from './verification.ts';

/** What changes in a purchase. Its events are stored with it before any is sent (§11.2). */
export interface Decision extends Pick<PurchaseRecord, 'award' | 'hold' | 'session'> {
  view: Partial<Purchase>;
  send?: NostrEvent[];
}

const EXPIRED: Decision = {
  view: {
    state: 'expired',
    reason: { code: 'expired', sentence: 'The deadline passed with no delivery.' },
  },
};

function whyNotAward(
  { mint }: BuyerContext,
  job: Job,
  { step: claim, content }: Received<Claim>,
): Reason | undefined {
  if (job.target && claim.seller !== job.target) {
    return { code: 'not_the_target', sentence: 'The claim is not from the seller that was asked.' };
  }
  if (!job.free && !claim.mints.some((url) => sameMint(url, mint.url))) {
    return { code: 'no_shared_mint', sentence: 'The claim does not name the practice mint.' };
  }
  if (!job.free && job.amount <= Math.ceil(mint.mint.active.inputFeePpk / 1000)) {
    return { code: 'below_mint_fee', sentence: "The price is not above the mint's fee." };
  }
  return checkClaim(job, claim, content);
}

/** On v1 only the newest claim is looked at. On v2 the newest that passes wins (V2.5). */
export function decideAward(
  context: BuyerContext,
  job: Job,
  { claims, feedback }: SellerSteps,
): Decision {
  if (unixNow(context.clock) >= job.deadline) return EXPIRED;
  const isLive = ({ step: claim }: Received<Claim>) =>
    !feedback.some(
      ({ step }) =>
        step.seller === claim.seller &&
        step.status === 'claim_released' &&
        step.event.created_at >= claim.event.created_at,
    );
  const candidates = claims.filter(isLive).slice(0, job.lane === 'v1' ? 1 : undefined);
  const objections = candidates.map((candidate) => whyNotAward(context, job, candidate));
  const claim = candidates[objections.indexOf(undefined)]?.step;
  if (!claim) return { view: { reason: objections[0] } };
  const { event } = signOutgoing(context, build.buildAward(job, claim));
  const view = { state: 'awarded', seller: claim.seller, reason: undefined } as const;
  return { view, award: { id: event.id, claim }, send: [event] };
}

async function verify(
  context: BuyerContext,
  { job, session }: PurchaseRecord,
  { repo: url, branch, commit }: Extract<Delivery, { kind: 'git' }>,
  signal: AbortSignal,
): Promise<{ defect?: Defect; unpayable?: Reason }> {
  const { dir, signer, clock, rerunChecks } = context;
  const repo = new DeliveredRepo(join(dir, 'scratch'));
  try {
    const token = signHttpAuth(signer, { url, method: 'POST', now: unixNow(clock) });
    const tip = await repo.fetch(url, branch, token, signal);
    const defect = await findDefect({
      repo,
      job,
      commit,
      tip,
      rerunChecks,
      parent: session?.commit,
    });
    return defect || job.lane === 'v1' ? { defect } : { unpayable: await whyNotPay(repo, commit) };
  } finally {
    await repo.remove();
  }
}

async function whyHold(
  { reviewer }: BuyerContext,
  job: Job,
  result: Result,
  answer?: string,
): Promise<Reason | undefined> {
  if (job.lane === 'v1') return undefined;
  const verdict = readVerdict(await reviewer.review(job, result, answer), job, reviewer.pubkey);
  if (!verdict.ok) return verdict.violation;
  return verdict.value.held ? verdict.value.reason : undefined;
}

/** The accept and, unless the job is free, the payment and its receipt. */
function settlement(context: BuyerContext, job: Job, claim: Claim, result: Result): NostrEvent[] {
  const { signer, clock, mint } = context;
  const accept = signOutgoing(context, build.buildAccept(job, claim, result)).event;
  if (job.free) return [accept];
  const proofs = issueProofs(mint.mint, job.amount, claim.seller);
  const id = result.followUpId ?? job.id;
  const payment = build.paymentText({ id, mint: mint.url, unit: 'sat', proofs });
  const receipt = build.buildReceipt(signer, job, { claim, result, mint: mint.url });
  return [
    accept,
    makeWrap(signer, claim.seller, payment, unixNow(clock)),
    signOutgoing(context, receipt).event,
  ];
}

async function judgeResult(
  context: BuyerContext,
  record: PurchaseRecord,
  claim: Claim,
  { step: result, content }: Received<Result>,
  signal: AbortSignal,
): Promise<Decision> {
  const { job, hold, session, followUp } = record;
  const { delivery, turnStatus, contextReset } = result;
  const wasHeld = hold?.resultId === result.id;
  if (wasHeld && !hold.released) return { view: {} };
  const answer = delivery.kind === 'inline' ? (content?.body.text ?? delivery.text) : undefined;
  const question =
    turnStatus === 'needs_input' ? (content?.body.text ?? result.event.content) : undefined;
  const work =
    delivery.kind === 'git'
      ? { repo: delivery.repo, commit: delivery.commit, question }
      : { answer };
  const delivered = { ...work, turnStatus, contextReset };
  const isForeign =
    delivery.kind === 'git' && new URL(delivery.repo).origin !== context.server.origin;

  const { defect, unpayable } =
    delivery.kind === 'git' && !isForeign ? await verify(context, record, delivery, signal) : {};
  if (defect) {
    const reject = build.buildReject(partyOf(context), job, result, {
      code: defect.code,
      text: defect.sentence,
    });
    return {
      view: { ...delivered, state: 'rejected', reason: defect },
      send: signOutgoing(context, reject).all,
      session: undefined,
    };
  }
  const reason = wasHeld ? undefined : await whyHold(context, job, result, answer);
  if (reason)
    return {
      view: { ...delivered, state: 'held', reason },
      hold: { resultId: result.id, released: false },
    };
  if (isForeign) {
    const sentence = 'The practice buyer fetches only from the practice git host.';
    return {
      view: { ...delivered, state: 'failed', reason: { code: 'foreign_remote', sentence } },
    };
  }
  // V2.30: the tree is looked at after the accept, and a failure is told to nobody.
  if (unpayable) {
    const accept = signOutgoing(context, build.buildAccept(job, claim, result)).event;
    return { view: { ...delivered, state: 'failed', reason: unpayable }, send: [accept] };
  }
  const isOpen = followUp ? session !== undefined : claim.session;
  const commit = delivery.kind === 'git' ? delivery.commit : session?.commit;
  return {
    session: isOpen ? { turn: followUp?.turn ?? 1, resultId: result.id, commit } : undefined,
    view: {
      ...delivered,
      state: job.free ? 'accepted' : 'paid',
      paidSats: job.amount,
      reason: undefined,
    },
    send: settlement(context, job, claim, result),
  };
}

/** §11.3-11.6. It throws on anything that may pass, such as a git host that is down. */
export async function decidePayment(
  context: BuyerContext,
  record: PurchaseRecord,
  award: NonNullable<PurchaseRecord['award']>,
  steps: SellerSteps,
  signal: AbortSignal,
): Promise<Decision> {
  const { job } = record;
  const { claim, id: awardId } = award;
  const objections = steps.results.map(({ step: result }) =>
    checkResult(job, { claim, awardId, result }),
  );
  const result = steps.results[objections.indexOf(undefined)];
  if (result) return judgeResult(context, record, claim, result, signal);
  // V2.29: a refusal of a turn frees its number too.
  const isFinal = ({ status, failedWork, followUpId }: Feedback) =>
    followUpId ? status === 'error' || status === 'refusal' : status === 'error' && failedWork;
  const failure = steps.feedback.find(({ step }) => step.seller === claim.seller && isFinal(step));
  if (failure) {
    const sentence = failure.content?.body.text ?? failure.step.text;
    const { code } = failure.step;
    const session = code === 'session_expired' ? undefined : record.session;
    return { view: { state: 'failed', reason: { code, sentence } }, session };
  }
  const isLate = unixNow(context.clock) >= deadlineOf(record);
  return isLate ? EXPIRED : { view: { reason: objections[0] } };
}
