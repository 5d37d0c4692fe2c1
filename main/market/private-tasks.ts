import { type Content, readEnvelope } from '../protocol/content.ts';
import type { Job, Offer } from '../protocol/job.ts';
import { bindTask } from '../protocol/task.ts';
import type { SeatContext } from './context.ts';
import { contentKey } from './offers.ts';
import { recordViolation, type ViolationParts } from './violations.ts';

export type PrivateTaskParts = Pick<
  SeatContext,
  'store' | 'clock' | 'trades' | 'offers' | 'party'
> &
  ViolationParts;

// Anyone can send a task that no offer follows.
const MOST_EARLY = 1000;

// V2.10: a private task and its offer arrive in either order, so whichever comes first is held.

export function holdEarlyEnvelope(context: PrivateTaskParts, author: string, content: Content) {
  context.store.run(
    'INSERT INTO early_envelopes VALUES (?, ?, ?)',
    contentKey(author, content.commitment),
    content.envelope,
    context.clock.now(),
  );
  context.store.run(
    'DELETE FROM early_envelopes WHERE rowid <= (SELECT max(rowid) FROM early_envelopes) - ?',
    MOST_EARLY,
  );
}

export function takeEarlyEnvelope(context: PrivateTaskParts, author: string, commitment: string) {
  const sql = 'DELETE FROM early_envelopes WHERE content = ? RETURNING envelope';
  const [early] = context.store.all<{ envelope: string }>(sql, contentKey(author, commitment));
  const read = early && readEnvelope(early.envelope);
  return read?.ok ? read.value : undefined;
}

/** Returns the offers that this task completes. */
export function receiveTask(context: PrivateTaskParts, author: string, content: Content): Job[] {
  const offers = context.offers.awaitingContent(contentKey(author, content.commitment));
  if (offers.length === 0) holdEarlyEnvelope(context, author, content);
  const jobs = offers.flatMap((offer) => bind(context, offer, content) ?? []);
  for (const job of jobs) context.offers.attachBrief(job);
  return jobs;
}

/** The offer with its task, if that came first. */
export function withEarlyTask(context: PrivateTaskParts, offer: Offer): Offer {
  if (offer.brief || !offer.content) return offer;
  const early = takeEarlyEnvelope(context, offer.buyer, offer.content.commitment);
  return (early && bind(context, offer, early)) || offer;
}

function bind(context: PrivateTaskParts, offer: Offer, content: Content): Job | undefined {
  const { servicePubkey } = context.party();
  if (!servicePubkey) return undefined;
  const bound = bindTask(offer, content, servicePubkey);
  if (bound.ok) return bound.value;
  recordViolation(context, offer.event, bound.violation);
  context.trades.note(
    offer.id,
    `Its task arrived but does not fit it. ${bound.violation.sentence}`,
  );
  return undefined;
}
