import type { Billing, CostRange, EntryKind, Sums } from '../../preload/contract.ts';

export const KINDS: Record<EntryKind, string> = {
  change: 'Changes to a repository',
  new: 'New work',
  answer: 'Work that may be a text answer',
  local: 'Your own missions',
  probe: 'Agent tests',
  subscription: 'Subscriptions',
};

export const BILLINGS: Record<Billing, string> = {
  metered: 'By the token',
  subscription: 'By subscription',
  free: 'Free',
};

const DOLLARS = { style: 'currency', currency: 'USD' } as const;
const cents = new Intl.NumberFormat('en-US', DOLLARS);
const underACent = new Intl.NumberFormat('en-US', { ...DOLLARS, maximumSignificantDigits: 2 });

/** A sum below a cent keeps two digits, so that it never reads as nothing. */
export function usd(amount: number | undefined): string {
  if (amount === undefined) return 'Unknown';
  const size = Math.abs(amount);
  const figure = (size > 0 && size < 0.01 ? underACent : cents).format(size);
  return amount < 0 ? `−${figure}` : figure;
}

export const percent = (share: number) => `${Math.round(share * 100)}%`;

export const range = ({ lowUsd, highUsd }: CostRange) => `${usd(lowUsd)} to ${usd(highUsd)}`;

/** With some calls of unknown price, a cost is only a lower limit and a profit an upper one. */
export function modelCostOf({ modelCostUsd, unknownCosts }: Sums): string {
  return `${unknownCosts > 0 && modelCostUsd !== undefined ? '≥ ' : ''}${usd(modelCostUsd)}`;
}

export function profitOf({ profitUsd, unknownCosts }: Sums): string {
  return `${unknownCosts > 0 && profitUsd !== undefined ? '≤ ' : ''}${usd(profitUsd)}`;
}

export function Profit({ of, children }: { of?: number; children?: string }) {
  return (
    <strong className={of !== undefined && of < 0 ? 'loss' : undefined}>
      {children ?? usd(of)}
    </strong>
  );
}
