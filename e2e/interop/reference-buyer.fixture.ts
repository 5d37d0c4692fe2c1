// These run inside a loopback-only network namespace.
import { gitText } from '../../main/git/git.ts';
import { SAMPLE_TASK } from '../../main/practice/scripted-work.ts';
import { KIND } from '../../main/protocol/kinds.ts';
import { readOffer } from '../../main/protocol/offer.ts';
import { readTradeEvent } from '../../main/protocol/trade-event.ts';
import { publicRepo } from '../support/public-repo.ts';
import { startReferenceMarket } from '../support/reference/market.ts';
import * as peers from '../support/reference/peers.ts';

const tagOf = ({ tags }, wanted) => tags.find(([name]) => name === wanted)[1];

/** What the relay and the git host hold of a trade, once the buyer has paid. */
async function paidDelivery(market, offerId) {
  const result = await market.eventAbout(offerId, KIND.result);
  const receipt = await market.eventAbout(offerId, KIND.receipt);
  const commit = tagOf(receipt, 'delivery_integrity_hash');
  const gitDir = market.server.git.directoryOf(tagOf(result, 'repo'));
  const offer = readOffer(market.server.relay.events({ ids: [offerId] })[0]).value;
  const decisions = market.server.relay.events({ authors: [offer.buyer], '#e': [offerId] });
  return {
    decisions: decisions
      .map((event) => readTradeEvent(event, offer))
      .map((read) => (read.ok ? read.value.type : read.violation.sentence))
      .sort(),
    sats: Number(tagOf(receipt, 'amount')),
    files: (await gitText(['ls-tree', '-r', '--name-only', commit], { gitDir })).split('\n'),
    parents: await gitText(['log', '-1', '--format=%P', commit], { gitDir }),
  };
}

async function buyBoth(market, buyer, seller) {
  const base = await publicRepo(market.server, { 'README.md': '# Base\n', 'src/main.js': '\n' });
  const offers = [
    await buyer.post({ task: SAMPLE_TASK, sats: 100, seller }),
    await buyer.post({ task: 'Note what this repository holds.', sats: 57, seller, base }),
  ];
  const [fromScratch, contribution] = await Promise.all(
    offers.map((id) => paidDelivery(market, id)),
  );
  return { fromScratch, contribution, baseOid: base.oid };
}

export async function hireReferenceSeller(stage) {
  const market = await startReferenceMarket(stage);
  const buyer = await peers.startReferenceBuyer(market);
  const home = market.makeSellerHome('seller', buyer.pubkey);
  await peers.startReferenceSeller(market, home);
  return buyBoth(market, buyer, home.pubkey);
}

export async function hireBoxseat(stage, tables) {
  const market = await startReferenceMarket(stage);
  const buyer = await peers.startReferenceBuyer(market);
  const home = market.makeSellerHome('seller', buyer.pubkey, tables);
  const seller = await peers.startBoxseatSeller(market, home);
  const trades = await buyBoth(market, buyer, home.pubkey);
  const boxseat = peers.boxseatAt(market, home);
  const balance = () => boxseat.json('wallet', 'balance');
  const bothRedeemed = async () => (await balance()).total_sats > trades.fromScratch.sats;
  await stage.until('both payments to be redeemed', bothRedeemed, 250);
  const exitCode = await seller.stop();
  return { ...trades, exitCode, balance: await balance(), log: seller.output() };
}

export async function askBoxseat(stage) {
  const market = await startReferenceMarket(stage, { inputFeePpk: 100 });
  const buyer = await peers.startReferenceBuyer(market);
  const seller = { accept_offers_only_from: [], claim_open_pool: true };
  const home = market.makeSellerHome('seller', buyer.pubkey, { seller });
  await peers.startBoxseatSeller(market, home);
  const offerId = await buyer.post({ task: 'Qu’est-ce que l’ecash?', sats: 100 });
  const receipt = await market.eventAbout(offerId, KIND.receipt);
  const redeemed = async () =>
    (await peers.boxseatAt(market, home).json('wallet', 'balance')).total_sats;
  const sats = await stage.until('the payment to be redeemed', redeemed, 250);
  return { kind: tagOf(receipt, 'delivery_kind'), sats };
}
