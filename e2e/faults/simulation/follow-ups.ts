// The buyer's later turns. To the invariants, each follow-up is a job of its own.
import { unixNow } from '../../../main/platform/clock.ts';
import { checkResult } from '../../../main/protocol/buyer/checks.ts';
import * as build from '../../../main/protocol/buyer/decisions.ts';
import { buildClose, buildFollowUp } from '../../../main/protocol/buyer/follow-up.ts';
import { makeWrap } from '../../../main/protocol/wrap.ts';
import { buyer, MINTS, partyOf, seller } from './cast.ts';

/** How a turn goes, and the state in which it ends. */
const FATES = {
  paid: 'paid',
  'paid after the next is asked for': 'paid',
  'payment sent twice': 'paid',
  'never paid': 'delivered',
  'agent fails': 'failed',
};
const LAST_TURN = 3;
const MOST_FOLLOW_UPS = 4;
/** After so many in a row the seat ends the session. */
const MOST_FAILURES = 3;

export function followUps({ world, refs, capSats, jobs, inbox, sign, send, later, date }) {
  const askedOf = (purchase) => jobs.filter(({ offerId }) => offerId === purchase.id);

  /** `before` is the purchase itself, or its last turn that was accepted. */
  function ask(purchase, before) {
    const { job, awardId } = purchase;
    const number = (before.number ?? 1) + 1;
    if (number > LAST_TURN || askedOf(purchase).length === MOST_FOLLOW_UPS)
      return send(sign(buildClose(job, seller.pubkey)));
    const task = `Follow-up ${jobs.length}`;
    const outgoing = buildFollowUp(partyOf(buyer), job, {
      seller: seller.pubkey,
      awardId,
      resultId: before.result.id,
      turn: number,
      deadline: unixNow(world) + 86_400,
      text: task,
    });
    const event = sign(outgoing);
    const fate = world.pick(['paid', ...Object.keys(FATES)]);
    const failures = askedOf(purchase).filter((turn) => turn.number === number).length;
    // Under the cap it may wait for good, behind work that is never paid.
    const states =
      failures === MOST_FAILURES ? [undefined] : [FATES[fate], ...(capSats ? [undefined] : [])];
    jobs.push({ id: event.id, offerId: job.id, job, awardId, task, number, before, fate, states });
    send(event);
    if (outgoing.envelope) send(makeWrap(buyer, seller.pubkey, outgoing.envelope.text, date()));
  }

  function pay(purchase, turn) {
    const { job, claim, mint, ecash } = purchase;
    const { id, number, result, fate } = turn;
    const proofs = ecash[MINTS.indexOf(mint)][number + 1];
    const text = build.paymentText({ id, mint, unit: 'sat', proofs });
    turn.paidSats = job.amount;
    send(sign(build.buildAccept(job, claim, result)));
    for (let copies = fate === 'payment sent twice' ? 2 : 1; copies > 0; copies--)
      send(makeWrap(buyer, seller.pubkey, text, date()));
    send(sign(build.buildReceipt(buyer, job, { claim, result, mint })));
  }

  function consider(purchase) {
    const { job, claim, awardId } = purchase;
    const turn = askedOf(purchase).at(-1);
    if (!turn || turn.result || turn.refusal) return;
    const { results, feedback } = inbox.stepsFor(job, turn.id);
    turn.refusal = feedback[0]?.step;
    if (turn.refusal) {
      // A restored backup keeps no turn for what the earlier copy reported as failed.
      if (turn.fate === 'agent fails') turn.states.push(undefined);
      return turn.refusal.code === 'session_expired' ? undefined : ask(purchase, turn.before);
    }
    turn.result = results.find(
      ({ step: result }) =>
        !checkResult(job, { claim, awardId, result }) &&
        [...refs.values()].includes(result.delivery.commit),
    )?.step;
    if (!turn.result || turn.fate === 'never paid') return;
    later(turn.fate === 'paid after the next is asked for' ? 40_000 : 0, () => pay(purchase, turn));
    ask(purchase, turn);
  }

  return { begin: (purchase) => ask(purchase, purchase), consider };
}
