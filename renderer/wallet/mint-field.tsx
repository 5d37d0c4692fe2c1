import type { MintBalance } from '../../preload/contract.ts';
import { SelectField } from '../ui/fields.tsx';
import { hostOf, sats } from '../ui/format.ts';

/** An empty value leaves the choice to the wallet. With money at one mint there is none to make. */
export function MintField(props: {
  mints: MintBalance[];
  value: string;
  onChange: (url: string) => void;
}) {
  const funded = props.mints.filter((mint) => mint.sats > 0);
  if (funded.length < 2) return null;
  const choices = funded.map((mint) => [mint.url, `${hostOf(mint.url)} (${sats(mint.sats)})`]);
  return (
    <SelectField<string>
      label="From"
      options={{ '': 'Let the wallet choose', ...Object.fromEntries(choices) }}
      value={props.value}
      onChange={props.onChange}
    />
  );
}
