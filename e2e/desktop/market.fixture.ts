import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { homeAt } from '../../main/config/home.ts';
import { createKey } from '../../main/config/key.ts';
import { saveConfig } from '../../main/config/save.ts';
import { openVenue, type Venue } from '../../main/practice/venue.ts';
import { createSigner } from '../../main/protocol/events.ts';
import { testAgentArgv } from '../support/test-agent.ts';
import { test as base } from './app.fixture.ts';

/** A key and settings for this market, which both Boxseat and maxplayer take as a home. */
export function seatOn(market: Venue, folder: string) {
  const home = homeAt(folder);
  const { pubkey } = createSigner(createKey(home));
  const seller = { agent_command: testAgentArgv(), accept_offers_only_from: [market.buyer.pubkey] };
  saveConfig(home, { ...market.addresses, seller, sandbox: { allowed_hosts: [] } });
  return { home, pubkey };
}

/** For the app's live seat, a market outside the app that is still on loopback. */
export const test = base.extend<{ market: Venue; liveSeat: ReturnType<typeof seatOn> }>({
  async market({ dir }, provide) {
    const market = await openVenue({ dir: join(dir, 'market') });
    await provide(market);
    await market.close();
  },
  async liveSeat({ dir, market }, provide) {
    const seat = seatOn(market, join(dir, 'seat'));
    writeFileSync(join(seat.home.dir, 'desktop.json'), '{ "market": "live", "joined": true }');
    await provide(seat);
  },
});
