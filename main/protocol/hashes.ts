import { createHash, randomBytes } from 'node:crypto';
import type { Contribution, Offer } from './job.ts';

export function sha256(...parts: (string | Uint8Array)[]): Buffer {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part);
  return hash.digest();
}

export function sha256Hex(data: string | Uint8Array): string {
  return sha256(data).toString('hex');
}

export function randomHex(): string {
  return randomBytes(32).toString('hex');
}

export function jobHash({ id, lane, amount, brief }: Offer): string {
  if (lane === 'v1') return sha256Hex(`${id}|${brief?.task}|${amount}`);
  return sha256('maxplayer/job/v2\0', Buffer.from(id, 'hex')).toString('hex');
}

export function contentCommitment(nonce: string, body: Uint8Array): string {
  const length = Buffer.alloc(8);
  length.writeBigUInt64BE(BigInt(body.length));
  return sha256('maxplayer/content/v2\0', Buffer.from(nonce, 'hex'), length, body).toString('hex');
}

export interface ReceiptTerms {
  jobHash: string;
  seller: string;
  /** The commit, or the hash that stands for an inline answer. */
  integrity: string;
  kind: 'fork' | 'inline';
  /** Absent on a free job. */
  creqHash?: string;
}

/** What `sig/seller` and `sig/buyer` sign (V2.13). */
export function receiptDigest(offer: Offer, terms: ReceiptTerms): Uint8Array {
  const preimage = [
    `maxplayer/${offer.lane === 'v1' ? 'v1' : 'v2'}/receipt-preimage`,
    terms.jobHash,
    offer.id,
    offer.amount,
    'sat',
    offer.buyer,
    terms.seller,
    terms.integrity,
    terms.kind,
    'none',
    ...(terms.creqHash ? [terms.creqHash] : []),
  ];
  return sha256(JSON.stringify(preimage));
}

/** What `sig/seller-contribution` signs. The domain says v1 on both wires. */
export function contributionDigest(
  offerId: string,
  seller: string,
  { owner, cloneUrl, baseOid }: Contribution,
  { repo, branch, commit }: { repo: string; branch: string; commit: string },
): Uint8Array {
  const tuple = [offerId, seller, owner, cloneUrl, baseOid, repo, branch, commit];
  return sha256(JSON.stringify(['maxplayer/v1/contribution-tuple', ...tuple]));
}
