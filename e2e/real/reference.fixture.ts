// This runs inside a loopback-only network namespace.
import { join } from 'node:path';
import { gitText } from '../../main/git/git.ts';
import { appRoot } from '../../main/platform/app-files.ts';
import { KIND } from '../../main/protocol/kinds.ts';
import { publicRepo } from '../support/public-repo.ts';
import { startReferenceMarket } from '../support/reference/market.ts';
import { boxseatAt, startReferenceBuyer } from '../support/reference/peers.ts';
import { PROJECTS, startRegistries } from '../support/registries/registries.ts';
import { testAgentArgv } from '../support/test-agent.ts';
import { REPORT, testingTask } from './contribution.ts';

const tagOf = ({ tags }, wanted) => tags.find(([name]) => name === wanted).slice(1);

export async function buyRustContribution(stage, operator) {
  const registries = await startRegistries();
  stage.onClose(() => registries.close());
  const market = await startReferenceMarket(stage);
  const buyer = await startReferenceBuyer(market);
  const home = market.makeSellerHome('seller', buyer.pubkey, {
    seller: { agent_command: testAgentArgv() },
    sandbox: { mirrors: registries.mirrors },
  });
  const seller = [join(appRoot, 'bin/boxseat'), '--home', home.dir, 'seller', '--non-interactive'];
  stage.start('seller', seller, { ...operator, NODE_EXTRA_CA_CERTS: market.caFile });
  await market.whenAdvertised(home.pubkey);

  const base = await publicRepo(market.server, PROJECTS.cargo.files);
  const task = testingTask(PROJECTS.cargo.test);
  const offerId = await buyer.post({ task, sats: 100, seller: home.pubkey, base });
  const [claim, result, receipt] = await Promise.all(
    [KIND.claim, KIND.result, KIND.receipt].map((kind) => market.eventAbout(offerId, kind)),
  );
  const [commit] = tagOf(receipt, 'delivery_integrity_hash');
  const gitDir = market.server.git.directoryOf(tagOf(result, 'repo')[0]);
  const balance = async () => (await boxseatAt(market, home).json('wallet', 'balance')).total_sats;
  return {
    capabilities: tagOf(claim, 'capabilities'),
    report: await gitText(['show', `${commit}:${REPORT}`], { gitDir }),
    redeemedSats: await stage.until('the payment to be redeemed', balance, 1000),
  };
}
