// The steps that swaps and melts share: checking that the wallet may spend, recording outputs before
// they are sent, and finding out why a mint refused.
import { Problem, problemFrom, type Reason } from '../platform/problem.ts';
import type { Context } from './context.ts';
import type { Keyset, KnownMint } from './keysets.ts';
import type { Refusal } from './mint-api.ts';
import { askSigned, deriveOutputs } from './outputs.ts';
import { haltReason } from './proof-store.ts';
import { catchUp, scanKeyset } from './restore.ts';
import type { Attempt, TransferRecord } from './transfers.ts';

/** One request is enough, unless keysets or counters have moved under us. */
export const MOST_ROUNDS = 4;
/** Outputs already signed, as older and newer mints number it, and outputs pending. */
const OUTPUTS_TAKEN = [10002, 11003, 11004];

/** It is certain that the transfer did not happen and that asking again will not help. */
export class Final extends Problem {
  constructor({ code, sentence, fix }: Reason) {
    super(code, sentence, { fix });
  }
}

export const STILL_PENDING: Reason = {
  code: 'outcome_unknown',
  sentence: 'The mint has not finished with this yet.',
  fix: 'The wallet keeps asking. Do not pay it again.',
};

export function pendingReason({ attempt }: TransferRecord): Reason {
  if (attempt) return STILL_PENDING;
  return { code: 'proofs_pending', sentence: 'This ecash is tied up in an unfinished payment.' };
}

export function spentReason({ sealed }: TransferRecord): Reason {
  if (sealed) return { code: 'proofs_spent', sentence: 'This ecash has already been spent.' };
  return {
    code: 'proofs_spent',
    sentence: 'Another wallet with this key had already spent some of this money.',
    fix: 'Check the corrected balance and try again.',
  };
}

export function requireActive({ maySpend, signal }: Context): void {
  signal.throwIfAborted();
  const reason = maySpend?.();
  if (reason) throw problemFrom(reason);
}

export function requireSoundBooks(context: Context, mint: string): void {
  requireActive(context);
  context.proofStore.audit();
  const reason = haltReason(context.store, mint);
  if (reason) throw problemFrom(reason);
}

/** The keyset for new outputs, with its counter past whatever this key has done elsewhere. */
export async function readyKeyset(context: Context, mint: KnownMint): Promise<Keyset> {
  const keyset = await mint.active();
  await mint.keysOf(keyset.id);
  if (!keyset.restored) await scanKeyset(context, mint, keyset);
  return keyset;
}

export function recordAttempt(
  { store, proofStore, transfers }: Context,
  mint: KnownMint,
  transferId: number,
  keyset: Keyset,
  amounts: number[],
): Attempt {
  return store.transaction(() => {
    const sql = 'SELECT max(counter) + 1 AS next FROM wallet_proofs WHERE keyset = ?';
    const pastOurProofs = store.get<{ next: number | null }>(sql, keyset.id)?.next ?? 0;
    const stored = mint.nextCounter(keyset);
    if (stored < pastOurProofs) proofStore.halt(mint.url, 'a counter went backwards');
    const attempt = { keyset: keyset.id, counter: Math.max(stored, pastOurProofs), amounts };
    mint.setNextCounter(keyset, attempt.counter + amounts.length);
    transfers.update(transferId, { attempt });
    return attempt;
  });
}

/**
 * Forgets outputs that the mint will never sign. Their counters are given back, or a run of bad
 * payments would leave a gap that a restore from the key alone could not cross.
 */
export function dropAttempt({ store, transfers }: Context, transferId: number): void {
  const { attempt } = transfers.get(transferId);
  if (!attempt) return;
  store.transaction(() => {
    store.run(
      `UPDATE wallet_counters SET next = ? WHERE next = ?
       AND derivation IN (SELECT derivation FROM wallet_keysets WHERE id = ?)`,
      attempt.counter,
      attempt.counter + attempt.amounts.length,
      attempt.keyset,
    );
    transfers.update(transferId, { attempt: undefined });
  });
}

/**
 * Whether a refusal was the outputs' fault. Mints number their errors differently, so this looks
 * for itself. Check the inputs afterwards: an earlier request of ours may be what took them.
 */
export async function outputFault(
  context: Context,
  mint: KnownMint,
  attempt: Attempt,
  refusal: Refusal,
): Promise<'taken' | 'retired' | undefined> {
  const signed = await askSigned(mint, await deriveOutputs(context, attempt));
  if (signed.length > 0 || OUTPUTS_TAKEN.includes(refusal.mintCode)) return 'taken';
  await mint.refresh();
  return (await mint.get(attempt.keyset)).active ? undefined : 'retired';
}

export async function replaceOutputs(
  context: Context,
  mint: KnownMint,
  transferId: number,
  fault: 'taken' | 'retired',
): Promise<void> {
  if (fault === 'retired') return dropAttempt(context, transferId);
  context.transfers.update(transferId, { attempt: undefined });
  await catchUp(context, mint);
}
