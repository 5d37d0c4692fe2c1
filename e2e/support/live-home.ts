import { homeAt } from '../../main/config/home.ts';
import { createKey } from '../../main/config/key.ts';
import { saveConfig } from '../../main/config/save.ts';
import { mergeTables } from '../../main/config/tables.ts';
import { Preferences } from '../../main/operator/preferences.ts';
import { createSigner } from '../../main/protocol/events.ts';
import { testAgentArgv } from './test-agent.ts';

/** A home on which the app opens as a live seat, whose market is this loopback venue. */
export function liveHome(dir: string, venue, settings = {}) {
  const home = homeAt(dir);
  const { pubkey: seller } = createSigner(createKey(home));
  const usual = {
    ...venue.addresses,
    profile: { name: 'Night shift' },
    seller: { agent_command: testAgentArgv(), accept_offers_only_from: [venue.buyer.pubkey] },
    sandbox: { allowed_hosts: [] },
  };
  saveConfig(home, mergeTables(usual, settings));
  new Preferences(home).update({ market: 'live', joined: true, notifications: false });
  return { home, seller };
}
