import { onTestFinished } from 'vitest';
import { scriptedAgentArgv } from '../../main/practice/scripted-agent.ts';
import { type ServerOptions, startPracticeServer } from '../../main/practice/server.ts';
import { startServices, type ServicesOptions } from '../../main/practice/services.ts';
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
export async function testMarket(options: Partial<ServicesOptions> = {}) {
  const services = await startServices({ ...options, dir: options.dir ?? tempDir() });
  onTestFinished(() => services.close());
  const seller = {
    agent_command: scriptedAgentArgv(),
    accept_offers_only_from: [services.buyer.pubkey],
  };
  return { ...services, seatConfig: { ...services.addresses, seller } };
}
