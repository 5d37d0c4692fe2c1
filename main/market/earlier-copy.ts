// A store from a backup may hold a job that the copy it came from went on to finish.
import type { Reason } from '../platform/problem.ts';
import { retry } from '../platform/retry.ts';
import type { Job } from '../protocol/job.ts';
import { KIND } from '../protocol/kinds.ts';
import { readTradeEvent, turnIdOf } from '../protocol/trade-event.ts';
import type { Feedback, Result } from '../protocol/trade.ts';
import type { SeatContext } from './context.ts';

export type EarlierCopyParts = Pick<
  SeatContext,
  'clock' | 'signer' | 'relay' | 'stopping' | 'record' | 'events' | 'trades' | 'missions' | 'outbox'
>;

type Ending = Result | Feedback;

const ENDINGS: Record<'delivered' | 'failed', Reason> = {
  delivered: { code: 'delivered', sentence: 'An earlier copy of this seat delivered it.' },
  failed: {
    code: 'failed_earlier',
    sentence: 'An earlier copy of this seat reported it as failed.',
  },
};

/** Asks the relay whether this key has already ended the turn. */
export async function findEarlierEnding(
  { relay, clock, signer, stopping }: EarlierCopyParts,
  job: Job,
  turnId: string,
): Promise<Ending | undefined> {
  const filter = { kinds: [KIND.result, KIND.feedback], authors: [signer.pubkey], '#e': [turnId] };
  const { signal } = stopping;
  const ask = () => relay.whenOnline(signal).then(() => relay.query([filter]));
  const steps = (await retry(ask, { clock, signal, shouldRetry: () => true }))
    .filter((event) => event.pubkey === signer.pubkey && turnIdOf(event) === turnId)
    .map((event) => readTradeEvent(event, job))
    .flatMap((read) => (read.ok ? read.value : []));
  return (
    steps.find((step) => step.type === 'result') ??
    steps
      .filter((step) => step.type === 'feedback')
      .find(({ failedWork, followUpId }) => failedWork || followUpId)
  );
}

/** Records it as the turn's end. Call inside a transaction. */
export function adoptEnding(context: EarlierCopyParts, job: Job, turnId: string, ending: Ending) {
  const { trades, missions } = context;
  const state = ending.type === 'result' ? 'delivered' : 'failed';
  const { missionId } = trades.find(turnId) ?? {};
  context.events.add(job.id, ending.event);
  for (const stale of ['claim', 'release', 'progress note'] as const)
    context.outbox.withdraw(job.id, stale);
  if (missionId) missions.abandon(missionId, { ...ENDINGS[state], code: 'ended_earlier' });
  if (!trades.move(turnId, state, ENDINGS[state]) || ending.type !== 'result') return;
  const { delivery, turnStatus: status } = ending;
  const work = delivery.kind === 'git' ? { commit: delivery.commit } : { text: delivery.text };
  trades.recordResult(turnId, { ...work, status });
}
