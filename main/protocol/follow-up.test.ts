import { describe, expect, test } from 'vitest';
import {
  adding,
  buyer,
  by,
  COMMIT,
  CONTRIBUTION,
  faultOf,
  MINT,
  NOW,
  OTHER_ID,
  seller,
  service,
  setting,
  sign,
  stranger,
  tradeOn,
  V2_LANES,
  valueOf,
  without,
} from '../../e2e/fixtures/trade.fixture.ts';
import { v2Faults } from '../../e2e/support/v2-tag-table.ts';
import { checkResult } from './buyer/checks.ts';
import { buildAccept, buildReceipt } from './buyer/decisions.ts';
import { buildClose, buildFollowUp } from './buyer/follow-up.ts';
import { checkCarried, readEnvelope } from './content.ts';
import { writeCreq } from './creq.ts';
import { turnDestination } from './destination.ts';
import { bindMessage, readFollowUp } from './follow-up.ts';
import { sha256Hex } from './hashes.ts';
import { inlineAnswerFits, questionIn } from './inline.ts';
import { buildResult } from './result.ts';
import { readTradeEvent } from './trade-event.ts';

const { pubkey } = seller.signer;

/** A trade, its follow-up, and a way to build the second turn's result. */
function sessionOn(lane, terms = {}) {
  const trade = tradeOn(lane, terms);
  const { job, award, result: first } = trade;
  const asked = { seller: pubkey, awardId: award.id, resultId: first.id, deadline: NOW + 900 };
  const outgoing = buildFollowUp(buyer, job, { ...asked, turn: 2, text: 'More ☃' });
  const event = sign(buyer, outgoing);
  const { url: repo, branch } = turnDestination(job, first.delivery.repo, { ...event, turn: 2 });
  function answer(more = {}) {
    const built = buildResult(seller, job, {
      awardId: award.id,
      followUpId: event.id,
      creq: job.free ? undefined : writeCreq(job, pubkey, [MINT], event.id),
      delivery: { kind: 'git', repo, branch, commit: COMMIT },
      ...more,
    });
    return { ...valueOf(readTradeEvent(sign(seller, built), job)), envelope: built.envelope };
  }
  const check = (result) => checkResult(job, { ...trade, awardId: award.id, result });
  return { ...trade, event, envelope: outgoing.envelope, answer, check };
}

describe.each(V2_LANES)('%s', (lane) => {
  const isPublic = lane === 'v2-public';

  test('[V2.26 follow-up-reader accepts] a follow-up and a close', () => {
    const { job, award, result, event, envelope } = sessionOn(lane);
    const read = valueOf(readFollowUp(event, job));
    const terms = { awardId: award.id, servicePubkey: service.pubkey };
    const whole = envelope
      ? valueOf(bindMessage(read, valueOf(readEnvelope(envelope.text)), job, terms))
      : read;
    expect(whole).toMatchObject({ turn: 2, resultId: result.id, text: 'More ☃' });
    expect(event.tags).toContainEqual(['v', isPublic ? '1' : '2']);
    const close = sign(buyer, buildClose(job, pubkey));
    expect(valueOf(readFollowUp(close, job))).toEqual({ type: 'close', seller: pubkey });
    expect([event, close].flatMap((one) => v2Faults(one, job.event))).toEqual([]);
  });

  test('[V2.26 follow-up-reader refuses] a spoiled one, as the tag table does', () => {
    const { job, event } = sessionOn(lane);
    const spoiled = [
      setting(['v', isPublic ? '2' : '1']),
      setting(['turn', '1']),
      setting(['turn', '02']),
      adding(['turn', '3']),
      adding(['p', OTHER_ID]),
      setting(['status', 'close']),
      setting(['status', 'paused']),
      without(isPublic ? 'i' : 'content-id'),
      ...(isPublic ? [] : [adding(['award', OTHER_ID]), adding(['i', 'leak'])]),
    ].map((edit) => edit(event));
    expect(spoiled.filter((one) => readFollowUp(one, job).ok)).toEqual([]);
    expect(spoiled.filter((one) => v2Faults(one, job.event).length === 0)).toEqual([]);
    expect(faultOf(readFollowUp(by(stranger)(event), job))).toBe('V2.26 wrong_author');
  });

  test('[V2.28 turn-result accepts] each kind of later result, with its accept and receipt', () => {
    const inline = { delivery: { kind: 'inline', text: 'Which?' }, turnStatus: 'needs_input' };
    for (const [terms, marks] of [
      [{}, { turnStatus: 'out_of_time', contextReset: true }],
      [{ contribution: CONTRIBUTION }, { turnStatus: 'needs_input', question: 'Which?' }],
      [{ acceptsInline: true }, inline],
      [{ free: true, amount: 0 }, {}],
    ]) {
      const { job, claim, event, answer, check } = sessionOn(lane, terms);
      const result = answer(marks);
      const { turnStatus, contextReset } = marks;
      expect(result).toMatchObject({ followUpId: event.id, turnStatus, contextReset });
      expect([check(result), v2Faults(result.event, job.event)]).toEqual([undefined, []]);
      const read = (outgoing) => valueOf(readTradeEvent(sign(buyer, outgoing), job));
      expect(read(buildAccept(job, claim, result)).resultId).toBe(result.id);
      if (job.free) continue;
      const receipt = read(buildReceipt(buyer.signer, job, { claim, result, mint: MINT }));
      expect(receipt.creqHash).toBe(sha256Hex(result.creq));
    }
  });

  test('a question goes with its commit, and in private only inside the envelope', () => {
    const { job, answer } = sessionOn(lane);
    const result = answer({ turnStatus: 'needs_input', question: 'Which one?' });
    const content = result.envelope && valueOf(readEnvelope(result.envelope.text));
    expect(content?.body.text ?? result.event.content).toBe('Which one?');
    expect(content && checkCarried(content, job, result, service.pubkey)).toBeUndefined();
    expect(JSON.stringify(result.event).includes('Which')).toBe(isPublic);
  });

  test('[V2.28 turn-result refuses] one that asks for the wrong payment', () => {
    const { job, claim, event, result: first, answer, check } = sessionOn(lane);
    const spoiled = [
      without('creq')(answer().event),
      setting(['creq', claim.creq])(answer().event),
      adding(['creq', claim.creq])(first.event),
    ];
    expect(spoiled.filter((one) => readTradeEvent(one, job).ok)).toEqual([]);
    expect(spoiled.filter((one) => v2Faults(one, job.event).length === 0)).toEqual([]);
    const creq = writeCreq(job, pubkey, ['https://other.example'], event.id);
    expect(faultOf(check(answer({ creq })))).toBe('V2.28 wrong_request');
  });
});

test('a question is what follows its marker on any line, cut to fit a result', () => {
  const marker = 'MAXPLAYER-NEEDS-INPUT-V1';
  const said = [
    `Done so far.\r\n${marker}\r\nWhich?\r\n`,
    `${marker} Which?`,
    `No ${marker}\nx`,
    marker,
  ];
  expect(said.map(questionIn)).toEqual(['Which?', 'Which?', undefined, undefined]);
  expect(inlineAnswerFits(questionIn(`${marker}\n${'"\u0001☃\ud800'.repeat(9000)}`))).toBe(true);
});
