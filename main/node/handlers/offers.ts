import type { offerRequests } from '../../api/requests/offers.ts';
import type { Handlers } from './types.ts';

export const offerHandlers: Handlers<typeof offerRequests> = {
  offers: ({ node }, query) =>
    query.search ? node.seat.searchOffers(query) : node.seat.offers(query),
  offer: ({ node }, offerId) => node.seat.offer(offerId) ?? null,
  market: ({ node }) => node.seat.market(),
  claimOffer: ({ node }, offerId) => node.seat.approve(offerId),
  skipOffer: ({ node }, offerId) => node.seat.skip(offerId),
  setStanding(operator, { buyer, standing }) {
    const { accept_offers_only_from: named, blocked_buyers: blocked } =
      operator.node.config().seller;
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
