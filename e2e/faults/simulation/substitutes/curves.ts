import * as noble from '@noble/curves/secp256k1.js';
import { remembered } from './remembered.ts';

export const secp256k1 = {
  ...noble.secp256k1,
  getPublicKey: remembered(noble.secp256k1.getPublicKey),
};
export const schnorr = {
  ...noble.schnorr,
  sign: remembered(noble.schnorr.sign),
  verify: remembered(noble.schnorr.verify),
};
