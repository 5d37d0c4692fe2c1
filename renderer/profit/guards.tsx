import type { ReactNode } from 'react';
import type { SettingPath } from '../settings/draft.ts';
import { Group } from '../settings/group.tsx';
import { asText, useSetting } from '../settings/setting-fields.tsx';
import { SelectField, TextField } from '../ui/fields.tsx';
import { optionalAmount } from './typed-amounts.ts';

const SOURCES = { '': 'Nobody', coinbase: 'Coinbase', kraken: 'Kraken', mempool: 'mempool.space' };

function AmountSetting(props: {
  path: SettingPath;
  label: string;
  hint: ReactNode;
  unit: string;
  placeholder: string;
}) {
  const { path: _path, ...field } = props;
  const read = (typed: string) => optionalAmount(typed, `“${field.label}”`) ?? null;
  return <TextField {...field} {...useSetting(props, asText, read)} />;
}

export function Guards() {
  const source = useSetting(
    { path: 'pricing.rate_source', label: 'Ask for the rate each hour' },
    asText,
    (chosen) => chosen || null,
  );
  return (
    <>
      <Group title="Exchange rate">
        <AmountSetting
          path="pricing.usd_per_btc"
          label="One bitcoin is worth"
          hint="You are paid in sats and your model is billed in dollars."
          unit="$"
          placeholder="Unknown"
        />
        <SelectField
          {...source}
          hint="That site then sees your address, and nothing else."
          options={SOURCES}
        />
      </Group>
      <Group title="Guards against loss">
        <AmountSetting
          path="pricing.stop_loss"
          label="Stop a job that has cost"
          hint="Near that, the agent is asked to finish. If it cannot, the job fails."
          unit="× price"
          placeholder="Never"
        />
        <AmountSetting
          path="pricing.daily_loss_limit_usd"
          label="Take no new work after a day’s loss of"
          hint="The seat goes on at midnight, or when payments make it up."
          unit="$"
          placeholder="No limit"
        />
        <AmountSetting
          path="pricing.min_margin_percent"
          label="Minimum margin"
          hint="Offers whose expected profit is a smaller share of their price are skipped. 0 skips expected losses."
          unit="%"
          placeholder="None"
        />
        <AmountSetting
          path="pricing.usual_job_usd"
          label="A usual job costs about"
          hint="Estimates start here, and then follow your seat’s own jobs."
          unit="$"
          placeholder="Unknown"
        />
      </Group>
    </>
  );
}
