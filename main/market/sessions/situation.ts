// Gathers the facts that a follow-up is decided on, and those that end a session.
import { unixNow } from '../../platform/clock.ts';
import type { Reason } from '../../platform/problem.ts';
import { claimableMints } from '../../protocol/claim.ts';
import type { FollowUp } from '../../protocol/follow-up.ts';
import type { Job } from '../../protocol/job.ts';
import { refuseBuyer } from '../admission.ts';
import { buyerHistoryOf } from '../buyer-history.ts';
import { whyOverCap } from '../buyer-limits.ts';
import type { SeatContext } from '../context.ts';
import { explainShortfall, meetsMargin } from '../pricing/outlook.ts';
import { whyNoSwarmTurn } from '../swarms/tasks.ts';
import { missionOfResult, type Turn } from '../trades.ts';
import type { TurnSituation } from './admission.ts';
import type { Session } from './records.ts';

export type SessionParts = Pick<
  SeatContext,
  | 'store'
  | 'clock'
  | 'config'
  | 'slots'
  | 'agents'
  | 'pricing'
  | 'missions'
  | 'trades'
  | 'sessions'
  | 'swarms'
  | 'offers'
  | 'holds'
  | 'buyerPolicy'
>;

// Neither a failed turn nor a free one costs its buyer anything.
const MOST_FAILURES_IN_A_ROW = 3;
const MOST_FREE_TURNS = 10;

export const isDelivered = ({ deliveredAt }: Turn) => deliveredAt !== undefined;

export function expiryOf({ config }: Pick<SeatContext, 'config'>, { activeAt }: Session): number {
  return activeAt + config().seller.session_idle_secs * 1000;
}

/** A later turn as pricing sees it: a job of its own, with the message for its task. */
export function turnAsJob(job: Job, { id, text = '' }: FollowUp): Job {
  return { ...job, id, brief: { ...job.brief, task: text } };
}

export function outlookOfTurn(context: SessionParts, job: Job, followUp: FollowUp) {
  const agent = agentOf(context, job);
  return agent && context.pricing.weigher()?.(turnAsJob(job, followUp), agent);
}

/** Those of the claim's mints that the operator still accepts (V2.28). */
export function mintsForTurn({ config, trades }: SessionParts, job: Job): string[] {
  const accepted = claimableMints(job, config().accepted_mints);
  return trades.find(job.id)?.mints.filter((mint) => accepted.includes(mint)) ?? [];
}

/** Why a parked session can take no turn that was asked for at this time. */
export function whyOver(context: SessionParts, session: Session, at: number): Reason | undefined {
  const { trades, missions, config } = context;
  const turns = trades.turnsOf(session.offerId);
  const { sessions, blocked_buyers } = config().seller;
  if (!sessions) return { code: 'sessions_off', sentence: 'You switched sessions off.' };
  if (turns.some(({ buyer }) => blocked_buyers.includes(buyer)))
    return { code: 'buyer_blocked', sentence: 'You blocked this buyer.' };
  if (turns.some(({ state }) => state === 'rejected'))
    return { code: 'rejected', sentence: 'The buyer rejected a delivery.' };
  if (turns.length - turns.findLastIndex(isDelivered) > MOST_FAILURES_IN_A_ROW)
    return { code: 'turns_failed', sentence: `${MOST_FAILURES_IN_A_ROW} turns in a row failed.` };
  if (turns.at(-1)?.reason?.code === 'ref_taken')
    return { code: 'ref_taken', sentence: "The next turn's branch holds another commit." };
  if (turns.filter((turn) => !turn.creq && isDelivered(turn)).length >= MOST_FREE_TURNS)
    return { code: 'free_turns', sentence: `A free job gets ${MOST_FREE_TURNS} turns.` };
  if (at > expiryOf(context, session))
    return { code: 'session_idle', sentence: 'The buyer did not reply in time.' };
  const last = turns.findLast((turn) => turn.result?.commit);
  const [result, missionId] = [last?.result, last && missionOfResult(last)];
  if (result && (!missionId || missions.savedCommit(missionId) !== result.commit))
    return { code: 'work_gone', sentence: 'The work so far is no longer on this computer.' };
  return undefined;
}

const isApproved = ({ offers }: SessionParts, job: Job) => offers.choiceFor(job.id) === 'approved';

function agentOf({ agents, trades }: SessionParts, job: Job) {
  const agentId = trades.find(job.id)?.agentId;
  return agents.statuses().find(({ id }) => id === agentId);
}

/** The settings may have changed since the claim. */
function whyNoLongerServed(context: SessionParts, job: Job): Reason | undefined {
  const approved = isApproved(context, job);
  const refusal = refuseBuyer(job, context.buyerPolicy(), approved);
  if (refusal) return refusal.reason;
  const { accept_free_jobs, contribution_enabled } = context.config().seller;
  const isOff = (job.free && !accept_free_jobs) || (job.isContribution && !contribution_enabled);
  if (isOff && !approved) return { code: 'kind_off', sentence: 'You switched such jobs off.' };
  if (job.free || mintsForTurn(context, job).length > 0) return undefined;
  return { code: 'mint_incompatible', sentence: 'You accept none of its mints any more.' };
}

function whyUnprofitable(context: SessionParts, job: Job, followUp: FollowUp): Reason | undefined {
  const margin = context.config().pricing.min_margin_percent;
  if (margin === undefined || job.free || isApproved(context, job)) return undefined;
  const outlook = outlookOfTurn(context, job, followUp);
  if (!outlook || meetsMargin(outlook, margin)) return undefined;
  return { code: 'below_margin', sentence: explainShortfall(outlook, margin) };
}

function whyNotNow(context: SessionParts, job: Job): Reason | undefined {
  const { holds, slots, pricing, config } = context;
  if (holds.current) return holds.current;
  const agent = agentOf(context, job);
  if (agent?.state !== 'healthy')
    return { code: 'agent_unavailable', sentence: "The session's agent is not working just now." };
  const limit =
    pricing.bills.reserveReached(agent.id) ??
    (isApproved(context, job)
      ? undefined
      : (whyNoSwarmTurn(context, job.id) ??
        whyOverCap(job, config().seller, buyerHistoryOf(context, job.buyer))));
  if (limit || slots.free > 0) return limit;
  return { code: 'at_capacity', sentence: 'Every slot is busy. It gets the next one.' };
}

export function turnSituationOf(
  context: SessionParts,
  job: Job,
  followUp: FollowUp,
): TurnSituation {
  const { clock, trades, sessions } = context;
  const turns = trades.turnsOf(job.id);
  const running = turns.find(({ state }) => state === 'awarded');
  return {
    now: unixNow(clock),
    previous: turns.findLast(isDelivered),
    runningUntil: running && (sessions.followUp(running.id) ?? job).deadline,
    isSecond: sessions.firstWaitingFor(job.id, followUp.turn) !== followUp.id,
    longestWaitSecs: context.config().seller.session_idle_secs,
    whyEnded() {
      const session = sessions.find(job.id);
      // One that was sent in time may wait past the limit, as while the seat is paused.
      const sentAt = Math.min(clock.now(), followUp.event.created_at * 1000);
      const over = session && (session.ended ?? whyOver(context, session, sentAt));
      return over ?? whyNoLongerServed(context, job);
    },
    whyUnprofitable: () => whyUnprofitable(context, job, followUp),
    whyNotNow: () => whyNotNow(context, job),
  };
}
