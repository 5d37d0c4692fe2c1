// Which offers are a swarm's tasks, and what those have taken and paid.
import { unixNow } from '../../platform/clock.ts';
import type { Reason } from '../../platform/problem.ts';
import { count } from '../../platform/text.ts';
import { isPrivate, type Offer } from '../../protocol/job.ts';
import { jobIdInTask, type SwarmJob } from '../../protocol/swarms.ts';
import type { NoClaim } from '../admission.ts';
import type { SeatContext } from '../context.ts';
import { OWED } from '../trades.ts';
import type { StoredMembership } from './records.ts';

export type SwarmTaskParts = Pick<SeatContext, 'store' | 'clock' | 'swarms'>;

const DAY_MS = 86_400_000;

export function isRunning({ status, starts, ends }: SwarmJob, now: number): boolean {
  return (status === 'scheduled' || status === 'in_progress') && starts <= now && now < ends;
}

/** A private task bears no mark, so it is known by its form and by a job that is running. */
function membershipFor(context: SwarmTaskParts, offer: Offer): StoredMembership | undefined {
  const { swarms, clock } = context;
  const { buyer, brief } = offer;
  const joined = offer.target ? swarms.joinedOf(buyer) : [];
  if (!brief || joined.length === 0) return undefined;
  const jobs = swarms.jobsOf(buyer);
  const jobId = jobIdInTask(brief.task, buyer);
  if (jobId !== undefined) {
    const job = jobs.find(({ id }) => id === jobId);
    // A task can outrun its job's event.
    return job ? joined.find(({ swarm }) => swarm === job.swarm) : joined[0];
  }
  if (!isPrivate(offer.lane) || offer.isContribution || brief.requestedOutput !== 'text/plain')
    return undefined;
  return joined.find(
    ({ swarm }) =>
      swarms.listing(swarm)?.privateTasks &&
      jobs.some((job) => job.swarm === swarm && isRunning(job, unixNow(clock))),
  );
}

/** Call inside the transaction that records the claim. */
export function noteSwarmTask(context: SwarmTaskParts, offer: Offer): void {
  const swarm = membershipFor(context, offer)?.swarm;
  if (swarm) context.store.run('INSERT OR IGNORE INTO swarm_tasks VALUES (?, ?)', offer.id, swarm);
}

export function swarmOfTask(
  { store }: Pick<SeatContext, 'store'>,
  offerId: string,
): string | undefined {
  return store.get<{ swarm: string }>('SELECT swarm FROM swarm_tasks WHERE offer_id = ?', offerId)
    ?.swarm;
}

/** V2.32: from each award or follow-up to its result, within the present UTC day. */
export function minutesToday({ store, clock }: SwarmTaskParts, swarm: string): number {
  const now = clock.now();
  const sql = `SELECT total(max(0, ended - max(began, :dayStart))) AS ms FROM (
      SELECT max(claimed_at, award.created_at * 1000) AS began,
        coalesce(delivered_at, iif(state = 'awarded', :now, missions.facts ->> 'endedAt'), 0) AS ended
      FROM swarm_tasks JOIN turns USING (offer_id)
        JOIN offer_events AS award ON award.id = award_id
        LEFT JOIN missions ON missions.id = mission_id
      WHERE swarm = :swarm AND claimed_at > :dayStart - ${DAY_MS})`;
  const used = store.get<{ ms: number }>(sql, { swarm, now, dayStart: now - (now % DAY_MS) });
  return (used?.ms ?? 0) / 60_000;
}

export function earningsOf({ store }: SwarmTaskParts, swarm: string) {
  const sql = `SELECT count(delivered_at) AS tasks, total(iif(state = 'paid', amount, 0)) AS paidSats,
      total(iif(state IN ${OWED} AND written_off_at IS NULL, amount, 0)) AS unpaidSats
    FROM swarm_tasks JOIN turns USING (offer_id) WHERE swarm = ?`;
  const none = { tasks: 0, paidSats: 0, unpaidSats: 0 };
  return { ...none, ...store.get<typeof none>(sql, swarm) };
}

/** The buyer should keep to the minutes by itself. The seat does not rely on that. */
function whyOutOfMinutes(
  context: SwarmTaskParts,
  membership?: StoredMembership,
): Reason | undefined {
  if (!membership || minutesToday(context, membership.swarm) < membership.minutes) return undefined;
  const sentence = `Its swarm has used the ${count(membership.minutes, 'minute')} that you give it each day.`;
  return { code: 'swarm_minutes_used', sentence };
}

export function swarmObjection(context: SwarmTaskParts, offer: Offer): NoClaim | undefined {
  const reason = whyOutOfMinutes(context, membershipFor(context, offer));
  return reason && { verdict: 'skipped', reason, refusal: 'at_capacity' };
}

/** V2.32: a long task comes as the turns of a session. */
export function whyNoSwarmTurn(context: SwarmTaskParts, offerId: string): Reason | undefined {
  const swarm = swarmOfTask(context, offerId);
  return swarm === undefined
    ? undefined
    : whyOutOfMinutes(context, context.swarms.membership(swarm));
}
