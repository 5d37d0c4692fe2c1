import type { SwarmMembership } from '../../api/views/swarms.ts';
import { unixNow } from '../../platform/clock.ts';
import type { Reason } from '../../platform/problem.ts';
import { buyerOf, FRESH_HEARTBEAT_SECS, slugOf, type SwarmListing } from '../../protocol/swarms.ts';
import type { SeatContext } from '../context.ts';
import type { BuyerRecord } from '../views.ts';
import type { StoredMembership } from './records.ts';
import { earningsOf, isRunning, minutesToday, type SwarmTaskParts } from './tasks.ts';

export type SwarmViewParts = SwarmTaskParts & Pick<SeatContext, 'config' | 'holds'>;
export type BuyerLookup = (pubkey: string) => BuyerRecord;

export function swarmView(listing: SwarmListing, buyerRecord: BuyerLookup) {
  const { swarm: id, name, about, isOpen, privateTasks } = listing;
  return { id, name, about, isOpen, privateTasks, buyer: buyerRecord(buyerOf(id)) };
}

function standingOf(
  { config, holds }: SwarmViewParts,
  view: Omit<SwarmMembership, 'standing'>,
  onRelay: boolean,
): Reason {
  const { enabled, interval_secs } = config().seller_heartbeat;
  const running = view.jobs.filter((job) => job.running);
  const rules: [applies: unknown, code: string, sentence: string, fix?: string][] = [
    [!onRelay, 'unsent', 'The relay has yet to take this change. The seat keeps trying.'],
    [
      !view.joined,
      'left',
      `You left this swarm. Its buyer is ${view.buyer.standing === 'named' ? 'still' : 'not'} on your list of allowed buyers.`,
    ],
    [
      view.buyer.standing === 'blocked',
      'buyer_blocked',
      'You blocked its buyer, so its tasks are skipped.',
    ],
    [view.decision === 'denied', 'denied', 'The buyer turned this seat down.'],
    [
      view.buyer.standing === 'stranger',
      'buyer_not_named',
      "Its buyer is not on your list, so its tasks count as a stranger's offers.",
      'Join again to allow the buyer.',
    ],
    [view.decision === 'pending', 'pending', 'The buyer has yet to accept this seat.'],
    [
      !enabled || interval_secs > FRESH_HEARTBEAT_SECS,
      'no_heartbeat',
      'The buyer sends tasks only to a seat that has announced itself in the last 30 minutes.',
      'Switch the heartbeat on, and shorten seller_heartbeat.interval_secs.',
    ],
    [holds.current, 'held', `No task comes just now. ${holds.current?.sentence}`],
    [
      view.minutesToday >= view.minutesPerDay,
      'minutes_used',
      "Today's minutes are used. They begin again at midnight UTC.",
    ],
    [
      running.some(({ missed }) => !missed),
      'working',
      'A job is running, and the buyer may send tasks.',
    ],
    [
      running.length > 0,
      'missed',
      'The running job began before you joined or changed your terms. Tasks come with the next one.',
    ],
  ];
  const [, code = 'ready', sentence = 'Tasks come when the buyer starts a job.', fix] =
    rules.find(([applies]) => applies) ?? [];
  return { code, sentence, fix };
}

export function membershipView(
  context: SwarmViewParts,
  { swarm, joined, since, minutes, note, event, onRelay }: StoredMembership,
  buyerRecord: BuyerLookup,
): SwarmMembership {
  const { swarms } = context;
  const now = unixNow(context.clock);
  const unlisted = { swarm, name: slugOf(swarm), about: '', isOpen: false, privateTasks: false };
  const jobs = swarms
    .jobsOf(buyerOf(swarm))
    .filter((job) => joined && job.swarm === swarm && isRunning(job, Math.max(now, job.starts)))
    .sort((one, other) => one.starts - other.starts)
    .map((job) => ({
      title: job.title,
      starts: job.starts * 1000,
      ends: job.ends * 1000,
      budgetSats: job.budgetSats,
      running: job.starts <= now,
      missed: Math.max(since, event.created_at) > job.starts,
    }));
  const view = {
    ...swarmView(swarms.listing(swarm) ?? unlisted, buyerRecord),
    ...earningsOf(context, swarm),
    joined,
    decision: swarms.decision(swarm),
    since: since * 1000,
    minutesPerDay: minutes,
    minutesToday: Math.round(minutesToday(context, swarm) * 10) / 10,
    note,
    jobs,
  };
  return { ...view, standing: standingOf(context, view, onRelay) };
}
