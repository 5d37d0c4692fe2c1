import type { UsualJob } from '../../preload/contract.ts';
import { type SettingPath, useDraft, useSaved } from '../settings/draft.ts';
import { useQuery } from '../state/use-query.ts';
import { count, sats } from '../ui/format.ts';
import { Callout } from '../ui/status.tsx';
import { amountFrom } from './typed-amounts.ts';
import { range, usd } from './words.tsx';

export const useUsualJobs = () => useQuery('usualJobs', ['seat', 'settings']).data;

/** The number in a field as it is being typed, or else as it is saved. */
function useAmount(path: SettingPath): number | undefined {
  const saved = useSaved(path);
  const typed = useDraft(({ edits }) => edits[path]?.shown);
  if (typeof typed !== 'string') return typeof saved === 'number' ? saved : undefined;
  try {
    return amountFrom(typed, path);
  } catch {
    return undefined;
  }
}

function basisOf({ basis, jobs }: UsualJob): string {
  if (basis === 'history') return `going by ${count(jobs, 'job')}`;
  return basis === 'operator' ? 'going by your figure' : 'a guess from the model’s price';
}

function Line({
  job,
  priceSats,
  usdPerBtc,
}: {
  job: UsualJob;
  priceSats?: number;
  usdPerBtc?: number;
}) {
  const { agentId, model, billing, cost } = job;
  const agent = model ? `${agentId} (${model})` : agentId;
  if (billing !== 'metered')
    return <Callout tone="neutral">With {agent}, a job costs nothing by the token.</Callout>;
  if (!cost)
    return <Callout tone="neutral">What a job costs with {agent} is unknown so far.</Callout>;
  const costSats = usdPerBtc && Math.ceil((cost.meanUsd * 1e8) / usdPerBtc);
  const atLoss = costSats !== undefined && priceSats !== undefined && priceSats < costSats;
  return (
    <Callout tone={atLoss ? 'warn' : 'neutral'}>
      With {agent}, a usual job costs about {usd(cost.meanUsd)} ({range(cost)}, {basisOf(job)}).{' '}
      {costSats
        ? `That is ${sats(costSats)} before fees.`
        : 'Enter an exchange rate to see that in sats.'}
      {atLoss && ` At ${sats(priceSats)}, such a job would lose money.`}
    </Callout>
  );
}

/** Stands beside the price that is being set. */
export function UsualJobCost() {
  const priceSats = useAmount('seller.rate_sats');
  const typedRate = useAmount('pricing.usd_per_btc');
  const knownRate = useQuery('profitGlance', ['profit', 'settings']).data?.usdPerBtc;
  const edited = useDraft(({ edits }) => 'pricing.usd_per_btc' in edits);
  const usdPerBtc = edited ? typedRate : knownRate;
  return useUsualJobs()?.map((job) => (
    <div key={job.agentId}>
      <Line job={job} priceSats={priceSats} usdPerBtc={usdPerBtc} />
    </div>
  ));
}
