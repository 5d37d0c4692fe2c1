import type { Accuracy, AgentBillingView, ProfitReport } from '../../preload/contract.ts';
import { count, moment, number } from '../ui/format.ts';
import { Card, Facts } from '../ui/layout.tsx';
import { BILLINGS, percent, usd } from './words.tsx';

export function billingWords({
  billing,
  monthlyUsd,
  reservePercent,
  windows,
  unreported,
}: AgentBillingView) {
  const parts = [
    BILLINGS[billing],
    monthlyUsd && `${usd(monthlyUsd)} a month`,
    ...windows.map(({ name, used }) => `${percent(used)} of the ${name} allowance used`),
    reservePercent && `${reservePercent}% kept for you`,
  ];
  const caveat = unreported
    ? '. Its provider has reported no allowance, so the reserve cannot be kept'
    : '';
  return parts.filter(Boolean).join(', ') + caveat;
}

function Estimates({ jobs, withinRange, estimatedUsd, actualUsd, usualFactor }: Accuracy) {
  return (
    <Facts
      facts={{
        'In their range': `${number(withinRange)} of ${count(jobs, 'job')} (the aim is four in five)`,
        'Usual miss': `Half were within ${usualFactor.toFixed(1)} times their estimate`,
        'In all': `${usd(estimatedUsd)} estimated, ${usd(actualUsd)} spent`,
      }}
    />
  );
}

/** What the sums rest on. */
export function Basis({ accuracy, rate, agents }: ProfitReport) {
  const origin = rate?.origin === 'fetched' ? 'from your price source' : 'as you entered it';
  return (
    <div className="columns">
      <Card title="How good the estimates were">
        {accuracy ? (
          <Estimates {...accuracy} />
        ) : (
          <p className="soft">
            No finished job in these days had both an estimate and a known cost.
          </p>
        )}
      </Card>
      <Card title="Rate and billing">
        <Facts
          facts={{
            'One bitcoin': rate
              ? `$${number(rate.usdPerBtc)}, ${origin} (${moment(rate.at)})`
              : 'Not set',
            ...Object.fromEntries(agents.map((agent) => [agent.agentId, billingWords(agent)])),
          }}
        />
      </Card>
    </div>
  );
}
