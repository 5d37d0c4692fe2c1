import { secp256k1 } from '@noble/curves/secp256k1.js';
import { sha256 } from './hashes.ts';

/** The NUT-13 seed. It is the reference's rule, so one key restores the same wallet in both. */
export function walletSeed(secretKey: Uint8Array): Uint8Array {
  return new Uint8Array([...secretKey, ...sha256(secretKey)]);
}

/** A payment is locked to `02` and the seat's key, so a key with an odd y must be negated. */
export function p2pkSecret(secretKey: Uint8Array): string {
  const { Fn } = secp256k1.Point;
  const scalar = Fn.fromBytes(secretKey);
  const isEven = secp256k1.getPublicKey(secretKey)[0] === 2;
  return Buffer.from(Fn.toBytes(isEven ? scalar : Fn.neg(scalar))).toString('hex');
}
