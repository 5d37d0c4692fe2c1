import { unixNow } from '../platform/clock.ts';
import { explain, reasonOf } from '../platform/problem.ts';
import { retry } from '../platform/retry.ts';
import { deliveryRemote } from '../home/config/market-addresses.ts';
import type { Outgoing } from '../protocol/job.ts';
import { KIND } from '../protocol/kinds.ts';
import { buildProfile, buildRepoAnnouncement, readProfile } from '../protocol/profile.ts';
import { isRelayGit } from '../protocol/repos.ts';
import { PRIORITY } from './relay/pacer.ts';
import type { SeatContext } from './context.ts';
import { listingOf, NAME_ON_RELAY, type ListingParts } from './listing.ts';

export type AnnouncementParts = Pick<
  SeatContext,
  'store' | 'clock' | 'log' | 'signer' | 'config' | 'relay' | 'delivery' | 'publisher'
> &
  ListingParts;

/** §4.1: merged over the profile on the relay, so a picture or a site set elsewhere is kept. */
export function publishProfile(context: AnnouncementParts, signal: AbortSignal): Promise<void> {
  return untilDone(context, signal, 'Our profile is not published yet.', async () => {
    const author = context.signer.pubkey;
    const found = await context.relay.query([{ kinds: [KIND.profile], authors: [author] }]);
    const [existing] = found
      .filter(({ kind, pubkey }) => kind === KIND.profile && pubkey === author)
      .sort((a, b) => b.created_at - a.created_at);
    const read = existing && readProfile(existing);
    if (read?.ok) context.store.setFact(NAME_ON_RELAY, read.value.name);
    const profile = buildProfile(listingOf(context), existing);
    if (profile.draft.content === existing?.content) return;
    await publish(context, profile, signal, (existing?.created_at ?? 0) + 1);
  });
}

/** §4.3: on the relay's git host, the announcement is what creates our repository. */
export function announceRepository(context: AnnouncementParts, signal: AbortSignal): Promise<void> {
  const remote = deliveryRemote(context.config(), context.signer.pubkey);
  return untilDone(context, signal, 'The delivery remote is not ready.', async () => {
    if (isRelayGit(remote)) {
      await publish(context, buildRepoAnnouncement(remote, context.config().profile.name), signal);
    }
    // The relay can say OK and still fail to create it.
    await context.delivery.checkRemote(remote);
  });
}

function publish(
  context: AnnouncementParts,
  { draft }: Outgoing,
  signal: AbortSignal,
  notBefore = 0,
): Promise<void> {
  const sign = () =>
    context.signer.sign({ ...draft, created_at: Math.max(unixNow(context.clock), notBefore) });
  return context.publisher.publish(sign, PRIORITY.presence, signal);
}

export async function untilDone(
  context: AnnouncementParts,
  signal: AbortSignal,
  trouble: string,
  step: () => Promise<void>,
) {
  const attempt = () => context.relay.whenOnline(signal).then(step);
  const shouldRetry = (error: unknown, failures: number) => {
    if (failures === 1) context.log.warn(`${trouble} ${explain(reasonOf(error))} Trying again.`);
    return true;
  };
  // It rejects only when the signal ends it.
  await retry(attempt, { clock: context.clock, signal, shouldRetry }).catch(() => {});
}
