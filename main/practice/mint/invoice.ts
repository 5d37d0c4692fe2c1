import { createHash, randomBytes } from 'node:crypto';
import { secp256k1 } from '@noble/curves/secp256k1.js';
import { bech32 } from '@scure/base';

const FIELD = { paymentHash: 1, expiry: 6, description: 13, paymentSecret: 16 };

function numberWords(value: number, length: number): number[] {
  return Array.from(value.toString(32).padStart(length, '0'), (digit) => parseInt(digit, 32));
}

function field(type: number, words: number[]): number[] {
  return [type, ...numberWords(words.length, 2), ...words];
}

function paddedBytes(words: number[]): Uint8Array {
  const bits = words.map((word) => word.toString(2).padStart(5, '0')).join('');
  return Uint8Array.from(bits.match(/.{1,8}/g) ?? [], (byte) => parseInt(byte.padEnd(8, '0'), 2));
}

/** A signed BOLT 11 invoice. It is for regtest, so no real wallet pays it. */
export function playInvoice({ sats = 0, now = Date.now(), expirySecs = 3600 }): string {
  const prefix = sats > 0 ? `lnbcrt${sats * 10}n` : 'lnbcrt';
  const words = [
    ...numberWords(Math.floor(now / 1000), 7),
    ...field(FIELD.paymentHash, bech32.toWords(randomBytes(32))),
    ...field(FIELD.paymentSecret, bech32.toWords(randomBytes(32))),
    ...field(FIELD.description, bech32.toWords(Buffer.from('Play money'))),
    ...field(FIELD.expiry, numberWords(expirySecs, 1)),
  ];
  const digest = createHash('sha256').update(prefix).update(paddedBytes(words)).digest();
  const signed = secp256k1.sign(digest, randomBytes(32), { prehash: false, format: 'recovered' });
  // BOLT 11 puts the recovery byte last.
  const signature = Buffer.concat([signed.subarray(1), signed.subarray(0, 1)]);
  return bech32.encode(prefix, [...words, ...bech32.toWords(signature)], false);
}
