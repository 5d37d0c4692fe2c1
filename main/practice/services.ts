import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { systemClock } from '../platform/clock.ts';
import { homeAt } from '../home/home.ts';
import { createKey, readKey } from '../home/key.ts';
import { createSigner, type Signer } from '../protocol/events.ts';
import { PracticeBuyer } from './buyer/buyer.ts';
import type { RerunChecks } from './buyer/verification.ts';
import { PlayLightning } from './mint/lightning.ts';
import { Mint } from './mint/mint.ts';
import { mintRoutes } from './mint/routes.ts';
import { type Judge, Reviewer } from './reviewer.ts';
import { type ServerOptions, startPracticeServer } from './server.ts';
import { SwarmBuyer } from './swarm-buyer.ts';

export interface ServicesOptions extends Omit<ServerOptions, 'servicePubkey' | 'serveMint'> {
  inputFeePpk?: number;
  judge?: Judge;
  rerunChecks?: RerunChecks;
}

export type PracticeServices = Awaited<ReturnType<typeof startServices>>;

function signerIn(dir: string): Signer {
  const home = homeAt(dir);
  return createSigner(existsSync(home.keyFile) ? readKey(home) : createKey(home));
}

/** Everyone on the market but the seller, at one loopback address. All that they know is in `dir`. */
export async function startServices(options: ServicesOptions) {
  const { dir, clock = systemClock, inputFeePpk, judge, rerunChecks } = options;
  const buyerDir = join(dir, 'buyer');
  const [signer, service] = [signerIn(buyerDir), signerIn(join(dir, 'reviewer'))];
  const issuer = new Mint({ dir: join(dir, 'mint'), inputFeePpk });
  const lightning = new PlayLightning(issuer);
  const server = await startPracticeServer({
    ...options,
    servicePubkey: service.pubkey,
    serveMint: mintRoutes(issuer, lightning),
  }).catch((error: unknown) => {
    issuer.records.close();
    throw error;
  });
  const mint = { url: server.origin, mint: issuer, lightning };
  const reviewer = new Reviewer({ signer: service, server, clock, judge });
  const stopReviewing = reviewer.listen();
  const buyer = new PracticeBuyer({
    dir: buyerDir,
    signer,
    clock,
    server,
    mint,
    reviewer,
    rerunChecks,
  });

  let swarmBuyer: SwarmBuyer | undefined;
  let closed: Promise<void> | undefined;
  async function close(): Promise<void> {
    stopReviewing();
    await swarmBuyer?.close();
    await buyer.close();
    await server.close();
    issuer.records.close();
  }

  return {
    server,
    mint,
    buyer,
    buyerSigner: signer,
    reviewer,
    /** Lists a swarm that a seat can join, and gives its id. */
    openSwarm(): string {
      const swarmDir = join(dir, 'swarm-buyer');
      const context = { dir: swarmDir, signer: signerIn(swarmDir), clock, server, mint, reviewer };
      return (swarmBuyer ??= new SwarmBuyer(context)).swarm;
    },
    /** The settings that put a seat on this market. */
    addresses: {
      relay_url: server.relayUrl,
      accepted_mints: [mint.url],
      privacy: { service_pubkey: reviewer.pubkey, git_base: server.gitBase },
    },
    close: () => (closed ??= close()),
  };
}
