import type { MissionCost as Cost } from '../../preload/contract.ts';
import { useQuery } from '../state/use-query.ts';
import { count, sats } from '../ui/format.ts';
import { usd } from './words.tsx';

const INCLUDED = {
  subscription: ' beyond the subscription',
  free: ', as the agent is free',
  metered: '',
};

function costWords({ modelCostUsd, partly, calls, billing = 'metered' }: Cost): string {
  if (modelCostUsd === undefined) return 'Unknown, as its model has no known price';
  const made = calls > 0 ? ` in ${count(calls, 'call')}` : '';
  return `${partly ? 'At least ' : ''}${usd(modelCostUsd)}${made}${modelCostUsd === 0 ? INCLUDED[billing] : ''}`;
}

function priceWords({ priceSats, priceUsd, capUsd }: Cost): string {
  if (priceSats === undefined) return '';
  const worth = priceUsd === undefined ? '' : ` (${usd(priceUsd)})`;
  const cap = capUsd === undefined ? '' : ` The stop-loss is at ${usd(capUsd)}.`;
  return `, against a price of ${sats(priceSats)}${worth}.${cap}`;
}

/** A mission's model cost so far, against its price. */
export function MissionCost({ missionId }: { missionId: string }) {
  const { data: cost, error } = useQuery('missionCost', ['profit', 'settings'], missionId);
  return (
    <span className="figure">{cost ? costWords(cost) + priceWords(cost) : error?.sentence}</span>
  );
}
