import { Backlog } from '../platform/backlog.ts';
import { unixNow } from '../platform/clock.ts';
import type { Claims } from './claims.ts';
import type { SeatContext } from './context.ts';
import { namedBuyersFirst } from './open-claims.ts';
import { mostProfitableFirst, type SeatPricingParts } from './pricing/seat-pricing.ts';

type RecheckParts = Pick<
  SeatContext,
  'store' | 'clock' | 'config' | 'stopping' | 'offers' | 'record'
> &
  SeatPricingParts;

/** Decides offers again when something that they wait for may have changed. */
export function createRecheck(context: RecheckParts, claims: Claims) {
  const { offers, clock, config } = context;
  let wanted = false;

  const backlog = new Backlog<string>(clock, 0, (offerIds) => {
    const recorded = context.record(() => {
      for (const id of offerIds) context.record(() => claims.reconsider(id));
    });
    if (!recorded) backlog.clear();
  });

  const queue = (offerIds: string[]) =>
    namedBuyersFirst(context, mostProfitableFirst(context, offerIds)).forEach((id) =>
      backlog.add(id),
    );

  return {
    waitingOffers(): void {
      if (wanted) return;
      wanted = true;
      // Changes come in bursts, and often from inside a transaction.
      clock.after(0, () => {
        wanted = false;
        if (!context.stopping.signal.aborted) queue(offers.waitingIds());
      });
    },

    /** After the settings have changed, even a skipped offer may be worth a claim. */
    allOpenOffers(): void {
      const madeSince = unixNow(clock) - config().seller.max_offer_age_secs;
      queue([...offers.waitingIds(), ...offers.stillOpenIds(clock.now(), madeSince)]);
    },

    stop: () => backlog.clear(),
  };
}
