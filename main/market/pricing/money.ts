const SATS_PER_BTC = 100_000_000;

export const satsToUsd = (sats: number, usdPerBtc: number) => (sats * usdPerBtc) / SATS_PER_BTC;

export const usdToSats = (usd: number, usdPerBtc: number) => (usd * SATS_PER_BTC) / usdPerBtc;

/** To the cent, but a smaller sum keeps two digits, so that it never reads as nothing. */
export function dollars(usd: number): string {
  const digits = usd !== 0 && Math.abs(usd) < 0.01 ? { maximumSignificantDigits: 2 } : {};
  return (usd || 0).toLocaleString('en-US', { style: 'currency', currency: 'USD', ...digits });
}

export const percent = (share: number) => `${Math.round(share * 100)}%`;

export function sum<Item>(items: readonly Item[], valueOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string) {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
