// Who may do what in a private job's repository (V2.15).
import type { Offer } from '../../protocol/job.ts';
import { KIND } from '../../protocol/kinds.ts';
import { firstValue } from '../../protocol/tags.ts';
import type { Relay } from '../relay/relay.ts';
import { readRecord, writeRecord } from './bare-repo.ts';
import { REF_UPDATE_DENIED } from './push-policy.ts';
import { Refusal } from './refusal.ts';

export const ACCESS_DENIED = 'private repository access denied';

export interface JobRecord {
  /** The buyer. */
  owner: string;
  offerId: string;
  target?: string;
  seller?: string;
  awardId?: string;
  session?: boolean;
}

export interface Chain {
  offer: Offer;
  seller?: string;
  awardId?: string;
  /** The awarded claim allows follow-ups. */
  session?: boolean;
}

/** Repeating a call changes nothing, and the buyer's own call never takes an award back. */
export function bindJob(dir: string, { offer, seller, awardId, session }: Chain): void {
  const known = readRecord<JobRecord>(dir);
  const otherAward = known?.awardId && awardId && known.awardId !== awardId;
  if (known && (known.offerId !== offer.id || otherAward)) {
    throw new Refusal(409, 'private repository binding conflict');
  }
  if (known?.awardId) return;
  const { id: offerId, buyer: owner, target } = offer;
  writeRecord(dir, { owner, offerId, target, seller, awardId, session } satisfies JobRecord);
}

export function mayRead(job: JobRecord, reader: string, servicePubkey?: string): boolean {
  return [job.owner, job.target, job.seller, servicePubkey].includes(reader);
}

/** The prefix of the refs that this key may create now. */
export function creatableBy(job: JobRecord, writer: string, relay: Relay): string {
  // V2.25: a session outlasts each turn's accept and receipt.
  const closings = job.session
    ? [KIND.reject, KIND.followUp]
    : [KIND.accept, KIND.receipt, KIND.reject];
  const isPublished = relay.events({ ids: [job.offerId] }).length > 0;
  const isOver = relay
    .events({ kinds: closings, authors: [job.owner], '#e': [job.offerId] })
    .some((event) => firstValue(event, 'status') !== 'turn');
  if (writer === job.seller && !isOver) return 'refs/heads/delivery/';
  if (writer === job.owner && !isPublished) return 'refs/heads/input/';
  throw new Refusal(403, REF_UPDATE_DENIED);
}
