import { Problem } from '../platform/problem.ts';
import { count, oneLine } from '../platform/text.ts';
import { normalizeMintUrl } from '../protocol/mints.ts';
import { feeOwed } from './books.ts';
import type { Context } from './context.ts';
import { inputFee, selectProofs, totalOf } from './ecash.ts';
import { mintsInUse } from './known-mints.ts';
import { type Coin, haltReason } from './proof-store.ts';

export function requireWholeSats(sats: number): void {
  if (Number.isSafeInteger(sats) && sats > 0) return;
  throw new Problem('amount_invalid', 'The amount must be a whole number of sats, at least 1.');
}

export function namedMint({ store, config }: Context, pasted: string): string {
  const url = normalizeMintUrl(pasted.trim());
  if (mintsInUse(store, config()).includes(url)) return url;
  throw new Problem('mint_unknown', `${oneLine(url)} is not one of this wallet's mints.`, {
    fix: 'Add it to extra_mints in config.toml.',
  });
}

/** The mint that the operator named, else the one that can spend the most. */
export function chooseMint(context: Context, named?: string): string {
  if (named) return namedMint(context, named);
  // A stopped mint still comes before an empty one, so that the answer names the stop.
  const satsAt = (url: string) =>
    haltReason(context.store, url) ? 0.5 : totalOf(context.proofStore.free(url));
  const mints = mintsInUse(context.store, context.config());
  return mints.reduce((best, url) => (satsAt(url) > satsAt(best) ? url : best));
}

export function coinsFor({ proofStore }: Context, mint: string, sats: number): Coin[] {
  const coins = proofStore.spendable(mint);
  const chosen = selectProofs(coins, sats);
  if (chosen) return chosen;
  const most = count(totalOf(coins) - inputFee(coins), 'sat');
  const sentence = `That needs ${count(sats, 'sat')}, and ${mint} can pay ${most} after its fee.`;
  throw new Problem('not_enough', sentence, { fix: 'One payment draws on one mint.' });
}

/** The platform fee that no payment is under way for. */
export function feeUnsent({ store, transfers }: Context): number {
  const underWay = transfers.pending().map(({ terms }) => terms.clearsSats ?? 0);
  return underWay.reduce((owed, sats) => owed - sats, feeOwed(store));
}

/** All that a mint holds, less as much of the platform fee as no other mint could pay. */
export function everythingAt(context: Context, mint: string): number {
  const { store, config, proofStore } = context;
  const owed = feeUnsent(context);
  const coveredElsewhere = mintsInUse(store, config()).some(
    (url) => url !== mint && !haltReason(store, url) && totalOf(proofStore.spendable(url)) >= owed,
  );
  return totalOf(proofStore.spendable(mint)) - (coveredElsewhere ? 0 : owed);
}

/** Says so if spending `sats` there would leave too little for the platform fee that is owed. */
export function feeNotice(context: Context, mint: string, sats: number): string | undefined {
  const held = totalOf(context.proofStore.spendable(mint));
  if (sats > held || sats <= everythingAt(context, mint)) return undefined;
  return `This would spend part of the ${count(feeUnsent(context), 'sat')} of platform fee that you owe.`;
}
