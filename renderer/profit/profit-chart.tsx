import {
  Bar,
  CartesianGrid,
  ComposedChart,
  Legend,
  Line,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import type { ProfitGroup } from '../../preload/contract.ts';
import { usd } from './words.tsx';

const dayFormat = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
// With a time and no zone, a date is read as local.
const dayName = (day: unknown) => dayFormat.format(new Date(`${String(day)}T12:00`));
const axis = { tickLine: false, axisLine: false, tick: { fill: 'var(--text-soft)', fontSize: 11 } };
const bar = { stackId: 'day', isAnimationActive: false, maxBarSize: 36 };
const below = (amount?: number) => amount && -amount;

/** Revenue stands above the line and what it cost hangs below. */
export default function ProfitChart({ days }: { days: ProfitGroup[] }) {
  const points = days.map((day) => ({
    ...day,
    feesUsd: below(day.feesUsd),
    modelCostUsd: below(day.modelCostUsd),
  }));
  return (
    <ComposedChart
      responsive
      width="100%"
      height="100%"
      data={points}
      stackOffset="sign"
      margin={{ top: 6 }}
      aria-label="Revenue, fees, model cost and profit of each day"
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis {...axis} dataKey="key" tickFormatter={dayName} minTickGap={48} height={20} />
      <YAxis {...axis} width="auto" tickFormatter={usd} />
      <ReferenceLine y={0} stroke="var(--line-strong)" />
      <Tooltip
        cursor={{ stroke: 'var(--line-strong)' }}
        contentStyle={{
          background: 'var(--bg-raised)',
          borderColor: 'var(--line-strong)',
          borderRadius: 6,
        }}
        itemStyle={{ color: 'var(--text)' }}
        itemSorter={() => 0}
        labelFormatter={dayName}
        formatter={(amount) => usd(Number(amount))}
        isAnimationActive={false}
      />
      <Legend
        iconSize={10}
        itemSorter={null}
        formatter={(name: string) => <span className="soft small">{name}</span>}
      />
      <Bar {...bar} dataKey="revenueUsd" name="Revenue" fill="var(--accent)" />
      <Bar {...bar} dataKey="feesUsd" name="Fees" fill="var(--text-soft)" />
      <Bar {...bar} dataKey="modelCostUsd" name="Model cost" fill="var(--line-strong)" />
      <Line
        dataKey="profitUsd"
        name="Profit"
        stroke="var(--text)"
        strokeWidth={1.5}
        dot={days.length === 1}
        isAnimationActive={false}
      />
    </ComposedChart>
  );
}
