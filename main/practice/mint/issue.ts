import { Amount, OutputData } from '@cashu/cashu-ts';
import type { PaymentPayload } from '../../protocol/job.ts';
import type { Mint } from './mint.ts';

/** New play money that adds up to `sats`, locked to a Nostr key as a buyer locks a payment. */
export function issueProofs(mint: Mint, sats: number, lockTo?: string): PaymentPayload['proofs'] {
  const keyset = mint.active;
  const outputs = lockTo
    ? OutputData.createP2PKData({ pubkey: `02${lockTo}` }, sats, keyset)
    : OutputData.createRandomData(sats, keyset);
  return outputs.map((output) => {
    const amount = output.blindedMessage.amount.toNumber();
    const signature = keyset.sign({ ...output.blindedMessage, amount });
    return { ...output.toProof({ ...signature, amount: Amount.from(amount) }, keyset), amount };
  });
}
