import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { v2Faults } from '../../e2e/support/v2-tag-table.ts';
import { buildClaim, claimableMints } from './claim.ts';
import { checkCarried, readEnvelope } from './content.ts';
import { buildFeedback } from './feedback.ts';
import { readTradeEvent } from './trade-event.ts';
import {
  adding,
  buyer,
  CONTRIBUTION,
  jobOn,
  LANES,
  MINT,
  OTHER_ID,
  rowIn,
  saying,
  seller,
  service,
  setting,
  sign,
  tradeOn,
  V2_LANES,
  valueOf,
  without,
} from '../../e2e/fixtures/trade.fixture.ts';

const [V1, PUBLIC, TARGETED, OPEN] = LANES;
const USAGE = {
  wallTimeMs: 4321.4,
  model: 'opus',
  inputTokens: 100,
  outputTokens: 40,
  reasoningTokens: 2,
  cacheReadTokens: 7,
  costUsd: 0.0123,
};
const STATUS_OF = {
  progress: 'progress',
  claim_released: 'claim_released',
  below_rate: 'refusal',
  unsupported_version: 'refusal',
  mint_incompatible: 'refusal',
  at_capacity: 'refusal',
  execution_failed: 'error',
  delivery_failed: 'error',
  no_sentinel: 'error',
};
const KINDS_OF_JOB = [
  {},
  { usage: USAGE, output: 'application/json', agent: { name: 'Mine', family: 'odd', model: 'm' } },
  { contribution: CONTRIBUTION, agent: {} },
  { acceptsInline: true, answer: '"Quoted"\n☃', usage: USAGE },
  { free: true, amount: 0 },
  { usage: { wallTimeMs: -1, inputTokens: NaN, outputTokens: 1e30 } },
];

function feedbackOn(job, note) {
  const outgoing = buildFeedback(seller, job, { text: 'Why.', awardId: OTHER_ID, ...note });
  return { ...valueOf(readTradeEvent(sign(seller, outgoing), job)), envelope: outgoing.envelope };
}

describe.each(V2_LANES)('on %s, by the separate tag table', (lane) => {
  const trades = () => KINDS_OF_JOB.map((terms) => tradeOn(lane, terms));
  const caught = (step, edits) => {
    const trade = tradeOn(lane);
    return edits.filter((edit) => v2Faults(edit(trade[step].event), trade.job.event).length > 0)
      .length;
  };

  test('[V2.4 tag-table accepts] every claim that we write', () => {
    for (const { job, claim } of trades()) expect(v2Faults(claim.event, job.event)).toEqual([]);
  });

  test('[V2.4 tag-table refuses] a spoiled claim', () => {
    expect(caught('claim', [without('creq'), adding(['session', '2']), without('job')])).toBe(3);
  });

  test('[V2.6 tag-table accepts] every result that we write', () => {
    for (const { job, result } of trades()) expect(v2Faults(result.event, job.event)).toEqual([]);
  });

  test('[V2.6 tag-table refuses] a spoiled result', () => {
    const edits = [
      without('award'),
      adding(['p', OTHER_ID]),
      setting(['job-hash', OTHER_ID]),
      saying('x'),
      adding(['wall_time', '1', 'ms']),
    ];
    expect(caught('result', edits)).toBe(5);
  });

  test('[V2.7 tag-table accepts] every feedback that we write', () => {
    const job = jobOn(lane);
    for (const reason of Object.keys(STATUS_OF)) {
      const { event } = feedbackOn(job, { reason, detail: 'env_unprovisionable' });
      expect(v2Faults(event, job.event)).toEqual([]);
    }
  });

  test('[V2.7 tag-table refuses] a spoiled feedback', () => {
    expect(caught('feedback', [setting(['status', 'processing']), adding(['award', 'x'])])).toBe(2);
  });
});

test.each(LANES)(
  '[7.2 four-statuses accepts] each reason goes out with its status on %s',
  (lane) => {
    const job = jobOn(lane);
    const sent = Object.keys(STATUS_OF).map((reason) => [
      reason,
      feedbackOn(job, { reason }).status,
    ]);
    expect(Object.fromEntries(sent)).toEqual(STATUS_OF);
  },
);

test.each(LANES)(
  '[7.2 four-statuses refuses] to let progress or a release read as failure on %s',
  (lane) => {
    for (const reason of ['progress', 'claim_released']) {
      expect(feedbackOn(jobOn(lane), { reason })).toMatchObject({
        code: 'other',
        class: reason,
        failedWork: false,
      });
    }
  },
);

test('a private explanation travels in an envelope, cut to fit, and names the award only once there is one', () => {
  const job = jobOn(TARGETED);
  const note = feedbackOn(job, {
    reason: 'at_capacity',
    awardId: undefined,
    text: '\u0001'.repeat(99_999),
  });
  const content = valueOf(readEnvelope(note.envelope.text));
  expect(checkCarried(content, job, note, service.pubkey)).toBeUndefined();
  expect([note.awardId, content.body.text.length]).toEqual([undefined, 2000]);
  expect(() => feedbackOn(job, { reason: 'progress', awardId: undefined })).toThrow(
    'needs an award',
  );
});

test('[6.4 own-word accepts] usage is marked as claimed, and the output is echoed', () => {
  const { tags } = tradeOn(V1, { usage: USAGE, output: 'application/json' }).result.event;
  expect(tags).toEqual(
    expect.arrayContaining([
      ['output', 'application/json'],
      ['metadata_trust', 'seller-claimed'],
      ['harness', 'claude-agent-acp'],
      ['wall_time', '4321', 'ms'],
      ['tokens', '142', 'total'],
      ['tokens', '7', 'cache_read'],
      ['model', 'opus'],
      ['cost', '0.012300', 'usd', 'harness-reported-usd'],
    ]),
  );
});

test('[6.4 own-word refuses] to invent a figure that was not reported', () => {
  const { tags } = tradeOn(V1, { usage: { wallTimeMs: 1, outputTokens: 40, costUsd: NaN } }).result
    .event;
  expect(tags.filter(([name]) => name === 'tokens' || name === 'cost')).toEqual([
    ['tokens', '40', 'output'],
  ]);
});

test('[V2.14 claimed-mints accepts] https and nostr mints, in order, once each', () => {
  const credits = 'nostr://npub1rwzv24nmzfjypx2a8m264ws9vht3uxp5vpypnluuzl67n4waq78suk0wul';
  const mints = ['https://B.example/Path/', credits, 'https://b.example/Path', MINT];
  expect(claimableMints(jobOn(OPEN), mints)).toEqual(['https://b.example/Path', credits, MINT]);
});

test('[V2.14 claimed-mints refuses] any mint that would void the claim', () => {
  const job = jobOn(OPEN);
  const bad = ['http://mint.example', 'https://u@mint.example', `${MINT}#x`, 'nostr://npub1x'];
  expect(claimableMints(job, [...bad, 'http://127.0.0.1:1', MINT])).toEqual([MINT]);
  const claim = (mints) => buildClaim(seller, job, { mints, agent: {}, capabilities: [] });
  expect(() => claim(bad)).toThrow('usable mint');
  for (const [length, kept] of [
    [1, 32],
    [2000, 5],
  ]) {
    const many = Array.from({ length: 40 }, (_, index) => `${MINT}/${index}${'x'.repeat(length)}`);
    expect(valueOf(readTradeEvent(sign(seller, claim(many)), job)).mints).toHaveLength(kept);
  }
});

test('a buyer who hires its own key is named once', () => {
  const job = jobOn(PUBLIC, { target: buyer.signer.pubkey });
  const claim = sign(buyer, buildClaim(buyer, job, { mints: [MINT], agent: {}, capabilities: [] }));
  expect(valueOf(readTradeEvent(claim, job)).seller).toBe(job.buyer);
  expect(v2Faults(claim, job.event)).toEqual([]);
});

function markedTrade(lane, marker, inline) {
  const work = inline
    ? { acceptsInline: true, answer: marker }
    : {
        contribution: {
          ...CONTRIBUTION,
          cloneUrl: `https://x.example/${marker}`,
          baseBranch: marker,
        },
      };
  const inputs = [{ commit: CONTRIBUTION.baseOid, path: marker, sizeBytes: 1, sha256: OTHER_ID }];
  const trade = tradeOn(lane, {
    task: marker,
    output: `x/${marker}`,
    wants: { agent: marker, model: marker },
    agent: { name: marker, family: marker, model: marker },
    usage: { ...USAGE, model: marker },
    ...(lane === TARGETED && { inputs }),
    ...work,
  });
  const failure = feedbackOn(trade.job, { reason: 'execution_failed', text: marker });
  const { job, ...steps } = trade;
  const offer = { event: job.event, envelope: job.envelope && { text: job.envelope } };
  return [offer, ...Object.values(steps), failure].filter(Boolean);
}

test('[V2.12 built-events accepts] what a private job hides still reaches the buyer', () => {
  const envelopes = markedTrade(TARGETED, 'secret', true).flatMap((step) => step.envelope ?? []);
  const marked = envelopes
    .map(({ text }) => valueOf(readEnvelope(text)).body)
    .filter((body) => JSON.stringify(body).includes('secret'));
  expect(marked.map(({ type }) => type)).toEqual(['task', 'claim_details', 'answer', 'feedback']);
});

test('[V2.12 built-events refuses] to put a planted marker or a nonce in any event', async () => {
  const markers = fc.stringMatching(/^[g-z]{12,20}$/);
  const property = fc.property(
    markers,
    fc.boolean(),
    fc.constantFrom(TARGETED, OPEN),
    (marker, inline, lane) => {
      const steps = markedTrade(lane, marker, inline);
      // An open offer's own task is public by design.
      const shown = JSON.stringify(steps.slice(lane === OPEN ? 1 : 0).map(({ event }) => event));
      const nonces = steps.flatMap(({ envelope }) =>
        envelope ? JSON.parse(envelope.text).nonce : [],
      );
      for (const secret of [marker, ...nonces, '"harness"', '"cost"'])
        expect(shown).not.toContain(secret);
      expect(rowIn(steps[0].event, 'output')).toEqual(['output', 'other']);
    },
  );
  await fc.assert(property, { seed: 12, numRuns: 12 });
});
