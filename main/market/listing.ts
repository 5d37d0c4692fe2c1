import { defaultProfile } from '../protocol/profile.ts';
import type { SeatContext } from './context.ts';
import type { Listing } from './views.ts';

export type ListingParts = Pick<
  SeatContext,
  'store' | 'signer' | 'config' | 'agents' | 'safeForStrangers' | 'holds' | 'stopping'
>;

/** The seat as buyers see it. */
export function listingOf(context: ListingParts): Listing {
  const { profile, seller, accepted_mints: mints } = context.config();
  const working = workingAgents(context);
  const agents = working.flatMap(({ name }) => name ?? []);
  const rateSats = seller.rate_sats;
  const generated = defaultProfile({
    pubkey: context.signer.pubkey,
    agent: seller.agents[0],
    rateSats,
    mints,
  });
  const open = context.safeForStrangers();
  const toNamed = seller.accept_offers_only_from.length > 0 ? 'named' : 'closed';
  return {
    name: profile.name || (context.store.fact<string>(NAME_ON_RELAY) ?? generated.name),
    about: (!profile.about_generated && profile.about) || generated.about,
    rateSats,
    agents,
    mints,
    accepting: working.length > 0 && !context.holds.current && !context.stopping.signal.aborted,
    admitsPool: open && seller.claim_open_pool,
    admitsTargeted: open && seller.accept_open_targeted ? 'open' : toNamed,
  };
}

/** A name that the key was given elsewhere stands until the operator sets one here. */
export const NAME_ON_RELAY = 'name-on-relay';

export function workingAgents({ agents }: ListingParts) {
  return agents.statuses().filter(({ state }) => state === 'healthy');
}
