import { unixNow } from '../../../main/platform/clock.ts';
import { Inbox } from '../../../main/practice/buyer/inbox.ts';
import { checkClaim, checkResult } from '../../../main/protocol/buyer/checks.ts';
import * as build from '../../../main/protocol/buyer/decisions.ts';
import { buildClaim } from '../../../main/protocol/claim.ts';
import { KIND } from '../../../main/protocol/kinds.ts';
import { rootOfferId } from '../../../main/protocol/trade-event.ts';
import { makeWrap } from '../../../main/protocol/wrap.ts';
import { buyer, MINTS, OFFERS, ORIGIN, partyOf, rival, seller, service } from './cast.ts';
import { followUps } from './follow-ups.ts';

/** How a job goes, and the states in which its trade may end once our claim has been seen. */
const FATES = {
  paid: ['paid'],
  'awarded late': ['paid'],
  'payment sent twice': ['paid'],
  'paid twice over': ['paid'],
  'paid with a tip': ['paid'],
  'paid in two parts': ['paid'],
  'forgeries first': ['paid'],
  'never paid': ['delivered'],
  'agent fails': ['failed'],
  'never awarded': ['released'],
  'rival wins': ['lost', 'released'],
};
/** A claim that could not be sent in time is given up, and an offer can be missed. */
const UNSOLD = [undefined, 'released'];

/** Posts jobs and answers the seat by the real buyer's checks. It is never cut off from the relay. */
export function startBuyer({ world, relay, refs, capSats, seed }) {
  const inbox = new Inbox({ signer: buyer, server: { relay }, reviewer: service });
  // In a third of the seeds it follows up on what it has paid for.
  const hasSessions = seed % 3 === 1;
  // Chance alone seldom brings a late award while other work is owed for. These go to the first claims.
  const givenFates = capSats && seed % 5 === 1 ? ['awarded late', 'never paid'] : [];
  const offers = Math.max(world.between(1, OFFERS.length), givenFates.length);
  const purchases = OFFERS.slice(0, offers).map((lanes) => {
    const offer = world.pick(lanes);
    const fate = world.pick(['paid', 'paid', ...Object.keys(FATES)]);
    return {
      ...offer,
      id: offer.job.id,
      task: offer.job.brief.task,
      fate,
      mint: world.pick(MINTS),
      states: UNSOLD,
    };
  });
  const jobs = [...purchases];
  let errands = 0;

  const later = (ms, errand) => {
    errands++;
    world.after(ms, () => (errands--, errand()));
  };
  // A buyer's clock may be slow, and a retried event keeps its date.
  const date = () => unixNow(world) - world.pick([0, 0, 700]);
  const sign = ({ draft }, signer = buyer) => signer.sign({ ...draft, created_at: date() });
  const send = (event) => later(world.between(0, 5000), () => relay.inject(event));

  const sessions = followUps({ world, refs, capSats, jobs, inbox, sign, send, later, date });

  function award(purchase, claim) {
    purchase.fate = givenFates.shift() ?? purchase.fate;
    const { job, fate } = purchase;
    // An award that comes after the release is declined if it would pass the cap.
    Object.assign(purchase, { claim, states: [...FATES[fate], ...(capSats ? ['declined'] : [])] });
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
    const { job, claim, fate, mint, ecash } = purchase;
    purchase.result = result;
    if (fate === 'never paid') return;
    const [price, again, tip] = ecash[MINTS.indexOf(mint)];
    const forged = (n) => price.map((proof, index) => ({ ...proof, secret: `${n} ${index}` }));
    const payments = {
      'payment sent twice': [price, price],
      'paid twice over': [price, again],
      'paid with a tip': [[...price, ...tip]],
      'paid in two parts': price.map((proof) => [proof]),
      'forgeries first': [...Array.from({ length: 12 }, (_, n) => forged(n)), price],
    }[fate] ?? [price];
    purchase.paidSats = job.amount + (fate === 'paid with a tip' ? tip[0].amount : 0);
    send(sign(build.buildAccept(job, claim)));
    for (const proofs of payments) {
      const text = build.paymentText({ id: job.id, mint, unit: 'sat', proofs });
      send(makeWrap(buyer, seller.pubkey, text, date()));
    }
    send(sign(build.buildReceipt(buyer, job, { claim, result, mint })));
    if (hasSessions && claim.session) sessions.begin(purchase);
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
    if (![KIND.wrap, KIND.claim, KIND.result, KIND.feedback].includes(event.kind)) return;
    const id = event.kind === KIND.wrap ? inbox.openWrap(event) : rootOfferId(event);
    const purchase = purchases.find((one) => one.id === id);
    if (!purchase) return;
    if (purchase.result) {
      if (hasSessions) later(0, () => sessions.consider(purchase));
    } else if (event.kind !== KIND.feedback) later(0, () => purchase.result ?? consider(purchase));
  });
  for (const { atSecs, events } of purchases) later(atSecs * 1000, () => events.forEach(send));

  return { purchases, jobs, isIdle: () => errands === 0 };
}
