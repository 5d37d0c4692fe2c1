// Takes a recorded transfer as far as the mint's answers allow.
import { explain, problemFrom, type Reason, reasonOf } from '../platform/problem.ts';
import { dropAttempt, Final, requireActive } from './attempts.ts';
import type { Context } from './context.ts';
import { bookIfRedeemedEarlier } from './earlier-copy.ts';
import { KnownMint } from './keysets.ts';
import { Melt } from './melt.ts';
import { catchUp } from './restore.ts';
import { advanceSwap } from './swap.ts';
import { type TransferRecord, viewOf } from './transfers.ts';
import type { Transfer } from '../api/views/wallet.ts';

const WORTHLESS = ['proofs_spent', 'proofs_invalid'];

/** The caller has the mint's turn. */
export async function advance(context: Context, id: number): Promise<TransferRecord> {
  const { transfers } = context;
  const { state, mint: url, terms } = transfers.get(id);
  if (state !== 'pending') return transfers.get(id);
  requireActive(context);
  try {
    const mint = new KnownMint(context, url);
    if (terms.melt) await new Melt(context, mint, id, terms.melt).advance();
    else await advanceSwap(context, mint, id);
  } catch (error) {
    // A stopped or sealed wallet concludes nothing.
    requireActive(context);
    await recordTrouble(context, transfers.get(id), error);
  }
  return transfers.get(id);
}

async function recordTrouble(context: Context, transfer: TransferRecord, error: unknown) {
  const { transfers, log } = context;
  const { id, kind, state, terms, attempt, sealed } = transfer;
  if (state !== 'pending') throw error;
  const reason = reasonOf(error);
  if (reason.code !== transfer.reason?.code) log.warn(`Wallet ${kind} ${id}: ${explain(reason)}`);
  // With no attempt the mint has done nothing, and only a job's payment is worth waiting for.
  const waits = attempt !== undefined || (kind === 'payment' && !terms.byHand);
  if (waits && !(error instanceof Final)) {
    if (reason.sentence !== transfer.reason?.sentence) transfers.update(id, { reason });
    return;
  }
  if (reason.code === 'proofs_spent' && bookIfRedeemedEarlier(context, transfer)) return;
  giveUp(context, transfer, reason);
  if (reason.code === 'proofs_spent' && !sealed) {
    await catchUp(context, new KnownMint(context, transfer.mint));
  }
}

function giveUp(context: Context, { id, kind }: TransferRecord, reason: Reason): void {
  const { store, proofStore, transfers } = context;
  store.transaction(() => {
    dropAttempt(context, id);
    proofStore.release(id);
    // A payment's ecash is kept even then, since its sender cannot take it back.
    if (kind !== 'payment')
      transfers.update(id, { state: 'failed', reason, fingerprint: undefined });
    else
      transfers.update(id, { state: WORTHLESS.includes(reason.code) ? 'failed' : 'held', reason });
  });
}

/** Records a transfer and carries it out, in one turn at its mint. Throws if it surely failed. */
export function carryOut(context: Context, mint: string, record: () => number): Promise<Transfer> {
  return context.turns.run(mint, async () => {
    requireActive(context);
    const id = context.store.transaction(record);
    try {
      const transfer = viewOf(await advance(context, id));
      if (transfer.state === 'failed' && transfer.reason) throw problemFrom(transfer.reason);
      return transfer;
    } finally {
      context.follow(id);
    }
  });
}
