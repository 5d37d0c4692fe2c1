import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { scriptedAgentArgv } from '../../../main/practice/scripted-agent.ts';
import { startPracticeServer } from '../../../main/practice/server.ts';
import { createSigner, generateSecretKey } from '../../../main/protocol/events.ts';
import { startRealMint } from '../real-mint.ts';
import { makeTls } from '../tls.ts';
import type { Stage } from './stage.ts';

export type ReferenceMarket = Awaited<ReturnType<typeof startReferenceMarket>>;
export type PeerHome = ReturnType<ReferenceMarket['makeHome']>;

/** The practice relay and git host, and the real mint, all behind TLS as the reference demands. */
export async function startReferenceMarket(stage: Stage, { inputFeePpk = 0 } = {}) {
  const { caFile, ...tls } = makeTls(stage.folder('tls'));
  const mint = await startRealMint({ dir: stage.folder('mint'), inputFeePpk, tls });
  stage.onClose(() => mint.stop());
  const server = await startPracticeServer({ dir: stage.folder('server'), tls });
  stage.onClose(() => server.close());

  /** A home in the reference's form, which Boxseat reads too. */
  function makeHome(name: string, settings: (pubkey: string) => object = () => ({})) {
    const dir = stage.folder(name);
    const secretKey = generateSecretKey();
    const { pubkey } = createSigner(secretKey);
    const config = {
      relay_url: server.relayUrl,
      accepted_mints: [mint.url],
      allow_real_mints: true,
    };
    writeFileSync(join(dir, 'key'), `${Buffer.from(secretKey).toString('hex')}\n`, { mode: 0o600 });
    writeFileSync(join(dir, 'config.toml'), stringify({ ...config, ...settings(pubkey) }));
    return { dir, pubkey };
  }

  return {
    stage,
    server,
    mint,
    caFile,
    makeHome,
    /** For either seller: the scripted agent, hired by one buyer. */
    makeSellerHome: (name: string, buyer: string, { seller = {}, ...tables } = {}) =>
      makeHome(name, (pubkey) => ({
        ...tables,
        seller: {
          agent_command: scriptedAgentArgv(),
          rate_sats: 10,
          git_remote: `${server.gitBase}${pubkey}/m${pubkey.slice(0, 16)}.git`,
          accept_offers_only_from: [buyer],
          ...seller,
        },
      })),
    /** The first event of a kind about an offer, once there is one. */
    eventAbout: (offerId: string, kind: number) =>
      stage.until(`an event of kind ${kind}`, () =>
        server.relay.events({ kinds: [kind], '#e': [offerId] }).at(-1),
      ),
    whenAdvertised: (pubkey: string) =>
      stage.until('the seat to advertise', () =>
        server.relay
          .events({ kinds: [30340], authors: [pubkey] })
          .some(({ tags }) => tags.some((tag) => tag.join() === 'accepting,y')),
      ),
  };
}
