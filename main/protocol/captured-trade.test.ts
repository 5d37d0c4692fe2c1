import { describe, expect, test } from 'vitest';
import { sharedJson } from '../../e2e/support/needs.ts';
import { checkResult } from './buyer/checks.ts';
import { buildAward, buildReceipt } from './buyer/decisions.ts';
import { buildClaim } from './claim.ts';
import { commitIdentity, commitMessage } from './commit.ts';
import { isGenuine } from './events.ts';
import { jobHash } from './hashes.ts';
import { readHeartbeat } from './heartbeat.ts';
import { KIND } from './kinds.ts';
import { readOffer } from './offer.ts';
import { buildProfile, buildRepoAnnouncement, defaultProfile } from './profile.ts';
import { buildResult } from './result.ts';
import { writeSentinel } from './sentinel.ts';
import { readTradeEvent, rootOfferId } from './trade-event.ts';
import { buyer, faultOf, jobOn, seller, sign, valueOf } from '../../e2e/fixtures/trade.fixture.ts';
import { openWrap } from './wrap.ts';

const captured = sharedJson('protocol/trade-v1.json');
const samples = sharedJson('protocol/vectors-v2.json');
const MINTS = ['https://127.0.0.1:8443'];

// Signatures are randomised, so they are verified instead of compared.
const unsigned = ({ kind, tags, content }) => ({
  kind,
  content,
  tags: tags.map((row) => (row[0] === 'sig' ? row.slice(0, 2) : row).join(' ')).sort(),
});

describe.skipIf(!captured)('a trade between two reference binaries', () => {
  const ofKind = (wanted) => captured.events.filter(({ kind }) => kind === wanted);

  function tradeNumber(index) {
    const job = valueOf(readOffer(ofKind(KIND.offer)[index]));
    const events = captured.events.filter((event) => rootOfferId(event) === job.id);
    const steps = events.map((event) => valueOf(readTradeEvent(event, job)));
    return { job, ...Object.fromEntries(steps.map((step) => [step.type, step])) };
  }

  test.each([0, 1])(
    '[6.5 accept-reader accepts] [6.8 both-signatures accepts] job %i is read, and both of its signatures verify',
    (index) => {
      const { job, claim, award, result, accept, receipt } = tradeNumber(index);
      expect(captured.events.every(isGenuine)).toBe(true);
      expect([award.claimId, accept.claimId, receipt.resultId]).toEqual([
        claim.id,
        claim.id,
        result.id,
      ]);
      expect(checkResult(job, { claim, awardId: award.id, result })).toBeUndefined();
    },
  );

  test.each([0, 1])(
    '[6.2 payment-request accepts] [6.4 git-result accepts] [6.4 own-word accepts] job %i is written as the reference wrote it',
    (index) => {
      const { job, claim, award, result, receipt } = tradeNumber(index);
      const terms = { mints: MINTS, agent: {}, capabilities: ['python', 'node'] };
      expect(buildClaim(seller, job, terms).draft.tags).toEqual(claim.event.tags);
      expect(buildAward(job, claim).draft.tags).toEqual(award.event.tags);
      const usage = { wallTimeMs: [418, 366][index] };
      const work = { creq: claim.creq, delivery: result.delivery, usage, agentName: 'node' };
      expect(unsigned(buildResult(seller, job, work).draft)).toEqual(unsigned(result.event));
      const ours = buildReceipt(buyer.signer, job, { claim, result, mint: MINTS[0] });
      expect(unsigned(ours.draft)).toEqual(unsigned(receipt.event));
    },
  );

  test.each([0, 1])('the wrap of job %i holds its price, locked to the seller', (index) => {
    const { job } = tradeNumber(index);
    const { type, author, payload } = openWrap(seller.signer, ofKind(KIND.wrap)[index]);
    expect([type, author]).toEqual(['payment', job.buyer]);
    expect(payload).toMatchObject({ id: job.id, mint: MINTS[0], unit: 'sat' });
    expect(payload.proofs.reduce((sum, { amount }) => sum + amount, 0)).toBe(job.amount);
    expect(payload.proofs[0].secret).toContain(`02${seller.signer.pubkey}`);
  });

  test('[8.2 sentinel-bytes accepts] the sentinels and commits match, but for the Markdown that we strip', () => {
    const [first, second] = [tradeNumber(0).job, tradeNumber(1).job];
    const counts = { mode: 'contribution', files: 2, bytes: 16 };
    const { sentinel, commit } = captured.deliveries[1];
    expect(writeSentinel({ jobHash: jobHash(second), ...counts })).toBe(sentinel);
    const { name, email } = commitIdentity(seller.signer.pubkey);
    expect(commit).toContain(
      `${name} <${email}> 1798215278 +0000\n\n${commitMessage(second.brief.task)}`,
    );
    expect(commitMessage(first.brief.task)).toBe(
      'maxplayer delivery: Écrire the answer | to "answer.txt" ✓',
    );
  });

  test("[4.2 heartbeat-reader accepts] the seat's own announcements match", () => {
    const [repository] = ofKind(KIND.repository);
    expect(buildRepoAnnouncement(repository.tags[3][1]).draft.tags).toEqual(repository.tags);
    const profile = defaultProfile({ pubkey: seller.signer.pubkey, rateSats: 10, mints: MINTS });
    expect(buildProfile(profile).draft.content).toBe(ofKind(KIND.profile)[0].content);
    const heartbeat = valueOf(readHeartbeat(ofKind(KIND.heartbeat)[0]));
    expect(heartbeat).toMatchObject({ rateSats: 10, accepting: true, queueDepth: 0, mints: MINTS });
  });
});

describe.skipIf(!samples)("upstream's signed free inline trade on v1", () => {
  const sample = samples?.sets.find(({ name }) => name === 'free-inline-trade-v1').data;

  test('it is read, verified and written again', () => {
    const job = valueOf(readOffer(sample.offer));
    expect(job).toMatchObject({ lane: 'v1', free: true, acceptsInline: true });
    expect(jobHash(job)).toBe(sample.jobHash);
    const read = (event) => valueOf(readTradeEvent(event, job));
    const [claim, result] = [read(sample.claim), read(sample.result)];
    expect(result.integrity).toBe(sample.contentHash);
    const ours = sign(seller, buildResult(seller, job, { delivery: result.delivery }));
    expect(unsigned(ours)).toEqual(unsigned(sample.result));
    for (const each of [result, read(ours)]) {
      expect(checkResult(job, { claim, awardId: sample.award.id, result: each })).toBeUndefined();
    }
  });

  test('none of its steps passes for v2', () => {
    const job = { ...jobOn('v2-public'), id: sample.offer.id };
    for (const step of ['claim', 'award', 'result', 'accept']) {
      expect(faultOf(readTradeEvent(sample[step], job))).toBe('2.1 wrong_version');
    }
  });
});
