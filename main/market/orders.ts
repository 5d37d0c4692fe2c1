// What the mission engine is asked to do for a turn.
import type { MarketOrder } from '../missions/market-order.ts';
import { unixNow } from '../platform/clock.ts';
import { sourcesOf } from '../protocol/destination.ts';
import { type FollowUp, PUSH_SECS } from '../protocol/follow-up.ts';
import { jobHash } from '../protocol/hashes.ts';
import { type Evidence, hasRoomForAnswer, mayAnswerInline } from '../protocol/inline.ts';
import { isPrivate, type Job } from '../protocol/job.ts';
import { binaryOutputOf } from '../protocol/media.ts';
import type { SeatContext } from './context.ts';
import { deadlineMs } from './offers.ts';
import { isDelivered } from './sessions/situation.ts';
import { mayGoUnchecked, required } from './situation.ts';
import { swarmOfTask } from './swarms/tasks.ts';
import { missionOfResult, type Turn } from './trades.ts';

export type OrderParts = Pick<
  SeatContext,
  'store' | 'signer' | 'clock' | 'config' | 'party' | 'trades' | 'sessions'
>;

type TurnEvidence = Evidence & { followUp?: FollowUp };

export function orderFor(
  context: OrderParts,
  job: Job,
  turn: Turn,
  evidence: TurnEvidence,
): MarketOrder {
  const { signer, clock, config, party, sessions } = context;
  const { followUp } = evidence;
  const offerDeadline = deadlineMs(followUp ?? job);
  const ownLimit = clock.now() + (config().seller.job_timeout_secs ?? Infinity) * 1000;
  const order: MarketOrder = {
    offerId: job.id,
    buyer: job.buyer,
    offerDeadline,
    task: followUp?.text ?? job.brief.task,
    requestedOutput: job.brief.requestedOutput,
    jobHash: jobHash(job),
    seller: signer.pubkey,
    agentId: turn.agentId,
    awardedAt: unixNow(clock),
    deadline: Math.min(offerDeadline, ownLimit),
    sources: required(sourcesOf(job, party().gitBase)),
    destination: turn.destination,
    confidential: isPrivate(job.lane),
    allowInline: mayAnswerInline(job, evidence),
    reviewed: job.lane !== 'v1',
    wantsAnswer: swarmOfTask(context, job.id) !== undefined,
    wantsBinary: binaryOutputOf(job) !== undefined,
    checksOptional: mayGoUnchecked(context, job),
  };
  const session = sessions.find(job.id);
  if (!session || session.ended) return order;
  // V2.27: the agent stops early, and what it has by then is checked and delivered.
  const agentDeadline = Math.min(offerDeadline - PUSH_SECS * 1000, ownLimit);
  return {
    ...order,
    deadline: agentDeadline + PUSH_SECS * 1000,
    session: { agentDeadline, mayAsk: hasRoomForAnswer(job, evidence) },
    ...(followUp && { turnId: turn.id, follows: earlierTurns(context, job) }),
  };
}

function earlierTurns({ trades }: OrderParts, job: Job): MarketOrder['follows'] {
  const delivered = trades
    .turnsOf(job.id)
    .filter(isDelivered)
    .map((turn) => ({ missionId: missionOfResult(turn), result: turn.result }));
  const { missionId, result } = delivered.findLast((turn) => turn.result?.commit) ?? {};
  return {
    missionId: delivered.findLast((turn) => turn.missionId)?.missionId,
    work: missionId && result?.commit ? { missionId, commit: result.commit } : undefined,
  };
}
