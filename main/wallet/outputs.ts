// Secrets and blinded messages from the seed (NUT-13), and proofs from the mint's signatures.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { hashToCurve, OutputData, type SerializedBlindedSignature } from '@cashu/cashu-ts';
import { Problem } from '../platform/problem.ts';
import { walletSeed } from '../protocol/wallet-keys.ts';
import type { Context } from './context.ts';
import type { KnownMint } from './keysets.ts';
import type { NewProof } from './proof-store.ts';
import type { Attempt } from './transfers.ts';

const SLICE_MS = 8;

export interface Output {
  counter: number;
  data: OutputData;
}

export interface SignedOutput extends Output {
  signature: SerializedBlindedSignature;
}

/** Curve arithmetic takes milliseconds an item, and the window shares this thread. */
export async function mapInSlices<Item, Result>(
  items: Item[],
  convert: (item: Item, index: number) => Result | Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  let sliceStart = performance.now();
  for (const [index, item] of items.entries()) {
    results.push(await convert(item, index));
    if (performance.now() - sliceStart < SLICE_MS) continue;
    await nextTurn();
    sliceStart = performance.now();
  }
  return results;
}

export function pointOf(secret: string | Uint8Array): string {
  return hashToCurve(Buffer.from(secret)).toHex(true);
}

export function deriveOutputs({ secretKey }: Context, plan: Attempt): Promise<Output[]> {
  const seed = walletSeed(secretKey);
  return mapInSlices(plan.amounts, (amount, index) => {
    const counter = plan.counter + index;
    const data = OutputData.createSingleDeterministicData(amount, seed, counter, plan.keyset);
    return { counter, data };
  });
}

export function messagesOf(outputs: Output[]) {
  return outputs.map(({ data }) => data.blindedMessage);
}

/** Swaps and melts answer in the order asked. */
export function pairInOrder(outputs: Output[], signatures: SerializedBlindedSignature[]) {
  return outputs.flatMap((output, index): SignedOutput[] => {
    const signature = signatures[index];
    return signature ? [{ ...output, signature }] : [];
  });
}

/** Those of the outputs that the mint has ever signed (NUT-09). */
export function askSigned(mint: KnownMint, outputs: Output[]): Promise<SignedOutput[]> {
  return mint.api.ask(async (client) => {
    const answer = await client.restore({ outputs: messagesOf(outputs) });
    const byMessage = new Map(answer.outputs.map(({ B_ }, n) => [B_, answer.signatures[n]]));
    const signed = outputs.flatMap((output) => {
      const signature = byMessage.get(output.data.blindedMessage.B_);
      return signature ? [{ ...output, signature }] : [];
    });
    // An answer that does not add up must not pass for "never signed".
    if (signed.length === byMessage.size && answer.signatures.length === answer.outputs.length)
      return signed;
    throw new Error('its signatures do not match the outputs that were asked about');
  });
}

/** cashu-ts checks each DLEQ proof (NUT-12) as it unblinds. */
export function unblind(mint: KnownMint, signed: SignedOutput[]): Promise<NewProof[]> {
  return mapInSlices(signed, async ({ counter, data, signature }) => {
    const keys = await mint.keysOf(signature.id);
    try {
      const { id, amount, secret, C, dleq } = data.toProof(signature, keys);
      const proof = { id, amount: amount.toNumber(), secret, C, dleq };
      // Change may be signed with a newer keyset. The counter is not one of that keyset's then.
      return { y: pointOf(secret), counter: id === data.blindedMessage.id ? counter : -1, proof };
    } catch (cause) {
      const sentence = `The mint at ${mint.api.host} gave a signature that does not verify.`;
      const fix = 'The wallet keeps asking for a good one. If this lasts, stop using the mint.';
      throw new Problem('bad_signature', sentence, { fix, cause });
    }
  });
}
