import '../settings/settings.css';
import './profit.css';
import { Download, TrendingUp } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import type { EntryKind, ProfitReport } from '../../preload/contract.ts';
import { go, useItem, usePractising } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { saveText } from '../state/files.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { Segmented } from '../ui/fields.tsx';
import { sats, shortened } from '../ui/format.ts';
import { Card, Page, Stats, Tabs } from '../ui/layout.tsx';
import { Callout, Empty, Loaded, ReasonCallout } from '../ui/status.tsx';
import { Basis } from './basis.tsx';
import { Breakdown, WorstLosses } from './breakdowns.tsx';
import { FunnelView } from './funnel.tsx';
import { WhatIfView } from './what-if.tsx';
import { KINDS, modelCostOf, profitOf, usd } from './words.tsx';

const ProfitChart = lazy(() => import('./profit-chart.tsx'));

const VIEWS = { sums: 'Sums', offers: 'Won and lost', 'what-if': 'What if' };
const PERIODS = { 7: '7 days', 30: '30 days', 365: 'A year', all: 'All' };

function Details({ worstLosses, byAgent, byBuyer, byKind }: ProfitReport) {
  const [tab, setTab] = useState<string>();
  return (
    <div className="card">
      <Tabs
        label="Details"
        value={tab}
        onChange={setTab}
        tabs={[
          { id: 'losses', name: 'Worst losses', content: <WorstLosses losses={worstLosses} /> },
          {
            id: 'agents',
            name: 'By agent',
            content: <Breakdown by="Agent" groups={byAgent} nameOf={({ key }) => key} />,
          },
          {
            id: 'buyers',
            name: 'By buyer',
            content: (
              <Breakdown
                by="Buyer"
                groups={byBuyer}
                nameOf={({ key, name }) => name ?? shortened(key)}
              />
            ),
          },
          {
            id: 'kinds',
            name: 'By kind of job',
            content: (
              <Breakdown by="Kind" groups={byKind} nameOf={({ key }) => KINDS[key as EntryKind]} />
            ),
          },
        ]}
      />
    </div>
  );
}

function Report(report: ProfitReport) {
  const { totals, warnings, days, byKind } = report;
  const settings = <Button onClick={() => go('settings', 'costs')}>Open Settings</Button>;
  return (
    <>
      {usePractising() && (
        <Callout tone="neutral">
          Play sats are worth nothing, but what a real model costs is real.
        </Callout>
      )}
      {warnings.map((warning) => (
        <ReasonCallout
          key={warning.code}
          tone={warning.fix ? 'warn' : 'neutral'}
          reason={warning}
          action={warning.fix && settings}
        />
      ))}
      <Stats
        stats={[
          { name: 'Revenue', value: usd(totals.revenueUsd), unit: sats(totals.revenueSats) },
          { name: 'Fees', value: usd(totals.feesUsd), unit: sats(totals.feeSats) },
          { name: 'Model cost', value: modelCostOf(totals) },
          { name: 'Profit', value: profitOf(totals) },
        ]}
      />
      <Card title="Day by day">
        {byKind.length === 0 ? (
          <Empty icon={TrendingUp} title="Nothing earned or spent in these days">
            Every model call is counted here, also those of failed and unpaid jobs.
          </Empty>
        ) : (
          <div className="profit-chart">
            <Suspense>
              <ProfitChart days={days} />
            </Suspense>
          </div>
        )}
      </Card>
      <Details {...report} />
      <Basis {...report} />
    </>
  );
}

function SumsView() {
  const [period, setPeriod] = useState<string>('30');
  const days = Number(period) || undefined;
  const query = useQuery('profitReport', ['profit', 'wallet', 'seat'], { days });
  return (
    <>
      <div className="row">
        <Segmented<string> label="Period" value={period} onChange={setPeriod} options={PERIODS} />
        <span className="grow" />
        <Button
          icon={Download}
          onClick={async () => saveText('boxseat-profit.csv', await ask('profitCsv', { days }))}
        >
          Export CSV
        </Button>
      </div>
      <Loaded query={query}>{(report) => <Report {...report} />}</Loaded>
    </>
  );
}

export default function ProfitScreen() {
  const item = useItem() ?? '';
  const view = Object.hasOwn(VIEWS, item) ? item : 'sums';
  return (
    <Page
      title="Profit"
      actions={
        <Segmented<string>
          label="View"
          value={view}
          onChange={(id) => go('profit', id)}
          options={VIEWS}
        />
      }
    >
      {view === 'sums' && <SumsView />}
      {view === 'offers' && <FunnelView />}
      {view === 'what-if' && <WhatIfView />}
    </Page>
  );
}
