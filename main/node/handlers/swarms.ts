import type { swarmRequests } from '../../api/requests/swarms.ts';
import { loadConfig } from '../../home/config/load.ts';
import type { SetAllowed } from '../../market/swarms/memberships.ts';
import type { Operator } from '../operator/operator.ts';
import type { Handlers } from './types.ts';

function allowListOf(operator: Operator): SetAllowed {
  return (buyer, allowed) => {
    // From the file, which may have been edited a moment ago.
    const named = loadConfig(operator.home).config.seller.accept_offers_only_from;
    const others = named.filter((other) => other !== buyer);
    const accept_offers_only_from = allowed ? [...others, buyer] : others;
    operator.node.saveSettings({ seller: { accept_offers_only_from } });
    operator.changed('settings');
  };
}

export const swarmHandlers: Handlers<typeof swarmRequests> = {
  openSwarms: ({ node }) => node.seat.swarms.findOpen(),
  swarms: ({ node }) => node.seat.swarms.list(),
  joinSwarm: (operator, terms) => operator.node.seat.swarms.join(terms, allowListOf(operator)),
  leaveSwarm: (operator, swarm) => operator.node.seat.swarms.leave(swarm, allowListOf(operator)),
};
