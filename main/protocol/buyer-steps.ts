// Readers for what a buyer publishes after the offer.
import { verifyDigest } from './events.ts';
import { jobHash, receiptDigest } from './hashes.ts';
import type { Offer } from './job.ts';
import type { Tags } from './tags.ts';
import type { Accept, Award, Fields, Receipt, Reject } from './trade.ts';
import { checkPrivateUsage } from './usage.ts';
import { demand } from './violation.ts';
import { REJECT_CODES } from './vocabulary.ts';

const LONGEST_REJECT_TEXT = 64;

/** §6.6. */
export function rejectText(text: string): string {
  const visible = text.replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, '');
  return Array.from(visible.slice(0, LONGEST_REJECT_TEXT * 2))
    .slice(0, LONGEST_REJECT_TEXT)
    .join('');
}

/** Only the offer's author decides anything about it. */
function readSeller(tags: Tags, offer: Offer, { namesBuyer }: { namesBuyer: boolean }): string {
  const byBuyer = tags.event.pubkey === offer.buyer;
  tags.check(byBuyer, 'wrong_author', 'The event is not from the author of the offer.');
  const keys = tags.keys();
  const seller = keys.find((key) => key !== offer.buyer) ?? keys[0] ?? tags.missing('p');
  if (namesBuyer && !keys.includes(offer.buyer)) tags.missing('p');
  const parties = new Set(namesBuyer ? [offer.buyer, seller] : [seller]);
  const exact = tags.isV1 || keys.length === parties.size;
  const targeted = (offer.target ?? seller) === seller;
  tags.check(exact && targeted, 'wrong_parties', 'The p tags do not name the parties to the job.');
  return seller;
}

function readChoice(tags: Tags, offer: Offer): Pick<Award, 'seller' | 'claimId'> {
  const seller = readSeller(tags, offer, { namesBuyer: true });
  tags.expect('status', 'accepted');
  return { seller, claimId: tags.hex('e', 64) };
}

export function readAward(tags: Tags, offer: Offer): Fields<Award> {
  const choice = readChoice(tags, offer);
  demand(tags.count('e') === 1, '6.3', 'many_claims', 'The award names more than one claim.');
  return { type: 'award', ...choice };
}

export function readAccept(tags: Tags, offer: Offer): Fields<Accept> {
  const resultId = tags.optionalReply();
  return { type: 'accept', ...readChoice(tags, offer), ...(!tags.isV1 && { resultId }) };
}

export function readReject(tags: Tags, offer: Offer): Fields<Reject> {
  const seller = readSeller(tags, offer, { namesBuyer: false });
  tags.expect('status', 'rejected');
  const given = tags.required('reason_code');
  const code = [...REJECT_CODES, ...(tags.isPrivate ? (['other'] as const) : [])].find(
    (known) => known === given,
  );
  demand(code, tags.isV1 ? '10' : 'V2.8', 'unknown_code', 'The reason is not on the closed list.');
  return {
    type: 'reject',
    seller,
    resultId: tags.marked('reply'),
    commit: tags.hex('commit', 40),
    code,
    text: rejectText(tags.event.content),
    content: tags.isPrivate ? tags.pair() : undefined,
  };
}

export function readReceipt(tags: Tags, offer: Offer): Fields<Receipt> {
  const seller = readSeller(tags, offer, { namesBuyer: true });
  const paid = !offer.free && tags.number('amount', 'sat') === offer.amount;
  tags.check(paid, 'wrong_amount', "The receipt is not for the offer's price.");
  const hash = jobHash(offer);
  tags.expect('job-hash', hash);
  checkPrivateUsage(tags);

  const kind = tags.value('delivery_kind');
  if (kind !== 'fork' && kind !== 'inline') return tags.malformed('delivery_kind');
  const integrity = tags.hex('delivery_integrity_hash', kind === 'fork' ? 40 : 64);
  const creqHash = tags.isV1 ? tags.optionalHex('creq-hash', 64) : tags.hex('creq-hash', 64);
  const digest = receiptDigest(offer, { jobHash: hash, seller, integrity, kind, creqHash });
  for (const [role, key] of Object.entries({ seller, buyer: offer.buyer })) {
    const signed = verifyDigest(tags.hex(`sig ${role}`, 128), digest, key);
    tags.check(signed, 'bad_signature', `The ${role}'s signature does not verify.`);
  }
  const [resultId, mint] = [tags.marked('reply'), tags.required('mint')];
  return { type: 'receipt', seller, resultId, mint, integrity, creqHash };
}
