import { createHmac } from 'node:crypto';
import {
  createBlindSignature,
  createDLEQProof,
  deriveKeysetId,
  getPubKeyFromPrivKey,
  hashToCurve,
  MintOperationError,
  pointFromHex,
} from '@cashu/cashu-ts';
import { bytesToHex } from '@noble/hashes/utils.js';

const DENOMINATIONS = Array.from({ length: 24 }, (_, power) => 2 ** power);

export interface KeysetRecipe {
  seed: string;
  inputFeePpk: number;
  /** Unix seconds. */
  finalExpiry?: number;
}

export interface Output {
  amount: number;
  id: string;
  B_: string;
}

export type Signature = ReturnType<Keyset['sign']>;

/** One key for each denomination (NUT-01), and what is done with them. */
export class Keyset {
  readonly id: string;
  readonly keys: Record<string, string>;
  readonly inputFeePpk: number;
  readonly finalExpiry?: number;
  readonly #seed: string;

  constructor({ seed, inputFeePpk, finalExpiry }: KeysetRecipe) {
    this.#seed = seed;
    this.inputFeePpk = inputFeePpk;
    this.finalExpiry = finalExpiry;
    this.keys = Object.fromEntries(
      DENOMINATIONS.map((sats) => [sats, bytesToHex(getPubKeyFromPrivKey(this.#keyFor(sats)))]),
    );
    this.id = deriveKeysetId(this.keys, {
      versionByte: 1,
      unit: 'sat',
      input_fee_ppk: inputFeePpk,
      expiry: finalExpiry,
    });
  }

  sign({ amount, B_ }: Output) {
    const key = this.#keyFor(amount);
    const blinded = pointFromHex(B_);
    const { e, s } = createDLEQProof(blinded, key);
    const C_ = createBlindSignature(blinded, key, this.id).C_.toHex(true);
    return { id: this.id, amount, C_, dleq: { e: bytesToHex(e), s: bytesToHex(s) } };
  }

  hasSigned(proof: { amount: number; secret: string; C: string }): boolean {
    const point = hashToCurve(Buffer.from(proof.secret));
    const { C_ } = createBlindSignature(point, this.#keyFor(proof.amount), this.id);
    return C_.toHex(true) === proof.C;
  }

  #keyFor(amount: number): Uint8Array {
    if (!DENOMINATIONS.includes(amount)) {
      throw new MintOperationError(11006, `There is no key for ${amount} sats.`);
    }
    return createHmac('sha256', this.#seed).update(String(amount)).digest();
  }
}
