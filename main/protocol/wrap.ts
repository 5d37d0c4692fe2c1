// NIP-59 gift wraps, which carry payments, private content and private verdicts (V2.11).
import { randomInt } from 'node:crypto';
import * as z from 'zod/mini';
import { parseJson } from '../platform/text.ts';
import { ENVELOPE_SCHEMA, shaped } from './body.ts';
import { type Content, readEnvelope } from './content.ts';
import {
  asEvent,
  createSigner,
  generateSecretKey,
  isGenuine,
  type NostrEvent,
  type Signer,
} from './events.ts';
import { sha256Hex } from './hashes.ts';
import type { PaymentPayload, Violation } from './job.ts';
import { isRecord } from './json.ts';
import { KIND } from './kinds.ts';
import { attempt, demand, parse, unwrap } from './violation.ts';

export const REVIEW_DOMAIN = 'maxplayer-private-review-v1';

// A buyer's inbox scan overlaps by only 240 s, where stock wrappers backdate by days.
const LONGEST_BACKDATING_SECS = 180;
const LARGEST_WRAP_BYTES = 131_072;
// Other NIP-44 readers stop here, though nostr-tools would write more.
const LARGEST_PLAINTEXT_BYTES = 65_535;

export type OpenedWrap =
  | { type: 'payment'; author: string; payload: PaymentPayload }
  | { type: 'content'; author: string; content: Content }
  | { type: 'review'; author: string; event: NostrEvent }
  | { type: 'other'; violation?: Violation };

type Rumor = Omit<NostrEvent, 'id' | 'sig'>;

const paymentSchema = z.object({
  id: z.nullish(z.string()),
  mint: z.string(),
  unit: z.string(),
  proofs: z.array(
    z.object({
      amount: z.int().check(z.positive()),
      id: z.string(),
      secret: z.string(),
      C: z.string(),
      dleq: z.nullish(z.object({ e: z.string(), s: z.string(), r: z.optional(z.string()) })),
    }),
  ),
});

function idOf({ pubkey, created_at, kind, tags, content }: Rumor): string {
  return sha256Hex(JSON.stringify([0, pubkey, created_at, kind, tags, content]));
}

export function makeWrap(signer: Signer, recipient: string, text: string, now: number): NostrEvent {
  const tags = [['p', recipient]];
  const enclose = (sender: Signer, kind: number, inner: object) => {
    const json = JSON.stringify(inner);
    if (Buffer.byteLength(json) > LARGEST_PLAINTEXT_BYTES) {
      throw new RangeError('The message is too long for a gift wrap.');
    }
    return sender.sign({
      kind,
      created_at: now - randomInt(LONGEST_BACKDATING_SECS + 1),
      tags: kind === KIND.wrap ? tags : [],
      content: sender.encrypt(recipient, json),
    });
  };
  const rumor = { pubkey: signer.pubkey, created_at: now, kind: KIND.rumor, tags, content: text };
  const seal = enclose(signer, KIND.seal, { id: idOf(rumor), ...rumor });
  return enclose(createSigner(generateSecretKey()), KIND.wrap, seal);
}

/** The text of a wrap that carries a private review request or verdict. */
export function reviewMessage(event: NostrEvent): string {
  return JSON.stringify({ domain: REVIEW_DOMAIN, event });
}

function peel(signer: Signer, layer: unknown, kind: number): [NostrEvent, inner: unknown] {
  demand(
    isGenuine(layer) && layer.kind === kind && layer.content.length <= LARGEST_WRAP_BYTES,
    'V2.11',
    'bad_layer',
    'A layer of the wrap is oversized, of the wrong kind or not signed by its author.',
  );
  const text = attempt(() => signer.decrypt(layer.pubkey, layer.content));
  demand(text, 'V2.11', 'unreadable_wrap', 'A layer of the wrap does not decrypt.');
  return [layer, parseJson(text)];
}

function open(signer: Signer, event: NostrEvent): OpenedWrap {
  const [wrap, sealed] = peel(signer, event, KIND.wrap);
  const [seal, inner] = peel(signer, sealed, KIND.seal);
  const author = seal.pubkey;
  // A rumor is unsigned. Borrowed fields let the ordinary check of an event's shape serve for it.
  const rumor = isRecord(inner) ? asEvent({ ...inner, id: seal.id, sig: seal.sig }) : undefined;
  demand(
    rumor?.pubkey === author,
    'V2.11',
    'bad_rumor',
    "The message is not by the seal's author.",
  );
  const message = rumor.kind === KIND.rumor ? parseJson(rumor.content) : undefined;
  if (!isRecord(message)) return { type: 'other' };

  if (message.schema === ENVELOPE_SCHEMA) {
    const address = JSON.stringify([['p', signer.pubkey]]);
    const addressed = [wrap, rumor].every(({ tags }) => JSON.stringify(tags) === address);
    const exact = addressed && seal.tags.length === 0 && (inner as NostrEvent).id === idOf(rumor);
    demand(exact, 'V2.11', 'bad_rumor', 'The wrap has a wrong id or tags beyond its recipient.');
    const content = unwrap(readEnvelope(rumor.content));
    const { body } = content;
    const ours = body.author === author && body.recipients.includes(signer.pubkey);
    demand(ours, 'V2.10', 'content_mismatch', 'The envelope is by another author or for others.');
    return { type: 'content', author, content };
  }
  if (message.domain === REVIEW_DOMAIN) {
    const verdict = asEvent(message.event);
    demand(isGenuine(verdict), 'V2.22', 'bad_signature', 'The review holds no signed event.');
    return { type: 'review', author, event: verdict };
  }
  if (!('proofs' in message)) return { type: 'other' };
  // Money cannot be sent again, so a payment is not held to the rules for content.
  const payment = shaped(paymentSchema, message, 'V2.14', 'payment');
  const proofs = payment.proofs.map((proof) => ({ ...proof, dleq: proof.dleq ?? undefined }));
  return { type: 'payment', author, payload: { ...payment, id: payment.id || undefined, proofs } };
}

/** Verifies every layer. The author is the seal's. */
export function openWrap(signer: Signer, event: NostrEvent): OpenedWrap {
  const opened = parse(() => open(signer, event));
  return opened.ok ? opened.value : { type: 'other', violation: opened.violation };
}
