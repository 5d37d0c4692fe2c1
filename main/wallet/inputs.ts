import {
  Amount,
  isP2PKSpendAuthorised,
  pointFromHex,
  type Proof,
  signP2PKProofs,
} from '@cashu/cashu-ts';
import { p2pkSecret } from '../protocol/wallet-keys.ts';
import { Final } from './attempts.ts';
import type { Context } from './context.ts';
import { type Ecash, inputFee, totalOf } from './ecash.ts';
import type { KnownMint } from './keysets.ts';
import { mapInSlices, pointOf } from './outputs.ts';
import { MOST_INPUTS } from './proof-store.ts';
import type { TransferRecord } from './transfers.ts';

export interface Inputs {
  /** Ready for the mint, with witnesses. */
  proofs: Proof[];
  ys: string[];
  totalSats: number;
  feeSats: number;
}

const invalid = (sentence: string) => new Final({ code: 'proofs_invalid', sentence });

/** What a transfer spends: the ecash that someone gave us, or the proofs reserved for it. */
export async function inputsOf(
  { cipher, proofStore, secretKey }: Context,
  mint: KnownMint,
  { id, sealed }: TransferRecord,
): Promise<Inputs> {
  const ecash = sealed ? (JSON.parse(cipher.open(sealed)) as Ecash[]) : proofStore.reserved(id);
  if (ecash.length > MOST_INPUTS) throw invalid(`It has more than ${MOST_INPUTS} proofs.`);
  if (new Set(ecash.map(({ secret }) => secret)).size < ecash.length) {
    throw invalid('It holds the same proof twice.');
  }
  const key = p2pkSecret(secretKey);
  const inputs = await mapInSlices(ecash, async (one) => {
    const keyset = await mint.find(one.id);
    if (!keyset) {
      const sentence = `The mint at ${mint.api.host} does not know this ecash as sats.`;
      throw new Final({ code: 'keyset_unknown', sentence });
    }
    const proof = unlocked({ ...one, id: keyset.id }, key);
    return { proof, y: pointOf(one.secret), feePpk: keyset.feePpk };
  });
  return {
    proofs: inputs.map(({ proof }) => proof),
    ys: inputs.map(({ y }) => y),
    totalSats: totalOf(ecash),
    feeSats: inputFee(inputs),
  };
}

function unlocked({ id, amount, secret, C, witness }: Ecash, key: string): Proof {
  let proof: Proof;
  try {
    pointFromHex(C);
    proof = { id, amount: Amount.from(amount), secret, C, witness };
    if (!/^\s*\[\s*"P2PK"/.test(secret)) return proof;
    [proof = proof] = signP2PKProofs([proof], key);
    if (isP2PKSpendAuthorised(proof)) return { ...proof, witness: witnessText(proof.witness) };
  } catch {
    throw invalid('It is not well-formed ecash.');
  }
  throw new Final({ code: 'proofs_locked', sentence: "This seat's key does not open its lock." });
}

export function witnessText(witness: Proof['witness']): string | undefined {
  return typeof witness === 'object' ? JSON.stringify(witness) : witness;
}
