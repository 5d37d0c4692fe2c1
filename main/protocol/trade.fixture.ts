import { expect } from 'vitest';
import { buildAccept, buildAward, buildReceipt, buildReject } from './buyer/decisions.ts';
import { buildOffer } from './buyer/offer.ts';
import { buildClaim } from './claim.ts';
import { readEnvelope } from './content.ts';
import { destinationOf } from './destination.ts';
import { createSigner } from './events.ts';
import { buildFeedback } from './feedback.ts';
import { readOffer } from './offer.ts';
import { buildResult } from './result.ts';
import { bindTask } from './task.ts';
import { readTradeEvent } from './trade-event.ts';

export const NOW = 1_800_000_000;
export const V2_LANES = ['v2-public', 'v2-private-targeted', 'v2-private-open'];
export const LANES = ['v1', ...V2_LANES];
export const GIT_BASE = 'https://relay.example/git/';
export const REMOTE = `${GIT_BASE}seller/work.git`;
export const MINT = 'https://mint.example';
export const COMMIT = 'cd'.repeat(20);
export const OTHER_ID = 'ee'.repeat(32);

export const signerOf = (byte) => createSigner(new Uint8Array(32).fill(byte));
export const service = signerOf(3);
const partyOf = (byte) => ({
  signer: signerOf(byte),
  servicePubkey: service.pubkey,
  gitBase: GIT_BASE,
});
export const [buyer, seller, stranger] = [partyOf(1), partyOf(2), partyOf(4)];
export const CONTRIBUTION = {
  owner: buyer.signer.pubkey,
  cloneUrl: 'https://git.example/acme/app.git',
  baseBranch: 'main',
  baseOid: 'ab'.repeat(20),
};

export const sign = ({ signer }, { draft }) => signer.sign({ ...draft, created_at: NOW });

export function valueOf(parsed) {
  expect(parsed.violation).toBeUndefined();
  return parsed.value;
}

/** `clause code`, or undefined for something that was read. */
export function faultOf(outcome) {
  const violation = outcome && ('ok' in outcome ? outcome.violation : outcome);
  return violation && `${violation.clause} ${violation.code}`;
}

export function postOffer(lane, terms = {}) {
  const target = lane === 'v2-private-open' ? undefined : seller.signer.pubkey;
  const defaults = { lane, target, task: 'Write it', amount: 100, deadline: NOW + 600 };
  const outgoing = buildOffer(buyer, { ...defaults, ...terms });
  return { event: sign(buyer, outgoing), envelope: outgoing.envelope };
}

export function jobOn(lane, terms = {}) {
  const { event, envelope } = postOffer(lane, terms);
  const offer = valueOf(readOffer(event));
  if (!envelope) return offer;
  return valueOf(bindTask(offer, valueOf(readEnvelope(envelope.text)), service.pubkey));
}

/** Every step of a trade, each built, signed and read back. */
export function tradeOn(lane, { answer, agent = { name: 'claude' }, usage, ...terms } = {}) {
  const job = jobOn(lane, terms);
  const step = (party, outgoing) => ({
    ...valueOf(readTradeEvent(sign(party, outgoing), job)),
    envelope: outgoing.envelope,
  });
  const claim = step(
    seller,
    buildClaim(seller, job, { mints: [MINT], agent, capabilities: ['node'] }),
  );
  const award = step(buyer, buildAward(job, claim));
  const to = valueOf(destinationOf(job, { remote: REMOTE, gitBase: GIT_BASE }));
  const delivery = answer
    ? { kind: 'inline', text: answer }
    : { kind: 'git', repo: to.url, branch: to.branch, commit: COMMIT };
  const work = { awardId: award.id, creq: claim.creq, delivery, usage, agentName: agent.name };
  const result = step(seller, buildResult(seller, job, work));
  const failure = { reason: 'execution_failed', text: 'It broke.', awardId: award.id };
  const refusal = { code: 'checks_failed', text: 'No.' };
  const payment = { claim, result, mint: MINT };
  return {
    job,
    claim,
    award,
    result,
    accept: step(buyer, buildAccept(job, claim)),
    feedback: step(seller, buildFeedback(seller, job, failure)),
    reject: answer ? undefined : step(buyer, buildReject(buyer, job, result, refusal)),
    receipt: job.free ? undefined : step(buyer, buildReceipt(buyer.signer, job, payment)),
  };
}

// Edits to an event. Readers leave its signature to their caller, so none is made again.
const startsWith = (start) => (row) => start.every((value, index) => row[index] === value);
export const adding =
  (...rows) =>
  (event) => ({ ...event, tags: [...event.tags, ...rows] });
export const without =
  (...start) =>
  (event) => ({
    ...event,
    tags: event.tags.filter((row) => !startsWith(start)(row)),
  });
/** Replaces the rows that begin as this one does, up to `matched` elements. */
export const setting =
  (row, matched = 1) =>
  (event) =>
    adding(row)(without(...row.slice(0, matched))(event));
export const by =
  ({ signer }) =>
  (event) => ({ ...event, pubkey: signer.pubkey });
export const saying = (content) => (event) => ({ ...event, content });
export const rowIn = ({ tags }, ...start) => tags.find(startsWith(start));
