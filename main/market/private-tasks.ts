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

/** Returns the offers that this task completes. */
export function receiveTask(context: PrivateTaskParts, author: string, content: Content): Job[] {
  const key = contentKey(author, content.commitment);
  const offers = context.offers.awaitingContent(key);
  if (offers.length === 0) {
    context.store.run(
      'INSERT INTO early_envelopes VALUES (?, ?, ?)',
      key,
      content.envelope,
      context.clock.now(),
    );
    context.store.run(
      'DELETE FROM early_envelopes WHERE rowid <= (SELECT max(rowid) FROM early_envelopes) - ?',
      MOST_EARLY,
    );
  }
  const jobs = offers.flatMap((offer) => bind(context, offer, content) ?? []);
  for (const job of jobs) context.offers.attachBrief(job);
  return jobs;
}

/** The offer with its task, if that came first. */
export function withEarlyTask(context: PrivateTaskParts, offer: Offer): Offer {
  if (offer.brief || !offer.content) return offer;
  const sql = 'DELETE FROM early_envelopes WHERE content = ? RETURNING envelope';
  const key = contentKey(offer.buyer, offer.content.commitment);
  const [early] = context.store.all<{ envelope: string }>(sql, key);
  const read = early && readEnvelope(early.envelope);
  return (read?.ok && bind(context, offer, read.value)) || offer;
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
