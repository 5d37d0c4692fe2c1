const SATS_PER_BTC = 100_000_000;

export const satsToUsd = (sats: number, usdPerBtc: number) => (sats * usdPerBtc) / SATS_PER_BTC;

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
