import * as z from 'zod/mini';
import { id, nothing, pageSize, request, text, whole } from '../request.ts';

export const offerRequests = {
  offers: request(
    z.strictObject({
      search: z.optional(text(500)),
      verdict: z.optional(z.enum(['claimed', 'waiting', 'skipped', 'unreadable'])),
      before: z.optional(whole),
      limit: pageSize,
    }),
    ({ node }, query) => (query.search ? node.seat.searchOffers(query) : node.seat.offers(query)),
  ),
  offer: request(id, ({ node }, offerId) => node.seat.offer(offerId) ?? null),
  market: request(nothing, ({ node }) => node.seat.market()),
  claimOffer: request(id, ({ node }, offerId) => node.seat.approve(offerId)),
  skipOffer: request(id, ({ node }, offerId) => node.seat.skip(offerId)),
  setStanding: request(
    z.strictObject({ buyer: id, standing: z.enum(['named', 'blocked', 'stranger']) }),
    (operator, { buyer, standing }) => {
      const { accept_offers_only_from: named, blocked_buyers: blocked } =
        operator.node.config().seller;
      const listed = (list: string[], belongs: boolean) => [
        ...list.filter((other) => other !== buyer),
        ...(belongs ? [buyer] : []),
      ];
      return operator.saveSettings({
        seller: {
          accept_offers_only_from: listed(named, standing === 'named'),
          blocked_buyers: listed(blocked, standing === 'blocked'),
        },
      });
    },
  ),
};
