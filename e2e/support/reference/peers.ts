import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { appRoot } from '../../../main/platform/app-files.ts';
import { REFERENCE_PROGRAM } from './install.ts';
import type { PeerHome, ReferenceMarket } from './market.ts';

/** The reference's command line, on one home. */
export function referenceAt({ stage, caFile }: ReferenceMarket, home: PeerHome) {
  const env = { MAXPLAYER_HOME: home.dir, SSL_CERT_FILE: caFile };
  return {
    run: async (...args: string[]) => (await stage.run([REFERENCE_PROGRAM, ...args], env)).both,
    start: (...args: string[]) =>
      stage.start(`reference ${args[0]}`, [REFERENCE_PROGRAM, ...args], env),
  };
}

/** Boxseat's command line as built, on one home. */
export function boxseatAt({ stage, caFile }: ReferenceMarket, home: PeerHome, moreEnv = {}) {
  const argv = [join(appRoot, 'bin/boxseat'), '--home', home.dir];
  const env = { NODE_EXTRA_CA_CERTS: caFile, ...moreEnv };
  return {
    json: async (...args: string[]) =>
      JSON.parse((await stage.run([...argv, ...args, '--json'], env)).stdout),
    start: (...args: string[]) => stage.start(`boxseat ${args[0]}`, [...argv, ...args], env),
  };
}

/** Funded and serving. It awards, verifies and pays unaided, and explains itself in `output()`. */
export async function startReferenceBuyer(market: ReferenceMarket, sats = 2000) {
  const home = market.makeHome('buyer');
  const reference = referenceAt(market, home);
  const minting = await reference.run('wallet', 'mint', String(sats));
  // It finishes by itself if the mint has settled the invoice by the time it looks.
  const quote = /status=needs_payment.* quote_id=(\S+)/.exec(minting)?.[1];
  if (quote) await reference.run('wallet', 'mint-complete', quote);
  const daemon = reference.start('buyer', 'serve');
  const socketFile = join(home.dir, 'buyer.sock');
  await market.stage.until('the buyer to listen', () => existsSync(socketFile));

  async function call(method: string, params: object) {
    const socket = connect(socketFile);
    socket.write(`${JSON.stringify({ id: 1, method, params })}\n`);
    const [line] = await once(createInterface({ input: socket }), 'line');
    socket.destroy();
    const { result, error } = JSON.parse(line);
    if (error) throw new Error(`The reference buyer refused ${method}: ${JSON.stringify(error)}`);
    return result;
  }

  /** Gives the offer's id. `base` is a `publicRepo`; with no `seller` the offer is open. */
  async function post({ task, sats: amount_sats, seller, base }) {
    const target = seller ? { seller_pubkey: seller } : { untargeted: true };
    const pins = base && {
      target_repo_owner: home.pubkey,
      target_repo_url: base.url,
      base_branch: base.branch,
      base_oid: base.oid,
    };
    const job = { task, output: 'text/plain', amount_sats, ...target, ...pins };
    return (await call('post_job', job)).job_id;
  }

  return { ...home, ...daemon, call, post };
}

/** It needs `nix` on PATH. */
export async function startReferenceSeller(market: ReferenceMarket, home: PeerHome) {
  const daemon = referenceAt(market, home).start('seller', '--non-interactive');
  await market.whenAdvertised(home.pubkey);
  return daemon;
}

export async function startBoxseatSeller(market: ReferenceMarket, home: PeerHome) {
  const daemon = boxseatAt(market, home).start('seller', '--non-interactive');
  await market.whenAdvertised(home.pubkey);
  return daemon;
}
