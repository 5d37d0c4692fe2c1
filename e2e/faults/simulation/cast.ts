// Keys, offers and ecash are made once and shared by all seeds, which is what makes a seed cheap.
import { issueProofs } from '../../../main/practice/mint/issue.ts';
import { Mint } from '../../../main/practice/mint/mint.ts';
import { buildOffer } from '../../../main/protocol/buyer/offer.ts';
import { readEnvelope } from '../../../main/protocol/content.ts';
import { createSigner } from '../../../main/protocol/events.ts';
import { readOffer } from '../../../main/protocol/offer.ts';
import { bindTask } from '../../../main/protocol/task.ts';
import { makeWrap } from '../../../main/protocol/wrap.ts';
import { resetEntropy } from './substitutes/entropy.ts';
import { START_MS } from './world.ts';

const LANES = ['v1', 'v2-public', 'v2-private-targeted', 'v2-private-open'];
/** When each job is posted, and the two proofs that pay it. */
const JOBS = [
  { atSecs: 1, coins: [2, 128] },
  { atSecs: 2, coins: [2, 256] },
  { atSecs: 45, coins: [64, 2] },
];

export const ORIGIN = 'http://127.0.0.1:9';
export const GIT_BASE = `${ORIGIN}/git/`;
export const MINTS = [ORIGIN, 'http://127.0.0.1:10'];
/** Serves the platform fee's Lightning address. */
export const FEE_ORIGIN = 'http://127.0.0.1:11';
export const sellerKey = new Uint8Array(32).fill(11);
export const seller = createSigner(sellerKey);
export const [buyer, service, rival] = [12, 13, 14].map((byte) =>
  createSigner(new Uint8Array(32).fill(byte)),
);
export const partyOf = (signer) => ({ signer, servicePubkey: service.pubkey, gitBase: GIT_BASE });

/** Always with the same keys. */
export const newMint = (url) => new Mint({ inputFeePpk: 100, seed: url });

const issuers = MINTS.map(newMint);
let coinsMade = 0;
function ecash(issuer, coins) {
  return coins.flatMap((sats) => {
    resetEntropy(++coinsMade);
    return issueProofs(issuer, sats, seller.pubkey);
  });
}
/** For each job and mint: its price twice over, a tip, and the price of two later turns. */
const wallets = JOBS.map(({ coins }) =>
  issuers.map((issuer) => [coins, coins, [8], coins, coins].map((some) => ecash(issuer, some))),
);

Math.random = () => 0;
/** For each job, a version in each lane. */
export const OFFERS = JOBS.map(({ atSecs, coins }, index) =>
  LANES.map((lane) => {
    const at = START_MS / 1000 + atSecs;
    const { draft, envelope } = buildOffer(partyOf(buyer), {
      lane,
      task: `Task ${index}`,
      amount: coins[0] + coins[1],
      target: lane === 'v2-private-open' ? undefined : seller.pubkey,
      deadline: at + 86_400,
    });
    const event = buyer.sign({ ...draft, created_at: at });
    const offer = readOffer(event).value;
    const task = envelope && readEnvelope(envelope.text).value;
    return {
      atSecs,
      job: task ? bindTask(offer, task, service.pubkey).value : offer,
      events: envelope ? [event, makeWrap(buyer, seller.pubkey, envelope.text, at)] : [event],
      ecash: wallets[index],
    };
  }),
);
