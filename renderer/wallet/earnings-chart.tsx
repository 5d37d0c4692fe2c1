import { ChartColumn } from 'lucide-react';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import { useQuery } from '../state/use-query.ts';
import { number, sats } from '../ui/format.ts';
import { Empty, Loaded } from '../ui/status.tsx';

const dayFormat = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
// With a time and no zone, a date is read as local.
const dayName = (day: unknown) => dayFormat.format(new Date(`${String(day)}T12:00`));
const axis = { tickLine: false, axisLine: false, tick: { fill: 'var(--text-soft)', fontSize: 11 } };

export default function EarningsChart() {
  return (
    <Loaded query={useQuery('earnings', ['wallet'], 30)}>
      {(days) =>
        days.every(({ jobs }) => jobs === 0) ? (
          <Empty icon={ChartColumn} title="Nothing earned in these days" />
        ) : (
          <BarChart
            responsive
            width="100%"
            height="100%"
            data={days}
            margin={{ top: 6 }}
            aria-label="Sats kept each day"
          >
            <CartesianGrid vertical={false} stroke="var(--line)" />
            <XAxis {...axis} dataKey="day" tickFormatter={dayName} minTickGap={48} height={20} />
            <YAxis
              {...axis}
              width="auto"
              allowDecimals={false}
              tickCount={3}
              tickFormatter={number}
            />
            <Tooltip
              cursor={{ fill: 'var(--bg-hover)' }}
              contentStyle={{
                background: 'var(--bg-raised)',
                borderColor: 'var(--line-strong)',
                borderRadius: 6,
              }}
              itemStyle={{ color: 'var(--text)' }}
              labelFormatter={dayName}
              formatter={(kept) => sats(Number(kept))}
              isAnimationActive={false}
            />
            <Bar
              dataKey="keptSats"
              name="Kept"
              fill="var(--accent)"
              radius={[3, 3, 0, 0]}
              isAnimationActive={false}
            />
          </BarChart>
        )
      }
    </Loaded>
  );
}
