import type { Filter } from 'nostr-tools/filter';
import { unixNow } from '../platform/clock.ts';
import { KIND } from '../protocol/kinds.ts';
import { Feed } from './relay/feed.ts';
import type { SeatContext } from './context.ts';
import type { Intake } from './intake.ts';

type FeedParts = Pick<
  SeatContext,
  | 'store'
  | 'clock'
  | 'log'
  | 'signer'
  | 'config'
  | 'relay'
  | 'wallet'
  | 'trades'
  | 'party'
  | 'record'
>;

const DAY_SECS = 86_400;
// The relay takes an event dated up to 900 s back, and clocks differ by a little more.
const OVERLAP_SECS = 1200;
// Stock NIP-59 wrappers backdate by up to two days, which some relays allow.
const WRAP_OVERLAP_SECS = 2 * DAY_SECS + OVERLAP_SECS;
// A delivery stays payable for seven days.
const TRADE_LIFETIME_SECS = 8 * DAY_SECS;
const POLLS_PER_RECHECK = 5;

/**
 * What the seat follows. Each is a request of its own, so a relay that refuses the open pool still
 * serves offers addressed to us. None filters by namespace: what we cannot read must be counted.
 */
export function createFeeds(context: FeedParts, intake: Intake, onCaughtUp: () => void) {
  const { clock, config } = context;
  let startedAt = unixNow(clock);
  const toUs = { '#p': [context.signer.pubkey] };
  const decisionKinds = [KIND.award, KIND.accept, KIND.reject, KIND.receipt];
  const offerFloor = () => unixNow(clock) - config().seller.max_offer_age_secs;
  const poolFloor = () => {
    // The clock may have been ahead at the start.
    startedAt = Math.min(startedAt, unixNow(clock));
    return Math.max(offerFloor(), startedAt - config().seller.offer_backfill_secs);
  };
  const tradeFloor = () => unixNow(clock) - TRADE_LIFETIME_SECS;

  const feed = (name: string, filter: Filter, floor: () => number, overlapSecs = OVERLAP_SECS) => {
    const { receive: onEvent, recorded } = intake;
    return new Feed({
      ...context,
      name,
      filter,
      floor,
      overlapSecs,
      onEvent,
      recorded,
      onCaughtUp,
    });
  };

  const decisions = feed(
    'decisions',
    { kinds: [...decisionKinds, KIND.followUp], ...toUs },
    tradeFloor,
  );
  const poolDecisions = feed('pool-decisions', { kinds: decisionKinds }, poolFloor);
  const { servicePubkey } = context.party();
  const wraps = feed('wraps', { kinds: [KIND.wrap], ...toUs }, () => 0, WRAP_OVERLAP_SECS);
  const all = [
    // Decisions come first, so that an offer is usually known to be taken by the time it is read.
    decisions,
    poolDecisions,
    wraps,
    feed('offers', { kinds: [KIND.offer], ...toUs }, offerFloor),
    feed('pool', { kinds: [KIND.offer] }, poolFloor),
    ...(servicePubkey
      ? [feed('verdicts', { kinds: [KIND.verdict], authors: [servicePubkey] }, tradeFloor)]
      : []),
  ];
  let polls = 0;

  function fetchPaymentsLeft(): void {
    const since = context.wallet.takeDateToReadAgain();
    if (since !== undefined) readPaymentsAgain(since);
  }

  /** Call inside a transaction, with a date in Unix seconds. */
  function readPaymentsAgain(since: number): void {
    context.store.run('DELETE FROM opened_wraps WHERE created_at >= ?', since);
    wraps.rewind(since);
  }

  // A cursor cannot know of an event that was lost on the way, or that came with an old date. So
  // while an award or a payment is awaited, the whole span that could hold it is read now and then.
  function poll(): void {
    context.record(fetchPaymentsLeft);
    const awaited = ++polls % POLLS_PER_RECHECK === 0 && context.trades.awaitedSince(tradeFloor());
    for (const each of all) {
      const carriesMoney = each === decisions || each === wraps;
      void each.poll(awaited && carriesMoney ? awaited - OVERLAP_SECS : undefined);
    }
  }

  return {
    /** Whether an award that the relay holds for such an offer would have reached us by now. */
    caughtUp: (offer: { target?: string }) =>
      decisions.caughtUp && (offer.target !== undefined || poolDecisions.caughtUp),
    follow: () => all.forEach((each) => each.follow()),
    poll,
    /** The payments and follow-ups that were judged before their job was known to be delivered. */
    judgeAgain(offerDate: number): void {
      readPaymentsAgain(offerDate - WRAP_OVERLAP_SECS);
      decisions.rewind(offerDate);
    },
    stop: () => all.forEach((each) => each.stop()),
  };
}
