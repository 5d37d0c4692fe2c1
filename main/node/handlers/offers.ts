import { Problem } from '../../platform/problem.ts';
import { loadConfig } from '../../home/config/load.ts';
import { pubkeyFromText } from '../../home/config/schema.ts';
import type { Home } from '../../home/home.ts';
import { noteAllowed } from '../../market/swarms/records.ts';
import type { offerRequests } from '../../api/requests/offers.ts';
import type { Handlers } from './types.ts';

/** From the file, which may have been edited a moment ago. */
function buyerLists(home: Home) {
  const { accept_offers_only_from: named, blocked_buyers: blocked } =
    loadConfig(home).config.seller;
  return { named, blocked };
}

export const offerHandlers: Handlers<typeof offerRequests> = {
  offers: ({ node }, query) =>
    query.search ? node.seat.searchOffers(query) : node.seat.offers(query),
  offer: ({ node }, offerId) => node.seat.offer(offerId) ?? null,
  market: ({ node }) => node.seat.market(),
  claimOffer: ({ node }, offerId) => node.seat.approve(offerId),
  skipOffer: ({ node }, offerId) => node.seat.skip(offerId),
  endSession: ({ node }, offerId) => node.seat.endSession(offerId),
  reviewOfferAgain: ({ node }, offerId) => node.seat.reviewAgain(offerId),
  buyerLists: ({ home }) => buyerLists(home),
  async setStanding(operator, { buyer: typed, standing }) {
    const buyer = pubkeyFromText(typed);
    if (!buyer) throw new Problem('bad_key', 'A buyer is named by an npub, or by 64 hex digits.');
    if (standing === 'named') await operator.write(({ store }) => noteAllowed(store, buyer, false));
    const { named, blocked } = buyerLists(operator.home);
    const listed = (list: string[], belongs: boolean) => [
      ...list.filter((other) => other !== buyer),
      ...(belongs ? [buyer] : []),
    ];
    return operator.saveSettings({
      seller: {
        accept_offers_only_from: standing.endsWith('blocked')
          ? named
          : listed(named, standing === 'named'),
        blocked_buyers: listed(blocked, standing === 'blocked'),
      },
    });
  },
};
