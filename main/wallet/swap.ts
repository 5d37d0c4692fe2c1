// Redeeming, receiving, sending and merging: each is one swap (NUT-03), settled from the mint's
// own answer, or from its state when that answer was lost.
import { splitAmount } from '@cashu/cashu-ts';
import { problemFrom } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import {
  dropAttempt,
  Final,
  MOST_ROUNDS,
  outputFault,
  pendingReason,
  readyKeyset,
  recordAttempt,
  replaceOutputs,
  requireActive,
  requireSoundBooks,
  spentReason,
  STILL_PENDING,
} from './attempts.ts';
import type { Context } from './context.ts';
import { type Ecash, totalOf } from './ecash.ts';
import { ALREADY_PAID } from './inbox.ts';
import { type Inputs, inputsOf } from './inputs.ts';
import type { KnownMint } from './keysets.ts';
import { type ProofState, Refusal } from './mint-api.ts';
import {
  askSigned,
  deriveOutputs,
  messagesOf,
  pairInOrder,
  type SignedOutput,
  unblind,
} from './outputs.ts';
import type { NewProof } from './proof-store.ts';
import type { Attempt, TransferRecord } from './transfers.ts';

/** Proof verification failed, as newer and older mints number it. */
const PROOFS_INVALID = [10001, 10003];
/** A mint says no to its own passing faults too, so other refusals are retried for a while. */
const PATIENCE_MS = 3_600_000;

export async function advanceSwap(context: Context, mint: KnownMint, id: number): Promise<void> {
  const { transfers, clock } = context;
  const transfer = transfers.get(id);
  if (!transfer.attempt) requireOnlyPayment(context, transfer);
  const inputs = await inputsOf(context, mint, transfer);
  if (await settledEarlier(context, mint, id, inputs)) return;

  for (let round = 0; round < MOST_ROUNDS; round++) {
    const earlier = transfers.get(id).attempt;
    const attempt = earlier ?? (await planOutputs(context, mint, id, inputs));
    const outputs = await deriveOutputs(context, attempt);
    if (transfer.sealed) requireActive(context);
    else requireSoundBooks(context, mint.url);
    try {
      const request = { inputs: inputs.proofs, outputs: messagesOf(outputs) };
      const { signatures } = await mint.api.ask((client) => client.swap(request));
      return await settle(context, mint, id, inputs, pairInOrder(outputs, signatures));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const fault = await outputFault(context, mint, attempt, error);
      if (await settledEarlier(context, mint, id, inputs)) return;
      if (fault) {
        await replaceOutputs(context, mint, id, fault);
        continue;
      }
      const sentence = error.message;
      if (PROOFS_INVALID.includes(error.mintCode)) {
        throw new Final({ code: 'proofs_invalid', sentence });
      }
      const tooLong = clock.now() - transfer.at > PATIENCE_MS;
      if (tooLong) throw new Final({ code: error.code, sentence });
      // An earlier request with these outputs may still be on its way.
      if (!earlier) dropAttempt(context, id);
      throw error;
    }
  }
  throw problemFrom(STILL_PENDING);
}

/** False while the inputs are unspent. Spent ones are ours only if our outputs were signed. */
async function settledEarlier(context: Context, mint: KnownMint, id: number, inputs: Inputs) {
  const transfer = context.transfers.get(id);
  const { attempt } = transfer;
  let states = await mint.api.states(inputs.ys);
  const isMixed = () => states.includes('SPENT') && states.includes('UNSPENT');
  // Our own request may have landed while the states were being read.
  if (attempt && isMixed()) states = await mint.api.states(inputs.ys);
  if (states.includes('PENDING')) throw problemFrom(pendingReason(transfer));
  if (!states.includes('SPENT')) return false;
  if (isMixed() && transfer.kind === 'payment') throw holdUnspentPart(context, transfer, states);
  if (!attempt || isMixed()) throw new Final(spentReason(transfer));
  const signed = await askSigned(mint, await deriveOutputs(context, attempt));
  const asPlanned = ({ data, signature }: SignedOutput) =>
    signature.amount.equals(data.blindedMessage.amount);
  if (signed.length === 0 || !signed.every(asPlanned)) throw new Final(spentReason(transfer));
  if (signed.length < attempt.amounts.length) throw problemFrom(STILL_PENDING);
  await settle(context, mint, id, inputs, signed);
  return true;
}

/** What is left no longer pays the job, but its sender cannot take it back. */
function holdUnspentPart(
  context: Context,
  { id, sealed = '[]', terms }: TransferRecord,
  states: ProofState[],
): Final {
  const { store, cipher, transfers } = context;
  const all = JSON.parse(cipher.open(sealed)) as Ecash[];
  const left = all.filter((_, index) => states[index] === 'UNSPENT');
  const reason = {
    code: 'partly_spent',
    sentence: `Of its ${count(totalOf(all), 'sat')}, ${totalOf(all) - totalOf(left)} had already been spent.`,
    fix: 'Redeem it to keep the rest.',
  };
  store.transaction(() => {
    dropAttempt(context, id);
    transfers.update(id, {
      sats: totalOf(left),
      sealed: cipher.seal(JSON.stringify(left)),
      terms: { ...terms, job: undefined },
    });
  });
  return new Final(reason);
}

/** A job's second payment waits for the first one's outcome, and is held if that was good. */
function requireOnlyPayment({ credits, transfers }: Context, transfer: TransferRecord): void {
  const { id, offerId, terms } = transfer;
  if (!offerId || !terms.job || terms.byHand) return;
  if (credits.isPaidInFull(offerId)) throw new Final(ALREADY_PAID);
  const isRival = (other: TransferRecord) =>
    other.id !== id && other.offerId === offerId && other.terms.job && other.attempt;
  if (transfers.pending().some(isRival)) {
    const sentence = 'Another payment for this job is being redeemed.';
    throw problemFrom({ code: 'job_being_paid', sentence });
  }
}

async function planOutputs(
  context: Context,
  mint: KnownMint,
  id: number,
  { totalSats, feeSats }: Inputs,
): Promise<Attempt> {
  const keyset = await readyKeyset(context, mint);
  const { keys } = await mint.keysOf(keyset.id);
  const transfer = context.transfers.get(id);
  const sent = transfer.kind === 'send' ? transfer.sats : 0;
  const kept = totalSats - feeSats - sent;
  if (kept < 0 || kept + sent === 0) {
    const sentence = `The mint's fee of ${count(feeSats, 'sat')} would take all of it.`;
    throw new Final({ code: 'below_mint_fee', sentence });
  }
  // In one order, so that the mint cannot tell the sent part from the change.
  const amounts = [...splitAmount(sent, keys), ...splitAmount(kept, keys)]
    .map((amount) => amount.toNumber())
    .sort((a, b) => a - b);
  requireOnlyPayment(context, transfer);
  return recordAttempt(context, mint, id, keyset, amounts);
}

async function settle(
  context: Context,
  mint: KnownMint,
  id: number,
  inputs: Inputs,
  signed: SignedOutput[],
): Promise<void> {
  const { store, proofStore, transfers, credits } = context;
  const proofs = await unblind(mint, signed);
  const { kind, sats, sealed, attempt } = transfers.get(id);
  const plannedSats = attempt?.amounts.reduce((sum, amount) => sum + amount, 0) ?? 0;
  if (totalOf(proofs.map(({ proof }) => proof)) !== plannedSats) {
    const sentence = `The mint at ${mint.api.host} did not sign the amounts that were asked for.`;
    throw problemFrom({ code: 'bad_signature', sentence });
  }
  const feeSats = inputs.totalSats - plannedSats;
  const sent = kind === 'send' ? addingUpTo(proofs, sats) : [];
  store.transaction(() => {
    const ownSats = sealed ? takeOwn(context, mint.url, inputs.ys) : 0;
    proofStore.removeReserved(id);
    proofStore.add(mint.url, sent, id);
    proofStore.add(
      mint.url,
      proofs.filter((proof) => !sent.includes(proof)),
    );
    proofStore.book(mint.url, (sealed ? sats : 0) - ownSats - feeSats);
    const state = kind === 'send' ? 'unclaimed' : 'done';
    const cleared = { sealed: undefined, attempt: undefined, reason: undefined };
    credits.add(transfers.update(id, { state, feeSats, ...cleared }));
  });
}

function addingUpTo(proofs: NewProof[], sats: number): NewProof[] {
  let missing = sats;
  return proofs.toReversed().filter(({ proof }) => {
    if (proof.amount > missing) return false;
    missing -= proof.amount;
    return true;
  });
}

/** A token that we receive may be one that we sent, or that a restore has already counted. */
function takeOwn({ proofStore, transfers }: Context, mint: string, ys: string[]): number {
  let sats = 0;
  for (const y of ys) {
    const own = proofStore.find(y);
    if (own?.mint !== mint) continue;
    if (own.reservedBy !== null) {
      if (transfers.get(own.reservedBy).state !== 'unclaimed') continue;
      if (proofStore.reserved(own.reservedBy).length === 1) {
        transfers.update(own.reservedBy, { state: 'taken_back' });
      }
    }
    proofStore.remove([y]);
    sats += own.sats;
  }
  return sats;
}
