import {
  type Body,
  BODY_SCHEMA,
  bodySchema,
  ENVELOPE_SCHEMA,
  envelopeSchema,
  LARGEST_BODY_BYTES,
  shaped,
} from './body.ts';
import { contentCommitment, randomHex } from './hashes.ts';
import {
  type ContentRef,
  isPrivate,
  type Offer,
  type Outgoing,
  type Parsed,
  type Party,
  type Violation,
} from './job.ts';
import { strictJson, utf8Text } from './json.ts';
import { type Row, sortedSet } from './rows.ts';
import type { TradeEvent } from './trade.ts';
import { demand, parse, violationIn } from './violation.ts';

const LARGEST_ENVELOPE_BYTES = 23_552;

/** A well-formed envelope. Nothing in it is trusted until a signed event commits to it. */
export interface Content {
  envelope: string;
  commitment: string;
  body: Body;
}

function fitsItsType(body: Body): boolean {
  const { type, offer_id, award_id, text, attachments } = body;
  const isTask = type === 'task';
  const idsAgree = isTask === (offer_id === null) && isTask === 'requested_output' in body;
  const dispatches = isTask || type === 'claim_details';
  if (!idsAgree || dispatches !== 'dispatch' in body || (!isTask && body.contribution))
    return false;
  if (isTask) return award_id === null && text.trim() !== '';
  if (type === 'claim_details') return award_id === null && !text && attachments.length === 0;
  return award_id !== null || type === 'feedback';
}

export function readEnvelope(envelope: string): Parsed<Content> {
  return parse(() => {
    const small = Buffer.byteLength(envelope) <= LARGEST_ENVELOPE_BYTES;
    demand(small, 'V2.10', 'too_large', 'The envelope is over 23,552 bytes.');
    const { nonce, body_b64 } = shaped(envelopeSchema, strictJson(envelope), 'V2.10', 'envelope');
    const bytes = Buffer.from(body_b64, 'base64');
    const canonical = bytes.toString('base64') === body_b64;
    demand(canonical, 'V2.10', 'bad_base64', 'The body is not in standard, padded base64.');
    const fits = bytes.length <= LARGEST_BODY_BYTES;
    demand(fits, 'V2.10', 'too_large', 'The body is over 16,384 bytes.');
    const body = shaped(bodySchema, strictJson(utf8Text(bytes) ?? ''), 'V2.10', 'body');
    demand(fitsItsType(body), 'V2.10', 'wrong_fields', `The body is not a valid ${body.type}.`);
    return { envelope, commitment: contentCommitment(nonce, bytes), body };
  });
}

type Deal = Pick<Offer, 'lane' | 'buyer' | 'jobTag'>;

/** A public inline answer is for the two sides alone. */
function recipientsOf(deal: Deal, seller: string, servicePubkey: string | undefined): string[] {
  return sortedSet([deal.buyer, seller, isPrivate(deal.lane) ? servicePubkey : undefined]);
}

export type Message = Pick<Body, 'type' | 'text' | 'offer_id' | 'award_id'> &
  Partial<Pick<Body, 'requested_output' | 'dispatch' | 'attachments' | 'contribution'>>;

export interface Sealed {
  commitment: string;
  /** The two tags by which the carrier names it. */
  pair: Row[];
  envelope: NonNullable<Outgoing['envelope']>;
}

export function sealContent(author: Party, deal: Deal, seller: string, message: Message): Sealed {
  if (isPrivate(deal.lane) && !author.servicePubkey) {
    throw new Error('A private job needs the setting privacy.service_pubkey.');
  }
  const [id, nonce] = [randomHex(), randomHex()];
  const recipients = recipientsOf(deal, seller, author.servicePubkey);
  const body = Buffer.from(
    JSON.stringify({
      schema: BODY_SCHEMA,
      job_id: deal.jobTag,
      offer_id: message.offer_id,
      award_id: message.award_id,
      message_id: id,
      type: message.type,
      revision: 0,
      supersedes: null,
      author: author.signer.pubkey,
      recipients,
      text: message.text.toWellFormed(),
      requested_output: message.requested_output,
      dispatch: message.dispatch,
      attachments: message.attachments ?? [],
      contribution: message.contribution,
    }),
  );
  if (body.length > LARGEST_BODY_BYTES) {
    throw new RangeError(`A private ${message.type} must fit in 16,384 bytes.`);
  }
  const commitment = contentCommitment(nonce, body);
  const text = JSON.stringify({
    schema: ENVELOPE_SCHEMA,
    nonce,
    body_b64: body.toString('base64'),
  });
  const pair = [
    ['content-id', id],
    ['content-commitment', commitment],
  ];
  return { commitment, pair, envelope: { text, recipients } };
}

export interface Carrier {
  author: string;
  seller: string;
  content: ContentRef | undefined;
  types: Body['type'][];
  /** Undefined where the carrier does not name the award. */
  awardId: string | null | undefined;
}

/** Refuses a body on which its signed carrier does not agree (V2.10). */
export function requireCarried(
  { body, commitment }: Content,
  offer: Offer,
  carrier: Carrier,
  servicePubkey: string | undefined,
): void {
  const agrees = (holds: boolean, field: string) =>
    demand(holds, 'V2.10', 'content_mismatch', `The envelope and its event differ in ${field}.`);
  agrees(commitment === carrier.content?.commitment, 'commitment');
  agrees(body.message_id === carrier.content?.id, 'message id');
  agrees(body.author === carrier.author, 'author');
  agrees(carrier.types.includes(body.type), 'type');
  agrees(body.job_id === offer.jobTag, 'job');
  agrees(body.type === 'task' || body.offer_id === offer.id, 'offer');
  agrees(carrier.awardId === undefined || body.award_id === carrier.awardId, 'award');
  demand(
    (servicePubkey || !isPrivate(offer.lane)) &&
      body.recipients.join() === recipientsOf(offer, carrier.seller, servicePubkey).join(),
    'V2.11',
    'wrong_recipients',
    'The envelope is not addressed to the buyer, the seller and the service key that is set here.',
  );
}

const TYPES_CARRIED: Partial<Record<TradeEvent['type'], Body['type'][]>> = {
  claim: ['claim_details'],
  feedback: ['feedback', 'progress'],
  result: ['answer'],
  reject: ['rejection'],
};

export function checkCarried(
  content: Content,
  offer: Offer,
  carrier: TradeEvent,
  servicePubkey?: string,
): Violation | undefined {
  return violationIn(() => {
    const { type, seller, event } = carrier;
    const namesAward = type === 'result' || type === 'feedback';
    const awardId = namesAward ? (carrier.awardId ?? null) : undefined;
    const expected = {
      author: event.pubkey,
      seller,
      content: 'content' in carrier ? carrier.content : undefined,
      types: TYPES_CARRIED[type] ?? [],
      awardId,
    };
    requireCarried(content, offer, expected, servicePubkey);
    if (type !== 'result' || carrier.delivery.kind !== 'inline') return;
    const { text, attachments } = content.body;
    const plain = text.trim() !== '' && attachments.length === 0;
    demand(plain, 'V2.10', 'wrong_fields', 'An inline answer is blank or has attachments.');
  });
}
