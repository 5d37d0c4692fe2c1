import { expect, test } from 'vitest';
import { inlineAnswerFits, inlineAnswerIn, mayAnswerInline } from './inline.ts';
import { buildResult } from './result.ts';
import {
  CONTRIBUTION,
  jobOn,
  LANES,
  OTHER_ID,
  seller,
  setting,
  tradeOn,
} from '../../e2e/fixtures/trade.fixture.ts';

const [, PUBLIC, TARGETED] = LANES;
const USAGE = {
  wallTimeMs: 4321.4,
  model: 'opus',
  inputTokens: 100,
  outputTokens: 40,
  reasoningTokens: 2,
  cacheReadTokens: 7,
  costUsd: 0.0123,
};

const mayInline = (lane, terms) => {
  const { job, claim, award } = tradeOn(lane, { acceptsInline: true, ...terms });
  return mayAnswerInline(job, { claim: claim.event, award: award.event });
};

test('[V2.19 inline-answer accepts] a marked answer of up to 4,076 bytes, where the offer allows', () => {
  expect(inlineAnswerIn('\nMAXPLAYER-ANSWER-V1\r\n  indented\nline\n')).toBe('  indented\nline');
  const answer = '"'.repeat(4076);
  expect(inlineAnswerFits(answer)).toBe(true);
  expect(tradeOn(PUBLIC, { acceptsInline: true, answer }).result.delivery.text).toBe(answer);
});

test('[V2.19 inline-answer refuses] an unmarked, blank, long or unasked-for answer', () => {
  expect(['Done. MAXPLAYER-ANSWER-V1 x', 'MAXPLAYER-ANSWER-V1 \n'].map(inlineAnswerIn)).toEqual([
    undefined,
    undefined,
  ]);
  expect([' ', 'é'.repeat(2039), '\u0001'.repeat(2000), '\ud800'].some(inlineAnswerFits)).toBe(
    false,
  );
  expect(mayInline(PUBLIC, { acceptsInline: false })).toBe(false);
  expect(mayInline(PUBLIC, { contribution: CONTRIBUTION })).toBe(false);
  const work = { awardId: OTHER_ID, creq: 'creqA', delivery: { kind: 'inline', text: 'x' } };
  expect(() => buildResult(seller, jobOn(PUBLIC), work)).toThrow('must go by git');
});

test('[V2.22 request-size accepts] the longest task that allows inline leaves the review room', () => {
  let length = 15_500;
  while (!mayInline(TARGETED, { task: 'x'.repeat(length) })) length -= 250;
  const terms = {
    task: 'x'.repeat(length),
    acceptsInline: true,
    answer: '"'.repeat(4076),
    usage: USAGE,
  };
  const { job, claim, award, result } = tradeOn(TARGETED, terms);
  const request = JSON.stringify([
    job.event,
    claim.event,
    award.event,
    result.event,
    result.envelope.text,
  ]);
  expect(length).toBeGreaterThan(10_000);
  expect(request.length + job.envelopeBytes).toBeLessThan(40_960);
});

test('[V2.22 request-size refuses] inline when task and mint list fill the review request', () => {
  const { job, claim, award } = tradeOn(TARGETED, {
    acceptsInline: true,
    task: 'x'.repeat(15_500),
  });
  const longClaim = setting(['creq', 'x'.repeat(6000)])(claim.event);
  expect(mayAnswerInline(job, { claim: longClaim, award: award.event })).toBe(false);
  expect(tradeOn(TARGETED).result.envelope).toBeUndefined();
});
