// Whatever a stranger sends, a reader answers with a value or a violation and never throws.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { spoiledJson, spoiledText, word } from '../../e2e/support/spoiled.ts';
import { readAttestation, writeAttestation } from './attestation.ts';
import { readProvisionBody } from './buyer/checks.ts';
import { paymentText } from './buyer/decisions.ts';
import { buildVerdict } from './buyer/verdict.ts';
import { commitMessage } from './commit.ts';
import { readEnvelope } from './content.ts';
import { destinationOf, sourcesOf } from './destination.ts';
import { buildHeartbeat, readHeartbeat } from './heartbeat.ts';
import { strictJson } from './json.ts';
import { readHttpAuth, signHttpAuth } from './nip98.ts';
import { readOffer, unsupportedOffer } from './offer.ts';
import { readProfile } from './profile.ts';
import { provisionRequest, readProvisionReply } from './provisioning.ts';
import { readTradeEvent } from './trade-event.ts';
import {
  buyer,
  COMMIT,
  CONTRIBUTION,
  GIT_BASE,
  LANES,
  MINT,
  NOW,
  OTHER_ID,
  postOffer,
  REMOTE,
  seller,
  service,
  setting,
  sign,
  tradeOn,
} from '../../e2e/fixtures/trade.fixture.ts';
import { readVerdict } from './verdict.ts';
import { makeWrap, openWrap, reviewMessage } from './wrap.ts';

const TARGETED = 'v2-private-targeted';
const holds = (property, numRuns = 300) => fc.assert(property, { seed: 1059, numRuns });

function spoiledEvent(event) {
  const edit = fc.tuple(fc.nat(), fc.nat(3), fc.nat(3), fc.array(word, { maxLength: 2 }));
  return fc
    .tuple(
      fc.array(edit, { minLength: 1, maxLength: 3 }),
      fc.oneof(fc.constant(event.content), fc.json()),
    )
    .map(([edits, content]) => {
      const tags = structuredClone(event.tags);
      for (const [row, at, removed, words] of edits)
        tags[row % tags.length].splice(at, removed, ...words);
      return { ...event, tags, content };
    });
}

function expectAnswer({ ok, violation }) {
  expect(
    ok || /^(V2\.)?[\d.]+ [a-z_0-9]+ [A-Z].*\.$/u.test(Object.values(violation).join(' ')),
  ).toBe(true);
}

test.each(LANES)('a spoiled offer on %s', async (lane) => {
  const { event } = postOffer(lane, { contribution: CONTRIBUTION, wants: { agent: 'codex' } });
  await holds(
    fc.property(spoiledEvent(event), (spoiled) => {
      const offer = readOffer(spoiled);
      expectAnswer(offer);
      expect(Boolean(unsupportedOffer(spoiled))).toBe(
        offer.violation?.code === 'unsupported_version',
      );
      if (!offer.ok) return;
      expectAnswer(destinationOf(offer.value, { remote: REMOTE, gitBase: GIT_BASE }));
      if (offer.value.brief) expectAnswer(sourcesOf(offer.value, GIT_BASE));
    }),
  );
});

test.each(LANES)('a spoiled step of a trade on %s', async (lane) => {
  for (const terms of [{ contribution: CONTRIBUTION }, { acceptsInline: true, answer: 'Yes.' }]) {
    const { job, ...steps } = tradeOn(lane, { ...terms, usage: { wallTimeMs: 1 } });
    const events = Object.values(steps).flatMap((step) => (step ? [spoiledEvent(step.event)] : []));
    await holds(
      fc.property(fc.oneof(...events), (event) => expectAnswer(readTradeEvent(event, job))),
    );
  }
});

test('a spoiled heartbeat, profile or verdict', async () => {
  const { job, result } = tradeOn(TARGETED);
  const verdict = sign({ signer: service }, buildVerdict(job, result, { unsafe: 0 }));
  const seat = {
    rateSats: 1,
    inFlight: 0,
    mints: [MINT],
    agents: [],
    capabilities: [],
    admitsTargeted: 'open',
  };
  const heartbeat = sign(seller, buildHeartbeat(seat));
  await holds(
    fc.property(
      spoiledEvent(heartbeat),
      spoiledEvent(verdict),
      spoiledJson(verdict.content),
      (beat, review, content) => {
        expectAnswer(readHeartbeat(beat));
        expectAnswer(readProfile({ ...beat, kind: 0 }));
        for (const each of [review, { ...verdict, content }])
          expectAnswer(readVerdict(each, job, service.pubkey));
      },
    ),
  );
});

test('spoiled text for each reader of text', async () => {
  const { job, claim, award } = tradeOn(TARGETED);
  const attestation = {
    jobHash: OTHER_ID,
    rawTree: COMMIT,
    declaration: OTHER_ID,
    envKind: 'nix-flake',
    envRef: 'x',
    net: 'open',
    checks: [['a']],
  };
  const readers = [
    [readEnvelope, claim.envelope.text],
    [(creq) => readTradeEvent(setting(['creq', creq])(claim.event), job), claim.creq],
    [readAttestation, writeAttestation(attestation)],
    [readHttpAuth, signHttpAuth(seller.signer, { url: REMOTE, method: 'POST', now: NOW })],
    [
      readProvisionBody,
      provisionRequest(GIT_BASE, job, { claim: claim.event, award: award.event }).body,
    ],
    [(text) => readProvisionReply(text, job, GIT_BASE), '{"repo":"r","job_id":"j"}'],
  ];
  for (const [read, text] of readers)
    await holds(
      fc.property(spoiledText(text), (each) => expectAnswer(read(each))),
      150,
    );
});

test('a spoiled body, whose violation never quotes it', async () => {
  const inputs = [{ commit: COMMIT, path: 'SECRET', sizeBytes: 1, sha256: OTHER_ID }];
  const outer = JSON.parse(
    postOffer(TARGETED, { task: 'SECRET', inputs, contribution: CONTRIBUTION }).envelope.text,
  );
  const body = atob(outer.body_b64);
  await holds(
    fc.property(fc.oneof(spoiledJson(body), spoiledText(body)), (text) => {
      const read = readEnvelope(
        JSON.stringify({ ...outer, body_b64: Buffer.from(text).toString('base64') }),
      );
      expectAnswer(read);
      expect(read.violation?.sentence ?? '').not.toContain('SECRET');
    }),
  );
});

test('a spoiled message in a sound wrap', async () => {
  const payment = paymentText({
    mint: MINT,
    unit: 'sat',
    proofs: [{ amount: 1, id: 'i', secret: 's', C: 'c' }],
  });
  const messages = [
    payment,
    reviewMessage(postOffer('v1').event),
    postOffer(TARGETED).envelope.text,
  ];
  await holds(
    fc.property(fc.oneof(...messages.map(spoiledJson)), (text) => {
      const { type } = openWrap(
        seller.signer,
        makeWrap(buyer.signer, seller.signer.pubkey, text, NOW),
      );
      expect(['payment', 'content', 'review', 'other']).toContain(type);
    }),
    30,
  );
});

test('deep nesting is refused, not fatal', () => {
  expect(strictJson('['.repeat(60_000) + ']'.repeat(60_000))).toBeUndefined();
  const { job, claim } = tradeOn('v1');
  const creq = `creqA${Buffer.alloc(12_000, 0x81).toString('base64url')}`;
  expect(readTradeEvent(setting(['creq', creq])(claim.event), job).ok).toBe(false);
});

test('strict JSON reads all that JSON.stringify writes', async () => {
  await holds(
    fc.property(fc.json(), (text) => {
      expect(strictJson(text)).toEqual(JSON.parse(text));
    }),
  );
});

test('any task gives a subject of one short, well-formed line', async () => {
  const marks = fc.constantFrom('*', '**', '_', '`', '[', '](', ')', '# ', '> ', '\n', ' ');
  await holds(
    fc.property(fc.array(fc.oneof(word, marks), { maxLength: 40 }), (parts) => {
      const message = commitMessage(parts.join(''));
      expect(message).toMatch(/^maxplayer delivery(: [^\p{Cc}\p{Cs}]*\S)?$/u);
      expect(Buffer.byteLength(message)).toBeLessThanOrEqual(72);
    }),
  );
});
