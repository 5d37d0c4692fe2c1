// A store from a backup may hold a job that the copy it came from went on to finish.
import type { Reason } from '../platform/problem.ts';
import { retry } from '../platform/retry.ts';
import type { Job } from '../protocol/job.ts';
import { KIND } from '../protocol/kinds.ts';
import { readTradeEvent } from '../protocol/trade-event.ts';
import type { SeatContext } from './context.ts';

export type EarlierCopyParts = Pick<
  SeatContext,
  'clock' | 'signer' | 'relay' | 'stopping' | 'record' | 'events' | 'trades' | 'missions' | 'outbox'
>;

const ENDINGS: Record<'delivered' | 'failed', Reason> = {
  delivered: { code: 'delivered', sentence: 'An earlier copy of this seat delivered it.' },
  failed: {
    code: 'failed_earlier',
    sentence: 'An earlier copy of this seat reported it as failed.',
  },
};

/** Asks the relay whether this key has already ended the job, and records that if so. */
export async function adoptEarlierEnding(
  context: EarlierCopyParts,
  job: Job,
  missionId: string,
): Promise<keyof typeof ENDINGS | undefined> {
  const { relay, clock, signer, stopping } = context;
  const filter = { kinds: [KIND.result, KIND.feedback], authors: [signer.pubkey], '#e': [job.id] };
  const { signal } = stopping;
  const ask = () => relay.whenOnline(signal).then(() => relay.query([filter]));
  const steps = (await retry(ask, { clock, signal, shouldRetry: () => true }))
    .filter(({ pubkey }) => pubkey === signer.pubkey)
    .map((event) => readTradeEvent(event, job))
    .flatMap((read) => (read.ok ? read.value : []));
  const ending =
    steps.find(({ type }) => type === 'result') ??
    steps.find((step) => step.type === 'feedback' && step.failedWork);
  if (!ending) return undefined;
  const state = ending.type === 'result' ? 'delivered' : 'failed';
  context.record(() => {
    context.events.add(job.id, ending.event);
    context.outbox.withdraw(job.id, 'progress note');
    context.missions.abandon(missionId, { ...ENDINGS[state], code: 'ended_earlier' });
    context.trades.move(job.id, state, ENDINGS[state]);
  });
  return state;
}
