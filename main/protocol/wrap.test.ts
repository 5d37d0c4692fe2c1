import { getEventHash } from 'nostr-tools/pure';
import { unwrapEvent, wrapEvent } from 'nostr-tools/nip59';
import { expect, test } from 'vitest';
import { paymentText } from './buyer/decisions.ts';
import {
  buyer,
  faultOf,
  MINT,
  NOW,
  OTHER_ID,
  postOffer,
  seller,
  stranger,
} from '../../e2e/fixtures/trade.fixture.ts';
import { makeWrap, openWrap } from './wrap.ts';

const TARGETED = 'v2-private-targeted';
const ME = seller.signer.pubkey;
const PAYMENT = {
  id: OTHER_ID,
  mint: MINT,
  unit: 'sat',
  proofs: [{ amount: 8, id: '00ab', secret: 's', C: '02' }],
};

/** A wrap from the buyer, made by hand so that any layer can be spoiled. */
function handWrap(content, spoil = {}) {
  const fields = {
    pubkey: buyer.signer.pubkey,
    created_at: NOW,
    kind: 14,
    tags: [['p', ME]],
    content,
    ...spoil.rumor,
  };
  const rumor = { id: getEventHash(fields), ...fields };
  const layer = ({ signer }, kind, tags, inner) =>
    signer.sign({
      kind,
      tags,
      created_at: NOW,
      content: signer.encrypt(ME, JSON.stringify(inner)),
    });
  const seal = { ...layer(spoil.sealer ?? buyer, 13, spoil.sealTags ?? [], rumor), ...spoil.seal };
  return layer(stranger, 1059, [['p', ME]], seal);
}

test('[V2.11 wrap-layers accepts] wraps are sorted by what they hold', () => {
  const open = (text) => openWrap(seller.signer, makeWrap(buyer.signer, ME, text, NOW));
  const author = buyer.signer.pubkey;
  const { text } = postOffer(TARGETED, { task: 'x'.repeat(15_700) }).envelope;
  expect(open(text)).toMatchObject({ type: 'content', author, content: { envelope: text } });
  expect(openWrap(seller.signer, handWrap(text)).type).toBe('content');
  expect(open(paymentText(PAYMENT))).toEqual({ type: 'payment', author, payload: PAYMENT });
  for (const chat of ['hello', '{}', '[]', 'null']) expect(open(chat)).toEqual({ type: 'other' });
});

test('[V2.11 wrap-layers refuses] a spoiled layer, and the signer lives on', () => {
  const { text } = postOffer(TARGETED).envelope;
  const fault = (wrap) => faultOf(openWrap(seller.signer, wrap).violation);
  for (const seal of [
    { sig: 'ab'.repeat(64) },
    { sig: 'ab'.repeat(9999) },
    { id: '' },
    { pubkey: 'ff'.repeat(32) },
    { tags: 1 },
  ]) {
    expect(fault(handWrap(text, { seal }))).toBe('V2.11 bad_layer');
  }
  for (const spoil of [
    { sealer: stranger },
    { sealTags: [['p', ME]] },
    { rumor: { id: OTHER_ID } },
    { rumor: { tags: [['p', ME, 'wss://r']] } },
  ]) {
    expect(fault(handWrap(text, spoil))).toBe('V2.11 bad_rumor');
  }
  const wrapOf = (content) =>
    stranger.signer.sign({ kind: 1059, created_at: NOW, tags: [], content });
  expect(fault(wrapOf('A'.repeat(200)))).toBe('V2.11 unreadable_wrap');
  expect(fault(wrapOf('A'.repeat(131_073)))).toBe('V2.11 bad_layer');
  expect(fault(makeWrap(stranger.signer, ME, text, NOW))).toBe('V2.10 content_mismatch');
  expect(openWrap(seller.signer, makeWrap(seller.signer, ME, paymentText(PAYMENT), NOW)).type).toBe(
    'payment',
  );
});

test('[V2.11 backdating accepts] our wrap opens with a stock library', () => {
  const rumor = unwrapEvent(makeWrap(buyer.signer, ME, 'hi', NOW), new Uint8Array(32).fill(2));
  expect(rumor).toMatchObject({
    kind: 14,
    content: 'hi',
    tags: [['p', ME]],
    id: getEventHash(rumor),
  });
});

test('[V2.11 backdating refuses] to date a wrap more than 180 s back, or to reuse its key', () => {
  const wraps = Array.from({ length: 25 }, () => makeWrap(buyer.signer, ME, 'hi', NOW));
  expect(wraps.filter(({ created_at }) => created_at < NOW - 180 || created_at > NOW)).toEqual([]);
  expect(new Set(wraps.map(({ pubkey }) => pubkey)).size).toBe(25);
  expect(() => makeWrap(buyer.signer, ME, 'x'.repeat(50_000), NOW)).toThrow('too long');
});

test("[V2.14 payment-payload accepts] a stock wallet's payment, with hints and nulls", () => {
  const content = JSON.stringify({
    ...PAYMENT,
    id: null,
    proofs: [{ ...PAYMENT.proofs[0], dleq: null, witness: null }],
  });
  const wrap = wrapEvent(
    { kind: 14, content, tags: [['p', ME, 'wss://r']] },
    new Uint8Array(32).fill(1),
    ME,
  );
  expect(openWrap(seller.signer, wrap).payload).toEqual({ ...PAYMENT, id: undefined });
});

test('[V2.14 payment-payload refuses] an amount that is not a positive whole number', () => {
  for (const amount of [0, -8, 1.5, '8', 2 ** 53]) {
    const text = paymentText({ ...PAYMENT, proofs: [{ ...PAYMENT.proofs[0], amount }] });
    expect(faultOf(openWrap(seller.signer, handWrap(text)).violation)).toBe('V2.14 malformed_json');
  }
});
