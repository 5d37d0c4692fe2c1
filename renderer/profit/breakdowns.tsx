import { ChartColumn, ThumbsUp } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProfitEntry, ProfitGroup, Sums } from '../../preload/contract.ts';
import { go } from '../state/app.ts';
import { asWords, moment, number } from '../ui/format.ts';
import { Empty } from '../ui/status.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { modelCostOf, Profit, profitOf, usd } from './words.tsx';

const SUMS: Column<Sums>[] = [
  { name: 'Revenue', fit: 'number', cell: ({ revenueUsd }) => usd(revenueUsd) },
  { name: 'Fees', fit: 'number', cell: ({ feesUsd }) => usd(feesUsd) },
  { name: 'Model cost', fit: 'number', cell: modelCostOf },
  {
    name: 'Profit',
    fit: 'number',
    cell: (sums) => <Profit of={sums.profitUsd}>{profitOf(sums)}</Profit>,
  },
];

export function Breakdown(props: {
  by: string;
  groups: ProfitGroup[];
  nameOf: (group: ProfitGroup) => ReactNode;
}) {
  if (props.groups.length === 0) return <Empty icon={ChartColumn} title="No jobs in these days" />;
  return (
    <Table<ProfitGroup>
      label={`Profit by ${props.by.toLowerCase()}`}
      rows={props.groups}
      keyOf={({ key }) => key}
      columns={[
        {
          name: props.by,
          fit: 'wide',
          cell: (group) => <bdi className="clipped">{props.nameOf(group)}</bdi>,
        },
        { name: 'Jobs', fit: 'number', cell: ({ jobs }) => number(jobs) },
        ...SUMS,
      ]}
    />
  );
}

export function WorstLosses({ losses }: { losses: ProfitEntry[] }) {
  if (losses.length === 0)
    return <Empty icon={ThumbsUp} title="No job is known to have lost money in these days" />;
  return (
    <Table<ProfitEntry>
      label="Worst losses"
      rows={losses}
      keyOf={({ missionId, offerId = '' }) => missionId ?? offerId}
      columns={[
        { name: 'When', cell: ({ at }) => <span className="soft figure">{moment(at)}</span> },
        {
          name: 'Job',
          fit: 'wide',
          cell: ({ missionId, offerId, title }) => (
            <button
              type="button"
              className="link clipped"
              onClick={() => (missionId ? go('missions', missionId) : go('offers', offerId))}
            >
              {title || 'Untitled'}
            </button>
          ),
        },
        { name: 'Outcome', cell: ({ outcome = '' }) => asWords(outcome) },
        ...SUMS,
      ]}
    />
  );
}
