import { onTestFinished } from 'vitest';
import { scriptedAgentArgv } from '../../main/practice/scripted-agent.ts';
import { type ServerOptions, startPracticeServer } from '../../main/practice/server.ts';
import { openVenue, type VenueOptions } from '../../main/practice/venue.ts';
import { createSigner, generateSecretKey } from '../../main/protocol/events.ts';
import { tempDir } from './temp.ts';

export { publicRepo } from './public-repo.ts';

export function testKey() {
  const secretKey = generateSecretKey();
  const signer = createSigner(secretKey);
  return { secretKey, signer, pubkey: signer.pubkey };
}

/** A relay and git host that close when the current test ends. */
export async function testServer(options: Partial<ServerOptions> = {}) {
  const server = await startPracticeServer({ ...options, dir: options.dir ?? tempDir() });
  onTestFinished(() => server.close());
  return server;
}

/** The server with a mint, a buyer and a reviewer. `seatConfig` puts a seat on it. */
export async function testMarket(options: Partial<VenueOptions> = {}) {
  const venue = await openVenue({ ...options, dir: options.dir ?? tempDir() });
  onTestFinished(() => venue.close());
  const seller = {
    agent_command: scriptedAgentArgv(),
    accept_offers_only_from: [venue.buyer.pubkey],
  };
  return { ...venue, seatConfig: { ...venue.addresses, seller } };
}
