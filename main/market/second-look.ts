import { Backlog } from '../platform/backlog.ts';
import { unixNow } from '../platform/clock.ts';
import type { Claims } from './claims.ts';
import type { Desk } from './desk.ts';

/** Decides offers again when something that they wait for may have changed. */
export function createSecondLook(desk: Desk, claims: Claims) {
  const { offers, clock, config } = desk;
  let wanted = false;

  const backlog = new Backlog<string>(clock, 0, (offerIds) => {
    const recorded = desk.record(() => {
      for (const id of offerIds) desk.record(() => claims.reconsider(id));
    });
    if (!recorded) backlog.clear();
  });

  const queue = (offerIds: string[]) => offerIds.forEach((id) => backlog.add(id));

  return {
    atWaiting(): void {
      if (wanted) return;
      wanted = true;
      // Changes come in bursts, and often from inside a transaction.
      clock.after(0, () => {
        wanted = false;
        if (!desk.stopping.signal.aborted) queue(offers.waitingIds());
      });
    },

    /** After the settings have changed, even a skipped offer may be worth a claim. */
    atAllOpen(): void {
      const madeSince = unixNow(clock) - config().seller.max_offer_age_secs;
      queue([...offers.waitingIds(), ...offers.stillOpenIds(clock.now(), madeSince)]);
    },

    stop: () => backlog.clear(),
  };
}
