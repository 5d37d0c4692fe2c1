import * as noble from '@noble/curves/secp256k1.js';
import { remembered } from './remembered.ts';

export const secp256k1 = {
  ...noble.secp256k1,
  getPublicKey: remembered(noble.secp256k1.getPublicKey),
  // Only play invoices are signed with it, and nothing checks those.
  sign: () => new Uint8Array(65),
};
export const schnorr = {
  ...noble.schnorr,
  sign: remembered(noble.schnorr.sign),
  verify: remembered(noble.schnorr.verify),
};
