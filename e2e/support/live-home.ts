import { homeAt } from '../../main/home/home.ts';
import { createKey } from '../../main/home/key.ts';
import { saveConfig } from '../../main/home/config/save.ts';
import { mergeTables } from '../../main/home/config/tables.ts';
import { Preferences } from '../../main/desktop/preferences.ts';
import type { PracticeServices } from '../../main/practice/services.ts';
import { createSigner } from '../../main/protocol/events.ts';
import { testAgentArgv } from './test-agent.ts';

/** A key and settings for this market, which both Boxseat and maxplayer take as a home. */
export function seatOn(market: PracticeServices, folder: string, settings = {}) {
  const home = homeAt(folder);
  const { pubkey } = createSigner(createKey(home));
  const seller = { agent_command: testAgentArgv(), accept_offers_only_from: [market.buyer.pubkey] };
  const usual = { ...market.addresses, seller, sandbox: { allowed_hosts: [] } };
  saveConfig(home, mergeTables(usual, settings));
  return { home, pubkey };
}

/** The same, on which the app opens as a live seat. */
export function liveSeatOn(market: PracticeServices, folder: string, settings = {}) {
  const seat = seatOn(market, folder, settings);
  new Preferences(seat.home).update({ market: 'live', joined: true });
  return seat;
}
