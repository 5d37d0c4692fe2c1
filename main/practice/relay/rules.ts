// The limits and the exact refusals of the production relay.
import type { Filter } from 'nostr-tools/filter';
import * as z from 'zod/mini';
import { asEvent, isGenuine, type NostrEvent } from '../../protocol/events.ts';
import { KIND } from '../../protocol/kinds.ts';

export const LIMITS = {
  frameBytes: 512 * 1024,
  contentBytes: 256 * 1024,
  wrapContentBytes: 128 * 1024,
  eventSkewSecs: 900,
  authSkewSecs: 60,
  filters: 10,
  subscriptions: 1024,
  subscriptionIdBytes: 256,
  eventsPerFilter: 2000,
};

export const NOT_AUTHENTICATED = 'auth-required: not authenticated';
export const NOT_A_MEMBER = 'restricted: not a relay member';
const AUTH_KIND = 22242;
const UNSTORED_KINDS: number[] = [KIND.seal, KIND.rumor, KIND.httpAuth];
const STORED_KINDS = new Set<number>(
  Object.values(KIND).filter((kind) => !UNSTORED_KINDS.includes(kind)),
);

const listOf = <Item extends z.ZodMiniType>(item: Item) => z.array(item).check(z.maxLength(5000));
const amount = z.optional(z.int().check(z.gte(0)));
const filtersSchema = z.array(
  z.catchall(
    z.object({ kinds: z.optional(listOf(z.int())), since: amount, until: amount, limit: amount }),
    listOf(z.string()),
  ),
);

export function readFilters(values: unknown[]): Filter[] | undefined {
  const filters = filtersSchema.safeParse(values).data as Filter[] | undefined;
  return filters?.length ? filters : undefined;
}

export function whyNotFilters(filters: Filter[], reader: string | undefined): string | undefined {
  if (filters.length > LIMITS.filters) return 'invalid: too many filters';
  const mayReadWraps = ({ ids, '#p': recipients }: Filter) =>
    ids?.length || (recipients?.length && recipients.every((key) => key === reader));
  const mayMatchWraps = ({ kinds }: Filter) => !kinds || kinds.includes(KIND.wrap);
  if (filters.filter(mayMatchWraps).every(mayReadWraps)) return undefined;
  return 'restricted: p-gated events require #p matching your pubkey';
}

export function whyNotEvent(event: NostrEvent, sender: string, now: number): string | undefined {
  const isWrap = event.kind === KIND.wrap;
  if (!isWrap && event.pubkey !== sender) {
    return 'invalid: event pubkey does not match authenticated identity';
  }
  if (!STORED_KINDS.has(event.kind)) return 'restricted: unknown event kind';
  if (Buffer.byteLength(event.content) > (isWrap ? LIMITS.wrapContentBytes : LIMITS.contentBytes)) {
    return 'invalid: content too large';
  }
  if (Math.abs(event.created_at - now) > LIMITS.eventSkewSecs) {
    return 'invalid: event timestamp too far from server time';
  }
  return isGenuine(event) ? undefined : 'invalid: bad signature';
}

/** The key that a NIP-42 answer proves. Its `relay` tag is not compared: a proxy changes it. */
export function keyProvedBy(answer: unknown, challenge: string, now: number): string | undefined {
  const event = asEvent(answer);
  if (event?.kind !== AUTH_KIND) return undefined;
  const tag = (wanted: string) => event.tags.find(([name]) => name === wanted)?.[1];
  const fresh = Math.abs(event.created_at - now) <= LIMITS.authSkewSecs;
  const proves = fresh && tag('challenge') === challenge && tag('relay') && isGenuine(event);
  return proves ? event.pubkey : undefined;
}
