import { sealContent } from '../content.ts';
import { isPrivate, type Offer, type Outgoing, type Party } from '../job.ts';
import { KIND } from '../kinds.ts';
import { laneRows, markedRow, type Row } from '../rows.ts';

export interface FollowUpTerms {
  seller: string;
  awardId: string;
  /** The last one that was accepted. */
  resultId: string;
  turn: number;
  /** Unix seconds. */
  deadline: number;
  text: string;
}

/** A public follow-up says `v=1`, though its job is on v2 (V2.26). */
function draftOf(offer: Offer, seller: string, rows: Row[]) {
  const lane = laneRows(isPrivate(offer.lane) ? offer : { lane: 'v1' });
  const tags = [markedRow(offer.id, 'root'), ['p', seller], ...rows, ...lane];
  return { kind: KIND.followUp, tags, content: '' };
}

export function buildFollowUp(party: Party, offer: Offer, terms: FollowUpTerms): Outgoing {
  const { seller, awardId, text } = terms;
  const message = { type: 'follow_up', offer_id: offer.id, award_id: awardId, text } as const;
  const sealed = isPrivate(offer.lane) ? sealContent(party, offer, seller, message) : undefined;
  const draft = draftOf(offer, seller, [
    ['status', 'turn'],
    markedRow(terms.resultId, 'reply'),
    ['turn', String(terms.turn)],
    ['param', 'deadline', String(terms.deadline)],
    ...(sealed?.pair ?? [['i', text]]),
  ]);
  return { draft, envelope: sealed?.envelope };
}

export function buildClose(offer: Offer, seller: string): Outgoing {
  return { draft: draftOf(offer, seller, [['status', 'close']]) };
}
