import { sealContent } from './content.ts';
import {
  type FeedbackCode,
  type FeedbackStatus,
  isPrivate,
  type Offer,
  type Outgoing,
  type Party,
} from './job.ts';
import { firstBytes } from './json.ts';
import { KIND } from './kinds.ts';
import type { UnsupportedOffer } from './offer.ts';
import { laneRows, markedRow, optionalRow, partyRows, replyRows, type Row } from './rows.ts';
import { FAILURE_CODES } from './vocabulary.ts';

// Small enough for an envelope even when JSON spends six bytes on each.
const LONGEST_TEXT_BYTES = 2000;

export interface Note {
  reason: FeedbackCode | 'progress' | 'claim_released';
  text: string;
  detail?: 'env_unprovisionable';
  awardId?: string;
  /** Without it, the buyer applies the note to the whole job (V2.29). */
  followUpId?: string;
}

type Subject = Pick<Offer, 'id' | 'buyer' | 'lane' | 'jobTag'>;

/**
 * A buyer frees its funds only on `error`, so failed work always goes out as that (§7.2). Progress
 * and releases carry `other`: it is on the private list, and any other reader takes it for an
 * unknown code and goes by the status (§7.1).
 */
function statusAndCode({ reason, followUpId }: Note): [FeedbackStatus, string] {
  if (reason === 'progress' || reason === 'claim_released') return [reason, 'other'];
  const isError = FAILURE_CODES.includes(reason) || (followUpId && reason === 'at_capacity');
  return [isError ? 'error' : 'refusal', reason];
}

function draftOf(seller: string, offer: Subject, note: Note, rows: Row[], content: string) {
  const [status, code] = statusAndCode(note);
  const tags = [
    ['status', status],
    markedRow(offer.id, 'root'),
    ...replyRows(note.followUpId),
    ...partyRows(offer.buyer, seller),
    ['reason_code', code],
    ...laneRows(offer),
    ...rows,
  ];
  return { kind: KIND.feedback, tags, content };
}

export function buildFeedback(party: Party, offer: Offer, note: Note): Outgoing {
  const seller = party.signer.pubkey;
  const { reason, awardId } = note;
  const text = firstBytes(note.text.toWellFormed(), LONGEST_TEXT_BYTES);
  if (!isPrivate(offer.lane)) {
    return { draft: draftOf(seller, offer, note, optionalRow('reason_detail', note.detail), text) };
  }
  if (reason === 'progress' && !awardId) throw new Error('Progress needs an award (V2.7).');
  const sealed =
    text && party.servicePubkey
      ? sealContent(party, offer, seller, {
          type: reason === 'progress' ? 'progress' : 'feedback',
          offer_id: offer.id,
          award_id: awardId ?? null,
          text,
        })
      : undefined;
  const rows = [...optionalRow('award', awardId), ...(sealed?.pair ?? [])];
  return { draft: draftOf(seller, offer, note, rows, ''), envelope: sealed?.envelope };
}

/** In the newest form that we can write for it. It repeats nothing of the offer but its ids. */
export function buildVersionRefusal(seller: string, offer: UnsupportedOffer): Outgoing {
  const subject: Subject = { ...offer, lane: offer.jobTag ? 'v2-public' : 'v1' };
  const text = 'This seller speaks protocol versions 1 and 2.';
  return { draft: draftOf(seller, subject, { reason: 'unsupported_version', text }, [], text) };
}
