// The payments that the wallet makes by itself: the platform fee and the operator's sweep.
import { Problem } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import { requireSoundBooks } from './attempts.ts';
import type { Context } from './context.ts';
import { totalOf } from './ecash.ts';
import { everythingAt, feeUnsent } from './funds.ts';
import { configuredMints, mintsInUse } from './known-mints.ts';
import { findPayee } from './lnurl.ts';
import { readDestination } from './pasted.ts';
import { pay, quoteWithin } from './payouts.ts';

/** Nobody is there to read a sweep's quote, so it may cost only this much. */
const sweepFeeLimit = (sats: number) => 10 + Math.ceil(sats * 0.03);

/** V2.21: the whole unpaid balance, with the costs of paying it taken out of it. */
export async function payPlatformFee(context: Context): Promise<void> {
  const { store, config, transfers, proofStore, feeEndpoint } = context;
  const owed = feeUnsent(context);
  if (owed <= 0 || !feeEndpoint || transfers.pending().some(({ kind }) => kind === 'fee')) return;
  requireSoundBooks(context);
  const mint = mintsInUse(store, config()).find(
    (url) => totalOf(proofStore.spendable(url)) >= owed,
  );
  if (!mint) {
    throw new Problem(
      'not_enough',
      `No mint holds the ${count(owed, 'sat')} of platform fee owed.`,
      {
        fix: 'It is paid from your next earnings.',
      },
    );
  }
  const endpoint = new URL(feeEndpoint);
  const payee = await findPayee(endpoint, context, true);
  const payout = await quoteWithin(context, mint, payee, owed);
  if (!payout) return;
  const clearsSats = payout.sats < payee.mostSats ? owed : payout.sats + payout.maxFeeSats;
  await pay(context, payout, { kind: 'fee', destination: endpoint.host, clearsSats });
}

/** Empties each configured mint that holds more than the threshold. */
export async function sweep(context: Context): Promise<void> {
  const { config, transfers } = context;
  const failures: unknown[] = [];
  for (const mint of configuredMints(config())) {
    const underWay = transfers.pending().some((one) => one.kind === 'sweep' && one.mint === mint);
    if (!underWay) await sweepMint(context, mint).catch((error: unknown) => failures.push(error));
  }
  if (failures.length > 0) throw failures[0];
}

async function sweepMint(context: Context, mint: string): Promise<void> {
  const { sweep_to, sweep_above_sats } = context.config().wallet;
  if (!sweep_to) return;
  // Read first, so that a mistyped address shows now and not when the balance has grown.
  const target = readDestination(sweep_to);
  if ('invoice' in target) {
    throw new Problem('destination_invalid', 'An invoice can be paid only once.', {
      fix: 'Set wallet.sweep_to to a Lightning address.',
    });
  }
  const budget = everythingAt(context, mint);
  if (budget <= sweep_above_sats) return;
  requireSoundBooks(context);
  const payee = await findPayee(target.endpoint, context, false);
  const payout = await quoteWithin(context, mint, payee, budget);
  if (!payout || context.config().wallet.sweep_to !== sweep_to) return;
  if (payout.maxFeeSats > sweepFeeLimit(payout.sats)) {
    const sentence = `Sweeping ${count(payout.sats, 'sat')} could cost ${payout.maxFeeSats} in fees.`;
    throw new Problem('sweep_too_costly', sentence, { fix: 'Withdraw by hand to accept that.' });
  }
  await pay(context, payout, { kind: 'sweep', destination: target.label });
}
