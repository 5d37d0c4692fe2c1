// The reviewer's side of a seller's request for a review of an offer (V2.33).
import * as z from 'zod/mini';
import { parseJson } from '../platform/text.ts';
import { readEnvelope } from '../protocol/content.ts';
import { asEvent, isGenuine, type NostrEvent } from '../protocol/events.ts';
import { isPrivate, type Job } from '../protocol/job.ts';
import { hasBrief, readOffer } from '../protocol/offer.ts';
import { bindTask } from '../protocol/task.ts';
import { rootOfferId } from '../protocol/trade-event.ts';
import type { PracticeServer } from './server.ts';

const privateRequest = z.strictObject({
  subject: z.unknown(),
  offer: z.unknown(),
  public_task_b64: z.optional(z.string()),
  task_envelope: z.nullable(z.string()),
  delivery: z.null(),
});

function bundledIn({ content }: NostrEvent) {
  const bundle = privateRequest.safeParse(parseJson(content)).data;
  const event = asEvent(bundle?.offer);
  if (!bundle || !event) return {};
  const task = Buffer.from(bundle.public_task_b64 ?? '', 'base64').toString();
  const tags = event.tags.map((row) => (row[0] === 'i' ? ['i', task] : row));
  return { event: { ...event, tags }, envelope: bundle.task_envelope };
}

/** The job that a request asks about, if its sender could claim it and it came by the job's lane. */
export function jobAskedAbout(
  request: NostrEvent,
  { wrapped, server, reviewer }: { wrapped: boolean; server: PracticeServer; reviewer: string },
): Job | undefined {
  const id = rootOfferId(request) ?? '';
  const { event, envelope } = wrapped
    ? bundledIn(request)
    : { event: server.relay.events({ ids: [id] })[0], envelope: null };
  const read = isGenuine(event) && event.id === id && readOffer(event);
  if (!read || !read.ok) return undefined;
  const offer = read.value;
  if (isPrivate(offer.lane) !== wrapped || (offer.target ?? request.pubkey) !== request.pubkey)
    return undefined;
  if (hasBrief(offer)) return offer;
  const content = readEnvelope(envelope ?? '');
  const bound = content.ok ? bindTask(offer, content.value, reviewer) : content;
  return bound.ok ? bound.value : undefined;
}
