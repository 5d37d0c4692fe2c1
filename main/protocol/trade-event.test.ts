import { decode, encode } from 'cborg';
import { expect, test } from 'vitest';
import { checkClaim, checkResult } from './buyer/checks.ts';
import { readEnvelope } from './content.ts';
import { readTradeEvent, rootOfferId } from './trade-event.ts';
import {
  adding,
  buyer,
  by,
  CONTRIBUTION,
  faultOf,
  LANES,
  MINT,
  OTHER_ID,
  REMOTE,
  rowIn,
  saying,
  seller,
  setting,
  stranger,
  tradeOn,
  valueOf,
  without,
} from '../../e2e/fixtures/trade.fixture.ts';
import { REJECT_CODES } from './vocabulary.ts';
import { unmetWant } from './wants.ts';

const [V1, PUBLIC, TARGETED, OPEN] = LANES;
const STEPS = ['claim', 'award', 'result', 'accept', 'reject', 'feedback', 'receipt'];
const OTHER_SIG = 'ab'.repeat(64);
const inline = { acceptsInline: true, answer: 'Forty-two.' };
const TRADES = {
  v1: () => tradeOn(V1),
  pool: () => tradeOn(V1, { target: undefined }),
  pinned: () => tradeOn(V1, { contribution: CONTRIBUTION }),
  public: () => tradeOn(PUBLIC),
  publicInline: () => tradeOn(PUBLIC, inline),
  private: () => tradeOn(TARGETED, { usage: { wallTimeMs: 5 } }),
  privateInline: () => tradeOn(OPEN, inline),
  free: () => tradeOn(TARGETED, { free: true, amount: 0 }),
};
const made = {};
const trade = (name) => (made[name] ??= TRADES[name]());

const withoutMarker = (marker) => (event) => ({
  ...event,
  tags: event.tags.filter((row) => row[3] !== marker),
});
const requesting = (fields) => (event) => {
  const request = decode(Buffer.from(rowIn(event, 'creq')[1].slice(5), 'base64url'));
  const cbor = encode({ ...request, ...fields });
  return setting(['creq', `creqA${Buffer.from(cbor).toString('base64url')}`])(event);
};
const everyStep = (name, edit, fault) => STEPS.map((step) => [name, step, edit, fault]);
const lacking = (name, step, tags, fault) =>
  tags.split(' ').map((tag) => [name, step, without(tag), fault]);

// Each rule: a trade, one of its steps, an edit that breaks it, and the fault that it must give.
const RULES = {
  '2.1 step-namespace': everyStep('v1', without('t'), '2.1 wrong_namespace'),
  '2.1 step-version': [
    ...everyStep('v1', setting(['v', '3']), '2.1 unsupported_version'),
    ...everyStep('v1', without('v'), '2.1 missing_version'),
    ...everyStep('public', setting(['v', '1']), '2.1 wrong_version'),
  ],
  '2.2 step-tags': [
    ...lacking('v1', 'claim', 'status p creq', '2.2 missing_tag'),
    ...lacking('v1', 'award', 'status p', '2.2 missing_tag'),
    ...lacking('v1', 'result', 'p output amount job-hash sig delivery', '2.2 missing_tag'),
    ...lacking('v1', 'reject', 'status p commit reason_code', '2.2 missing_tag'),
    ...lacking('v1', 'receipt', 'job-hash amount p mint sig', '2.2 missing_tag'),
  ],
  '5 one-root': [
    ...everyStep('v1', withoutMarker('root'), '5 wrong_root'),
    ...everyStep('v1', adding(['e', OTHER_ID, '', 'root']), '5 wrong_root'),
    ['v1', 'claim', setting(['e', OTHER_ID, '', 'root']), '5 wrong_root'],
  ],
  '6.2 payment-request': [
    ['v1', 'claim', setting(['creq', 'creqA++//']), '6.2 malformed_json'],
    ...[{ i: OTHER_ID }, { a: 101 }, { u: 'usd' }, { m: [] }].map((fields) => [
      'v1',
      'claim',
      requesting(fields),
      '6.2 wrong_request',
    ]),
    ['v1', 'claim', by(stranger), '6.2 wrong_author'],
  ],
  '6.3 one-claim': [
    ['v1', 'award', adding(['e', OTHER_ID]), '6.3 many_claims'],
    ['v1', 'award', (event) => without(...event.tags[2])(event), '2.2 missing_tag'],
    ['pool', 'award', by(stranger), '6.3 wrong_author'],
  ],
  '6.4 git-result': [
    ...lacking('v1', 'result', 'repo branch commit', '2.2 missing_tag'),
    ['v1', 'result', setting(['repo', 'file:///tmp/r']), '6.4 bad_remote'],
    ['v1', 'result', setting(['job-hash', OTHER_ID]), '6.4 wrong_value'],
    ['pinned', 'result', setting(['base', 'main', '00'.repeat(20)]), '6.4 pins_differ'],
  ],
  '6.5 accept-reader': [
    ['v1', 'accept', by(seller), '6.5 wrong_author'],
    [
      'v1',
      'accept',
      (event) => setting([...event.tags[2], '', 'reply'], 2)(event),
      '2.2 missing_tag',
    ],
  ],
  '6.6 reject-author': [['pool', 'reject', by(stranger), '6.6 wrong_author']],
  '6.7 feedback-tags': lacking('v1', 'feedback', 'status p reason_code', '2.2 missing_tag'),
  '6.8 both-signatures': [
    ['v1', 'receipt', setting(['sig', 'seller', OTHER_SIG], 2), '6.8 bad_signature'],
    ['v1', 'receipt', setting(['sig', 'buyer', OTHER_SIG], 2), '6.8 bad_signature'],
    ['v1', 'receipt', setting(['delivery_integrity_hash', '00'.repeat(20)]), '6.8 bad_signature'],
    ['v1', 'receipt', setting(['amount', '1', 'sat']), '6.8 wrong_amount'],
    ['v1', 'receipt', by(stranger), '6.8 wrong_author'],
  ],
  '6.8 delivery-kind': [['v1', 'receipt', without('delivery_kind'), '6.8 malformed_tag']],
  '7.2 status-reader': [
    ['v1', 'feedback', setting(['status', 'processing']), '7.2 unknown_status'],
  ],
  '10 eight-codes': [['v1', 'reject', setting(['reason_code', 'other']), '10 unknown_code']],
  'V2.2 job-and-lane': [
    ...everyStep('public', setting(['job', OTHER_ID]), 'V2.2 wrong_job'),
    ...everyStep('public', without('visibility'), 'V2.2 wrong_lane'),
    ...everyStep('private', adding(['visibility', 'private']), 'V2.2 wrong_lane'),
    ...everyStep('private', adding(['alt', 'x']), 'V2.2 unknown_tag'),
    ...everyStep('private', saying('x'), 'V2.2 public_content'),
  ],
  'V2.4 claim-reader': [
    ['public', 'claim', without('p', seller.signer.pubkey), 'V2.4 missing_tag'],
    ['public', 'claim', adding(['payment', 'none']), 'V2.4 forbidden_tag'],
    ['free', 'claim', adding(['creq', 'creqAoA']), 'V2.4 forbidden_tag'],
    ['private', 'claim', adding(['p', OTHER_ID]), 'V2.4 wrong_parties'],
    ['private', 'claim', setting(['agents', 'mine']), 'V2.2 unknown_word'],
    ['private', 'claim', adding(['harness_model', 'codex', 'm']), 'V2.2 unknown_tag'],
  ],
  'V2.5 award-reader': [
    ['private', 'award', by(stranger), 'V2.5 wrong_author'],
    ['public', 'award', adding(['p', OTHER_ID]), 'V2.5 wrong_parties'],
    ['public', 'accept', without('p', buyer.signer.pubkey), 'V2.5 missing_tag'],
  ],
  'V2.6 result-reader': [
    ['public', 'result', without('award'), 'V2.6 missing_tag'],
    ['public', 'result', adding(['p', seller.signer.pubkey]), 'V2.6 wrong_parties'],
    ['public', 'result', setting(['output', 'other']), 'V2.6 wrong_value'],
    ['public', 'result', adding(['content-id', OTHER_ID]), 'V2.6 forbidden_tag'],
    ['public', 'result', setting(['delivery', 'inline']), 'V2.19 inline_refused'],
    ['publicInline', 'result', setting(['content-commitment', OTHER_ID]), 'V2.10 content_mismatch'],
    ['privateInline', 'result', adding(['commit', '00'.repeat(20)]), 'V2.6 forbidden_tag'],
    ['private', 'result', setting(['repo', REMOTE]), 'V2.6 bad_remote'],
    ['private', 'result', without('metadata_trust'), 'V2.6 missing_tag'],
    ['private', 'result', without('wall_time'), 'V2.2 unknown_tag'],
    ['private', 'result', adding(['tokens', '1', 'reasoning']), 'V2.2 unknown_tag'],
  ],
  'V2.7 feedback-reader': [
    ['public', 'feedback', adding(['award', OTHER_ID]), 'V2.7 forbidden_tag'],
    ['private', 'feedback', setting(['reason_code', 'capability_missing']), 'V2.2 unknown_word'],
    [
      'private',
      'feedback',
      (event) => setting(['status', 'progress'])(without('award')(event)),
      'V2.7 early_progress',
    ],
  ],
  'V2.8 reject-reader': [
    ['private', 'reject', by(stranger), 'V2.8 wrong_author'],
    ['private', 'reject', withoutMarker('reply'), 'V2.8 missing_tag'],
    ['public', 'reject', setting(['reason_code', 'other']), 'V2.8 unknown_code'],
  ],
  'V2.9 receipt-reader': [
    ['privateInline', 'receipt', setting(['sig', 'buyer', OTHER_SIG], 2), 'V2.9 bad_signature'],
    ['public', 'receipt', setting(['sig', 'seller', OTHER_SIG], 2), 'V2.9 bad_signature'],
    ['public', 'receipt', without('creq-hash'), 'V2.9 missing_tag'],
    ['private', 'receipt', adding(['award', OTHER_ID]), 'V2.2 unknown_tag'],
  ],
  'V2.14 private-creq': [
    ...[
      { s: false },
      { d: 'memo' },
      { x: 1 },
      { m: [MINT, MINT] },
      { m: ['http://mint.example'] },
      { m: [`${MINT}?a`] },
      { t: [] },
    ].map((fields) => ['private', 'claim', requesting(fields), 'V2.14 malformed_json']),
    [
      'private',
      'claim',
      requesting({ t: [{ t: 'nostr', a: 'nprofile1x', g: [['n', '17']] }] }),
      'V2.14 wrong_transport',
    ],
  ],
};

for (const [rule, cases] of Object.entries(RULES)) {
  const read = ([name, step], edit) =>
    readTradeEvent(edit(trade(name)[step].event), trade(name).job);
  test(`[${rule} accepts] the event as it was sent, with its tags in any order`, () => {
    const reversed = (event) => ({ ...event, tags: event.tags.toReversed() });
    expect(cases.map((each) => valueOf(read(each, reversed)).type)).toEqual(
      cases.map((each) => each[1]),
    );
  });
  test(`[${rule} refuses] the event once it is broken`, () => {
    expect(cases.map((each) => faultOf(read(each, each[2])))).toEqual(cases.map((each) => each[3]));
  });
}

const reread = (name, step, edit) =>
  valueOf(readTradeEvent(edit(trade(name)[step].event), trade(name).job));

test('an award names its claim and its seller, found by marker', () => {
  const { job, claim, award } = trade('pool');
  expect(rootOfferId(award.event)).toBe(job.id);
  expect(rootOfferId(job.event)).toBeUndefined();
  const replying = (event) => ({ ...event, tags: [['e', OTHER_ID, '', 'reply'], ...event.tags] });
  const accept = reread('pool', 'accept', replying);
  expect([award, accept]).toMatchObject(
    Array(2).fill({ claimId: claim.id, seller: seller.signer.pubkey }),
  );
  expect(accept).not.toHaveProperty('resultId');
  expect(reread('public', 'accept', replying).resultId).toBe(OTHER_ID);
});

test('[6.6 reject-text accepts] each of the eight codes, with its text', () => {
  for (const code of REJECT_CODES) {
    expect(reread('v1', 'reject', setting(['reason_code', code]))).toMatchObject({
      code,
      text: 'No.',
    });
  }
});

test('[6.6 reject-text refuses] control characters and all past 64 characters', () => {
  const { text } = reread('v1', 'reject', saying(`a\n\u001b\u202e${'🏎'.repeat(99)}`));
  expect(text).toBe(`a${'🏎'.repeat(63)}`);
});

test('[7.1 class-by-code accepts] the code decides the class, and an unknown one leaves it to the status', () => {
  const classOf = (code) => reread('v1', 'feedback', setting(['reason_code', code])).class;
  expect(['below_rate', 'delivery_failed', 'constructor'].map(classOf)).toEqual([
    'refusal',
    'error',
    'error',
  ]);
});

test('[7.1 class-by-code refuses] to take a price refusal for failed work, whatever its prose', () => {
  const edit = (event) => saying('execution_failed')(setting(['reason_code', 'below_rate'])(event));
  expect(reread('v1', 'feedback', edit)).toMatchObject({ status: 'error', failedWork: false });
});

const checked = (name, change = {}) => {
  const { job, claim, award, result } = trade(name);
  return faultOf(
    checkResult(
      { ...job, ...change.job },
      {
        claim: { ...claim, ...change.claim },
        awardId: award.id,
        result: { ...result, ...change.result },
      },
    ),
  );
};

test("[11.3-11.6 seller-signature accepts] the awarded seller's result", () => {
  for (const name of Object.keys(TRADES)) expect(checked(name)).toBeUndefined();
});

test('[11.3-11.6 seller-signature refuses] another author, commit, request, award or place', () => {
  expect(checked('v1', { result: { seller: OTHER_ID } })).toBe('11.3-11.6 wrong_author');
  expect(checked('v1', { result: { integrity: '00'.repeat(20) } })).toBe('11.3-11.6 bad_signature');
  expect(checked('v1', { claim: { creq: 'creqAother' } })).toBe('11.3-11.6 bad_signature');
  expect(checked('pinned', { result: { contributionSignature: OTHER_SIG } })).toBe(
    '11.3-11.6 bad_signature',
  );
  expect(checked('public', { result: { awardId: OTHER_ID } })).toBe('V2.6 wrong_author');
  expect(checked('v1', { job: { binding: { repo: REMOTE, branch: 'b' } } })).toBe(
    '6.1 binding_ignored',
  );
});

function filtered(lane, wants) {
  const agent = { name: 'claude', model: 'opus' };
  const { job, claim } = tradeOn(lane, { wants, agent });
  const details = claim.envelope && valueOf(readEnvelope(claim.envelope.text));
  return [unmetWant(job.brief.wants, agent, ['node'])?.code, checkClaim(job, claim, details)?.code];
}

test.each([PUBLIC, TARGETED])(
  '[V2.17 filters accepts] seller and buyer agree on a match on %s',
  (lane) => {
    const everything = {
      agent: 'claude',
      family: 'claude-code',
      model: 'opus',
      capabilities: ['node'],
    };
    for (const wants of [{}, { agent: 'any' }, everything])
      expect(filtered(lane, wants)).toEqual([undefined, undefined]);
  },
);

test.each([PUBLIC, TARGETED])(
  '[V2.17 filters refuses] seller and buyer agree on a miss on %s',
  (lane) => {
    const misses = {
      wrong_agent: { agent: 'codex' },
      wrong_family: { family: 'goose' },
      wrong_model: { agent: 'claude', model: 'haiku' },
      unawardable: { model: 'opus' },
      capability_missing: { capabilities: ['node', 'rust'] },
    };
    for (const [code, wants] of Object.entries(misses))
      expect(filtered(lane, wants)).toEqual([code, code]);
  },
);
