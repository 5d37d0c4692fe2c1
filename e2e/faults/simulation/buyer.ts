import { unixNow } from '../../../main/platform/clock.ts';
import { Inbox } from '../../../main/practice/buyer/inbox.ts';
import { checkClaim, checkResult } from '../../../main/protocol/buyer/checks.ts';
import * as build from '../../../main/protocol/buyer/decisions.ts';
import { buildClaim } from '../../../main/protocol/claim.ts';
import { KIND } from '../../../main/protocol/kinds.ts';
import { rootOfferId } from '../../../main/protocol/trade-event.ts';
import { makeWrap } from '../../../main/protocol/wrap.ts';
import { buyer, MINT_FEE_SATS, OFFERS, ORIGIN, partyOf, rival, seller, service } from './cast.ts';

/** How a job goes, and the states in which its trade may end once our claim has been seen. */
const FATES = {
  paid: ['paid'],
  'awarded late': ['paid'],
  'payment sent twice': ['paid'],
  'paid twice over': ['paid'],
  'never paid': ['delivered'],
  'agent fails': ['failed'],
  'never awarded': ['released'],
  'rival wins': ['lost', 'released'],
};
/** A claim that could not be sent in time is given up, and an offer can be missed. */
const UNSOLD = [undefined, 'released'];

/** Posts jobs and answers the seat by the real buyer's checks. It is never cut off from the relay. */
export function startBuyer({ world, relay, refs }) {
  const inbox = new Inbox({ signer: buyer, server: { relay }, reviewer: service });
  const purchases = OFFERS.slice(0, world.between(1, OFFERS.length)).map((lanes) => {
    const offer = world.pick(lanes);
    const fate = world.pick(['paid', 'paid', ...Object.keys(FATES)]);
    return { ...offer, id: offer.job.id, fate, states: UNSOLD };
  });
  let errands = 0;

  const later = (ms, errand) => {
    errands++;
    world.after(ms, () => (errands--, errand()));
  };
  // A buyer's clock may be slow, and a retried event keeps its date.
  const date = () => unixNow(world) - world.pick([0, 0, 700]);
  const sign = ({ draft }, signer = buyer) => signer.sign({ ...draft, created_at: date() });
  const send = (event) => later(world.between(0, 5000), () => relay.inject(event));

  function award(purchase, claim) {
    const { job, fate } = purchase;
    Object.assign(purchase, { claim, states: FATES[fate] });
    if (fate === 'never awarded') return;
    if (fate === 'rival wins') {
      const terms = { mints: [ORIGIN], agent: { name: 'claude' }, capabilities: [] };
      const theirs = sign(buildClaim(partyOf(rival), job, terms), rival);
      claim = { ...claim, id: theirs.id, event: theirs, seller: rival.pubkey };
    }
    later(fate === 'awarded late' ? 100_000 : 0, () => {
      const event = sign(build.buildAward(job, claim));
      if (claim.seller === seller.pubkey) purchase.awardId = event.id;
      send(event);
    });
  }

  function pay(purchase, result) {
    const { job, claim, fate, payments } = purchase;
    purchase.result = result;
    if (fate === 'never paid') return;
    Object.assign(purchase, { paidSats: job.amount, mintFeeSats: MINT_FEE_SATS });
    const again = { 'payment sent twice': [payments[0]], 'paid twice over': [payments[1]] }[fate];
    send(sign(build.buildAccept(job, claim)));
    for (const proofs of [payments[0], ...(again ?? [])]) {
      const text = build.paymentText({ id: job.id, mint: ORIGIN, unit: 'sat', proofs });
      send(makeWrap(buyer, seller.pubkey, text, date()));
    }
    send(sign(build.buildReceipt(buyer, job, { claim, result, mint: ORIGIN })));
  }

  function consider(purchase) {
    const { job, claim, awardId } = purchase;
    const { claims, results } = inbox.stepsFor(job);
    if (!claim) {
      const sound = claims.find(({ step, content }) => !checkClaim(job, step, content));
      return sound && award(purchase, sound.step);
    }
    const sound = results.find(
      ({ step: result }) =>
        !checkResult(job, { claim, awardId, result }) &&
        [...refs.values()].includes(result.delivery.commit),
    );
    if (sound) pay(purchase, sound.step);
  }

  relay.onEvent((event) => {
    if (![KIND.wrap, KIND.claim, KIND.result].includes(event.kind)) return;
    const id = event.kind === KIND.wrap ? inbox.openWrap(event) : rootOfferId(event);
    const purchase = purchases.find((one) => one.id === id && !one.result);
    if (purchase) later(0, () => purchase.result ?? consider(purchase));
  });
  for (const { atSecs, events } of purchases) later(atSecs * 1000, () => events.forEach(send));

  return { purchases, isIdle: () => errands === 0 };
}
