import { createHash } from 'node:crypto';
import type { PaymentPayload } from '../protocol/job.ts';

/** A proof as plain JSON. */
export type Ecash = PaymentPayload['proofs'][number] & { witness?: string };

export function totalOf(proofs: { amount: number }[]): number {
  return proofs.reduce((sum, { amount }) => sum + amount, 0);
}

/** NUT-02. */
export function inputFee(inputs: { feePpk: number }[]): number {
  return Math.ceil(inputs.reduce((sum, { feePpk }) => sum + feePpk, 0) / 1000);
}

/** The same for the same proofs in any order. A forged copy differs, so it cannot shadow them. */
export function fingerprintOf(mint: string, proofs: Ecash[]): string {
  const lines = proofs.map(({ id, amount, secret, C }) => JSON.stringify([id, amount, secret, C]));
  return createHash('sha256')
    .update([mint, ...lines.sort()].join('\n'))
    .digest('hex');
}

/** Few proofs that are worth at least `sats` after their own input fee, with little to spare. */
export function selectProofs<Proof extends { amount: number; feePpk: number }>(
  proofs: Proof[],
  sats: number,
): Proof[] | undefined {
  const worth = ({ amount, feePpk }: Proof) => amount * 1000 - feePpk;
  const largestFirst = proofs.filter((one) => worth(one) > 0).sort((a, b) => worth(b) - worth(a));
  const chosen: Proof[] = [];
  let missing = sats * 1000;
  let lastResort: Proof[] | undefined;
  for (const proof of largestFirst) {
    if (worth(proof) >= missing) {
      lastResort = [...chosen, proof];
      if (worth(proof) - missing < 1000) break;
    } else {
      chosen.push(proof);
      missing -= worth(proof);
    }
  }
  return lastResort;
}
