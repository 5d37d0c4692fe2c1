// The payments that the wallet makes by itself: the platform fee and the operator's sweep.
import { Problem } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import { requireSoundBooks } from './attempts.ts';
import type { Context } from './context.ts';
import { totalOf } from './ecash.ts';
import { feeUnsent } from './funds.ts';
import { feeInDoubt } from './imported.ts';
import { mintsInUse } from './known-mints.ts';
import { findPayee } from './lnurl.ts';
import { readDestination } from './pasted.ts';
import { pay, quoteWithin } from './payouts.ts';

/** Nobody is there to read a sweep's quote, so it may cost only this much. */
const sweepFeeLimit = (sats: number) => 10 + Math.ceil(sats * 0.03);

/** One at a time at each mint, or each would count on proofs that the other is about to take. */
const inPayoutTurn = <T>(context: Context, mint: string, task: () => Promise<T>) =>
  context.turns.run(`payouts at ${mint}`, task);

/** V2.21: the whole unpaid balance, from the first mint that will pay it, less the costs of paying. */
export async function payPlatformFee(context: Context): Promise<void> {
  const { store, config, transfers, proofStore, feeEndpoint } = context;
  const due = () => feeUnsent(context) - feeInDoubt(store);
  if (due() <= 0 || !feeEndpoint) return;
  const busy = transfers.pending().flatMap(({ kind, mint }) => (kind === 'fee' ? mint : []));
  const mints = mintsInUse(store, config()).filter(
    (url) => !busy.includes(url) && totalOf(proofStore.spendable(url)) >= due(),
  );
  if (mints.length === 0 && busy.length === 0) {
    const sentence = `No mint holds the ${count(due(), 'sat')} of platform fee owed.`;
    throw new Problem('not_enough', sentence, { fix: 'It is paid from your next earnings.' });
  }
  const failures: unknown[] = [];
  for (const mint of mints) {
    try {
      const paid = await inPayoutTurn(context, mint, () =>
        payFeeFrom(context, mint, new URL(feeEndpoint), due()),
      );
      if (paid) return;
    } catch (error) {
      // A faulty fee address would fail in the same way at every mint.
      if (error instanceof Problem && error.code === 'lnurl_failed') throw error;
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}

/** False when the fee is below the least that this mint or the address pays. */
async function payFeeFrom(context: Context, mint: string, endpoint: URL, owed: number) {
  requireSoundBooks(context, mint);
  const payee = await findPayee(endpoint, context, true);
  const payout = await quoteWithin(context, mint, payee, owed);
  if (!payout) return false;
  const clearsSats = payout.limit ? payout.sats + payout.maxFeeSats : owed;
  await pay(context, payout, { kind: 'fee', destination: endpoint.host, clearsSats });
  return true;
}

/** Empties a mint that holds more than the threshold. */
export function sweep(context: Context, mint: string): Promise<void> {
  return inPayoutTurn(context, mint, () => sweepMint(context, mint));
}

async function sweepMint(context: Context, mint: string): Promise<void> {
  const { config, transfers, proofStore } = context;
  const { sweep_to, sweep_above_sats } = config().wallet;
  const underWay = transfers.pending().some((one) => one.kind === 'sweep' && one.mint === mint);
  if (!sweep_to || underWay) return;
  // Read first, so that a mistyped address shows now and not when the balance has grown.
  const { endpoint, label } = sweepEndpoint(sweep_to);
  // Every mint keeps the fee back, since the others may be emptied at the same time.
  const budget = totalOf(proofStore.spendable(mint)) - feeUnsent(context);
  if (budget <= sweep_above_sats) return;
  requireSoundBooks(context, mint);
  const payee = await findPayee(endpoint, context, false);
  const payout = await quoteWithin(context, mint, payee, budget);
  if (!payout || config().wallet.sweep_to !== sweep_to) return;
  if (payout.maxFeeSats > sweepFeeLimit(payout.sats)) {
    const sentence = `Sweeping ${count(payout.sats, 'sat')} could cost ${payout.maxFeeSats} in fees.`;
    throw new Problem('sweep_too_costly', sentence, { fix: 'Withdraw by hand to accept that.' });
  }
  await pay(context, payout, { kind: 'sweep', destination: label });
}

/** Throws unless the address is one that a sweep could pay now. */
export async function checkSweepAddress(context: Context, typed: string): Promise<void> {
  await findPayee(sweepEndpoint(typed).endpoint, context, false);
}

function sweepEndpoint(typed: string) {
  const target = readDestination(typed);
  if (!('invoice' in target)) return target;
  throw new Problem('destination_invalid', 'An invoice can be paid only once.', {
    fix: 'Give a Lightning address for the sweep.',
  });
}
