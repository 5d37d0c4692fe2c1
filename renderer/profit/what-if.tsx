import { Inbox } from 'lucide-react';
import { useState } from 'react';
import type { Config, Replay, Scenario, WhatIf } from '../../preload/contract.ts';
import { useSeat } from '../state/app.ts';
import { ask, reasonOf } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { tell } from '../state/toasts.ts';
import { Dialog, DialogButton } from '../ui/dialog.tsx';
import { SelectField, TextField } from '../ui/fields.tsx';
import { number, sats } from '../ui/format.ts';
import { Card } from '../ui/layout.tsx';
import { Callout, Empty, Loaded, ReasonCallout } from '../ui/status.tsx';
import { Table } from '../ui/table.tsx';
import { requireWhole } from '../ui/typed-values.ts';
import { optionalAmount } from './typed-amounts.ts';
import { Profit, usd } from './words.tsx';

const marginOf = ({ marginPercent }: Scenario) =>
  marginPercent === undefined ? 'no minimum margin' : `a margin of ${marginPercent}%`;

function Apply({ scenario }: { scenario: Scenario }) {
  const { rateSats, marginPercent = null, agentId } = scenario;
  const apply = async (onClose: () => void) => {
    await ask('saveSettings', {
      seller: { rate_sats: rateSats, ...(agentId && { agents: [agentId] }) },
      pricing: { min_margin_percent: marginPercent },
    });
    tell('The new terms are in force.');
    onClose();
  };
  return (
    <DialogButton
      dialog={(onClose) => (
        <Dialog
          title="Apply these terms?"
          submit="Apply"
          onClose={onClose}
          onSubmit={() => apply(onClose)}
        >
          <p>
            The seat will ask {sats(rateSats)} or more for a job, with {marginOf(scenario)}
            {agentId && `, and work with ${agentId} alone`}.
          </p>
        </Dialog>
      )}
    >
      Apply…
    </DialogButton>
  );
}

function Results({ offers, current, asked, suggested, caution }: WhatIf) {
  if (offers === 0) {
    return (
      <Empty icon={Inbox} title="Nothing to replay yet">
        This needs offers from the last 7 days that the seat could have taken, and either a finished
        job or your figure for a usual one.
      </Empty>
    );
  }
  const rows: (Replay & { name: string })[] = [
    { name: 'Your terms today', ...current },
    { name: 'The terms above', ...asked },
    ...(suggested ? [{ name: 'At the suggested price', ...suggested }] : []),
  ];
  const isCurrent = (row: Scenario) =>
    row.rateSats === current.rateSats &&
    row.marginPercent === current.marginPercent &&
    !row.agentId;
  return (
    <>
      <Table
        label="The same offers under other terms"
        rows={rows}
        keyOf={({ name }) => name}
        columns={[
          { name: 'Terms', fit: 'wide', cell: ({ name }) => name },
          { name: 'Lowest price', fit: 'number', cell: ({ rateSats }) => sats(rateSats) },
          { name: 'Claimed', fit: 'number', cell: ({ claimed }) => number(claimed) },
          { name: 'Really done', fit: 'number', cell: ({ known }) => number(known) },
          { name: 'Kept', fit: 'number', cell: ({ keptUsd }) => usd(keptUsd) },
          { name: 'Model cost', fit: 'number', cell: ({ modelCostUsd }) => usd(modelCostUsd) },
          { name: 'Profit', fit: 'number', cell: ({ profitUsd }) => <Profit of={profitUsd} /> },
          { name: 'Use', cell: (row) => !isCurrent(row) && <Apply scenario={row} /> },
        ]}
      />
      <div className="padded">
        <Callout tone="neutral">
          {!suggested && 'No price would have made a profit on these offers. '}
          {caution} Jobs that were not really done count as estimated.
        </Callout>
      </div>
    </>
  );
}

function Replayed({ scenario }: { scenario: Scenario }) {
  return (
    <Loaded query={useQuery('whatIf', ['settings'], scenario)}>
      {(result) => <Results {...result} />}
    </Loaded>
  );
}

function Scenarios({ saved }: { saved: Partial<Config> }) {
  const agents = useSeat()?.agents ?? [];
  const [price, setPrice] = useState(String(saved.seller?.rate_sats ?? ''));
  const [margin, setMargin] = useState(String(saved.pricing?.min_margin_percent ?? ''));
  const [agentId, setAgentId] = useState('');
  let result;
  try {
    const scenario = {
      rateSats: requireWhole(price, 'The price'),
      marginPercent: optionalAmount(margin, 'The margin'),
      agentId: agentId || undefined,
    };
    result = { scenario };
  } catch (error) {
    result = { fault: reasonOf(error) };
  }
  return (
    <>
      <Card title="Try other terms" flush>
        <div className="rows">
          <TextField label="Lowest price for a job" unit="sats" value={price} onChange={setPrice} />
          <TextField
            label="Minimum margin"
            unit="%"
            placeholder="None"
            value={margin}
            onChange={setMargin}
          />
          {agents.length > 1 && (
            <SelectField
              label="Agent"
              value={agentId}
              onChange={setAgentId}
              options={{
                '': 'The best for each offer',
                ...Object.fromEntries(agents.map(({ id }) => [id, id])),
              }}
            />
          )}
        </div>
      </Card>
      <ReasonCallout reason={result.fault} />
      {result.scenario && (
        <Card title="The last 7 days, replayed" flush>
          <Replayed scenario={result.scenario} />
        </Card>
      )}
    </>
  );
}

export function WhatIfView() {
  return (
    <Loaded query={useQuery('settings', ['settings'])}>
      {({ values }) => <Scenarios saved={values} />}
    </Loaded>
  );
}
