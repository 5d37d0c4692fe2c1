import { npubEncode } from 'nostr-tools/nip19';
import type { Reason } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import type { SeatContext } from './context.ts';
import type { Heartbeat } from './heartbeat.ts';
import { listingOf, workingAgents, type ListingParts } from './listing.ts';
import type { EarningCode, Listing, SeatStatus } from './views.ts';

type StatusParts = Pick<
  SeatContext,
  'store' | 'clock' | 'signer' | 'relay' | 'slots' | 'agents' | 'trades' | 'sessions' | 'holds'
> &
  Pick<SeatContext, 'whyNoStrangers'> &
  ListingParts;

export function statusOf(context: StatusParts, heartbeat: Heartbeat, started: boolean): SeatStatus {
  const { signer, relay, slots, store, clock } = context;
  const listing = listingOf(context);
  const runningJobs = context.trades.count('awarded');
  const midnight = new Date(clock.now()).setHours(0, 0, 0, 0);
  const number = (sql: string, ...values: number[]) =>
    store.get<{ n: number }>(sql, ...values)?.n ?? 0;
  const starting = { code: 'starting', sentence: 'The seat is starting.' } as const;
  return {
    pubkey: signer.pubkey,
    npub: npubEncode(signer.pubkey),
    earning: started
      ? (whyNotEarning(context, heartbeat, listing) ?? earning(listing, runningJobs))
      : starting,
    paused: context.holds.has('paused'),
    relay: { url: relay.url, state: relay.state, reason: relay.reason },
    slots: { total: slots.total, free: slots.free },
    runningJobs,
    parkedSessions: context.sessions.parked().length,
    lastHeartbeatAt: heartbeat.confirmedAt,
    listing,
    today: {
      jobs: number(
        `SELECT count(*) AS n FROM turns WHERE delivered_at >= ? AND state != 'rejected'`,
        midnight,
      ),
      sats: number('SELECT total(amount) AS n FROM turns WHERE paid_at >= ?', midnight),
    },
    unreadableOffers: number(`SELECT count(*) AS n FROM offers WHERE verdict = 'unreadable'`),
  };
}

export function whyNobodyCanHire({
  admitsPool,
  admitsTargeted,
}: Listing): Reason<'nobody_admitted'> | undefined {
  if (admitsPool || admitsTargeted !== 'closed') return undefined;
  return {
    code: 'nobody_admitted',
    sentence: 'Nobody can hire this seat: it names no buyer, and both open routes are off.',
    fix: 'Add a buyer to seller.accept_offers_only_from, or switch on accept_open_targeted or claim_open_pool.',
  };
}

function whyNotEarning(
  context: StatusParts,
  heartbeat: Heartbeat,
  listing: Listing,
): Reason<EarningCode> | undefined {
  const { relay, holds, agents } = context;
  const hold = holds.current;
  // A service is checked only while the relay is online, so its hold may be out of date.
  const isOfService = hold?.code === 'remote_down' || hold?.code === 'mint_down';
  if (hold && (!isOfService || relay.state === 'online')) return withWaitingReplies(context, hold);
  if (relay.state === 'connecting')
    return { code: 'starting', sentence: 'The seat is connecting to the relay.' };
  const trouble = relay.reason ?? heartbeat.refusal;
  if (trouble)
    return { ...trouble, code: trouble.code === 'not_linked' ? 'not_linked' : 'relay_down' };
  if (workingAgents(context).length === 0) {
    const withdrawal = agents.statuses().find(({ reason }) => reason)?.reason;
    if (!withdrawal && agents.statuses().length > 0) {
      return { code: 'starting', sentence: 'The seat is testing its agent.' };
    }
    const sentence = `No agent is working. ${withdrawal?.sentence ?? ''}`.trim();
    return { code: 'no_agent', sentence, fix: withdrawal?.fix };
  }
  const closed = whyNobodyCanHire(listing);
  return closed && { ...(context.whyNoStrangers?.() ?? closed), code: closed.code };
}

function withWaitingReplies<Held extends Reason>({ sessions }: StatusParts, hold: Held): Held {
  const waiting = new Set(sessions.waiting().map(({ offerId }) => offerId)).size;
  if (waiting === 0) return hold;
  return { ...hold, sentence: `${hold.sentence} A reply waits in ${count(waiting, 'session')}.` };
}

function earning({ rateSats }: Listing, runningJobs: number): Reason<'earning'> {
  const sentence =
    runningJobs > 0
      ? `The seat is working on ${count(runningJobs, 'job')}.`
      : `The seat is open for work at ${count(rateSats, 'sat')} a job or more.`;
  return { code: 'earning', sentence };
}
