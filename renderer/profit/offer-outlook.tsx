import './profit.css';
import type { OfferRow, Outlook } from '../../preload/contract.ts';
import { count } from '../ui/format.ts';
import { Facts } from '../ui/layout.tsx';
import { percent, Profit, range, usd } from './words.tsx';

const ENDED = ['failed', 'paid', 'rejected', 'lost', 'released'];

/** Beside "Failed" or "Paid" it would read as the result, so it goes once the trade has ended. */
export function ExpectedProfit({ offer: { outlook, trade } }: { offer: OfferRow }) {
  if (!outlook || ENDED.includes(trade?.state ?? '')) return null;
  const { profitUsd } = outlook;
  return (
    <span className={profitUsd < 0 ? 'loss small figure clipped' : 'soft small figure clipped'}>
      {usd(Math.abs(profitUsd))} {profitUsd < 0 ? 'loss' : 'profit'} expected
    </span>
  );
}

function costWords({ cost, spentUsd, jobs }: Outlook): string {
  if (jobs === undefined) return 'Nothing: this agent is not paid by the token';
  const basis = jobs > 0 ? count(jobs, 'earlier job') : 'your figure for a usual job';
  return `${usd(spentUsd)}. To finish: ${range(cost)}, going by ${basis}`;
}

/** The sums behind an offer's expected profit. */
export function OutlookSums(outlook: Outlook) {
  return (
    <div className="padded">
      <Facts
        facts={{
          Agent: outlook.agentId,
          Price: usd(outlook.priceUsd),
          'Kept after fees': usd(outlook.keptUsd),
          'Chance of pay': `${percent(outlook.paidChance)}, that it is finished, delivered and paid`,
          'Model cost': costWords(outlook),
          'Expected profit': <Profit of={outlook.profitUsd} />,
        }}
      />
    </div>
  );
}
