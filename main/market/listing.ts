import { defaultProfile } from '../protocol/profile.ts';
import type { Desk } from './desk.ts';
import type { Listing } from './views.ts';

/** The seat as buyers see it. */
export function listingOf(desk: Desk): Listing {
  const { profile, seller, accepted_mints: mints } = desk.config();
  const working = workingAgents(desk);
  const agents = working.flatMap(({ name }) => name ?? []);
  const rateSats = seller.rate_sats;
  const generated = defaultProfile({
    pubkey: desk.signer.pubkey,
    agent: seller.agents[0],
    rateSats,
    mints,
  });
  const open = desk.safeForStrangers();
  const toNamed = seller.accept_offers_only_from.length > 0 ? 'named' : 'closed';
  return {
    name: profile.name || (desk.store.fact<string>(NAME_ON_RELAY) ?? generated.name),
    about: (!profile.about_generated && profile.about) || generated.about,
    rateSats,
    agents,
    mints,
    accepting: working.length > 0 && !desk.holds.current && !desk.stopping.signal.aborted,
    admitsPool: open && seller.claim_open_pool,
    admitsTargeted: open && seller.accept_open_targeted ? 'open' : toNamed,
  };
}

/** A name that the key was given elsewhere stands until the operator sets one here. */
export const NAME_ON_RELAY = 'name-on-relay';

export function workingAgents({ agents }: Desk) {
  return agents.statuses().filter(({ state }) => state === 'healthy');
}
