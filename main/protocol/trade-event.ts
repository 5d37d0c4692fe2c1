import { readAccept, readAward, readReceipt, readReject } from './buyer-steps.ts';
import { isHex, type NostrEvent } from './events.ts';
import type { Offer, Parsed } from './job.ts';
import { KIND } from './kinds.ts';
import { readClaim, readFeedback, readResult } from './seller-steps.ts';
import { spokenVersion, Tags } from './tags.ts';
import type { TradeEvent } from './trade.ts';
import { demand, parse } from './violation.ts';

const STEPS = [
  { kind: KIND.claim, clauses: ['6.2', 'V2.4'], read: readClaim },
  { kind: KIND.award, clauses: ['6.3', 'V2.5'], read: readAward },
  { kind: KIND.result, clauses: ['6.4', 'V2.6'], read: readResult },
  { kind: KIND.accept, clauses: ['6.5', 'V2.5'], read: readAccept },
  { kind: KIND.reject, clauses: ['6.6', 'V2.8'], read: readReject },
  { kind: KIND.feedback, clauses: ['6.7', 'V2.7'], read: readFeedback },
  { kind: KIND.receipt, clauses: ['6.8', 'V2.9'], read: readReceipt },
] as const;

/** The offer that an event says it belongs to. Nothing else is checked. */
export function rootOfferId(event: NostrEvent): string | undefined {
  const id = event.tags.find(([name, , , marker]) => name === 'e' && marker === 'root')?.[1];
  return isHex(id, 64) ? id : undefined;
}

/** The turn that a seller's result or feedback is about: its follow-up's id, or else the offer's. */
export function turnIdOf(event: NostrEvent): string | undefined {
  const id = event.tags.find(([name, , , marker]) => name === 'e' && marker === 'reply')?.[1];
  return isHex(id, 64) ? id : rootOfferId(event);
}

export function requireSameJob(tags: Tags, offer: Offer): void {
  const sameWire = spokenVersion(tags.event) === (tags.isV1 ? 1 : 2);
  demand(sameWire, '2.1', 'wrong_version', "The event's protocol version is not its offer's.");
  const rooted = tags.count('e root') === 1 && tags.marked('root') === offer.id;
  demand(rooted, '5', 'wrong_root', 'The event must mark its offer as root, once.');
  if (tags.isV1) return;
  demand(
    tags.value('job') === offer.jobTag,
    'V2.2',
    'wrong_job',
    "The job tag is not the offer's.",
  );
  const inLane = tags.isPrivate ? !tags.has('visibility') : tags.value('visibility') === 'public';
  demand(inLane, 'V2.2', 'wrong_lane', "The event is not in its offer's lane.");
}

export function readTradeEvent(event: NostrEvent, offer: Offer): Parsed<TradeEvent> {
  return parse(() => {
    const step = STEPS.find(({ kind }) => kind === event.kind);
    demand(step, '5', 'wrong_kind', 'The event is not a step of a trade.');
    const tags = new Tags(event, offer.lane, step.clauses);
    requireSameJob(tags, offer);
    const fields = step.read(tags, offer);
    tags.finish();
    return { ...fields, id: event.id, event };
  });
}
