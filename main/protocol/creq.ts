// The NUT-18 payment request on a claim (§6.2, V2.14).
import { decode, encode } from 'cborg';
import * as nip19 from 'nostr-tools/nip19';
import * as z from 'zod/mini';
import { shaped } from './body.ts';
import { isPrivate, type Offer } from './job.ts';
import { isV2Mint } from './mints.ts';
import { attempt, demand } from './violation.ts';

const LONGEST_CREQ = 16_384;
export const MOST_MINTS = 32;

const anyRequest = z.object({
  i: z.nullish(z.string()),
  a: z.nullish(z.int()),
  u: z.nullish(z.string()),
  m: z.nullish(z.array(z.string())),
});

const privateRequest = z.strictObject({
  ...anyRequest.shape,
  s: z.literal(true),
  m: z.array(z.string().check(z.refine(isV2Mint))).check(
    z.maxLength(MOST_MINTS),
    z.refine((mints) => new Set(mints).size === mints.length),
  ),
  t: z.tuple([
    z.strictObject({
      t: z.literal('nostr'),
      a: z.string(),
      g: z.tuple([z.tuple([z.literal('n'), z.literal('17')])]),
    }),
  ]),
  d: z.optional(z.null()),
  nut10: z.optional(z.null()),
});

function nprofileOf(pubkey: string): string {
  return nip19.nprofileEncode({ pubkey });
}

/** Key order and padding are the reference's, so the two write the same string. */
export function writeCreq(offer: Offer, seller: string, mints: string[], id = offer.id): string {
  const transport = { t: 'nostr', a: nprofileOf(seller), g: [['n', '17']] };
  const request = { i: id, a: offer.amount, u: 'sat', s: true, m: mints, d: null };
  const cbor = encode({ ...request, t: [transport] }, { mapSorter: () => 0 });
  return `creqA${Buffer.from(cbor).toString('base64').replaceAll('+', '-').replaceAll('/', '_')}`;
}

function decodeCreq(creq: string): unknown {
  const base64url = creq.length <= LONGEST_CREQ && /^creqA([\w-]+)={0,2}$/.exec(creq)?.[1];
  if (!base64url) return undefined;
  const options = { rejectDuplicateMapKeys: true };
  return attempt(() => decode(Buffer.from(base64url, 'base64url'), options) as unknown);
}

/** The mints of a request that asks for exactly this offer's price, under this payment id. */
export function mintsRequested(
  creq: string,
  offer: Offer,
  seller: string,
  paymentId = offer.id,
): string[] {
  // A rival may use the bech32 form. It breaks no rule, and we have no use for its mints.
  if (offer.lane !== 'v1' && /^creqb1/i.test(creq)) return [];
  const clause = offer.lane === 'v1' ? '6.2' : 'V2.14';
  const fields = decodeCreq(creq);
  const { i: id, a: amount, u: unit, m } = shaped(anyRequest, fields, clause, 'payment request');
  const mints = m ?? [];
  demand(
    id === paymentId && amount === offer.amount && unit === 'sat' && mints.length > 0,
    clause,
    'wrong_request',
    "The payment request does not ask for this offer's price at any mint.",
  );
  if (isPrivate(offer.lane)) {
    const [transport] = shaped(privateRequest, fields, clause, 'payment request').t;
    const sentence = 'The payment request must name the seller, with no relay.';
    demand(transport.a === nprofileOf(seller), clause, 'wrong_transport', sentence);
  }
  return mints;
}
