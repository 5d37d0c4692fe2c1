import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { Problem } from '../../platform/problem.ts';
import type { Cipher } from '../store/cipher.ts';

const NONCE_BYTES = 12;
const TAG_BYTES = 16;
// Neither ecash, which is JSON, nor a model key, which has no spaces, can begin like this.
const SEALED = 'aes-256-gcm ';

/** It follows from the seat's key, so that a copy of that key opens everything with no vault. */
export function dataKeyOf(secretKey: Uint8Array): Buffer {
  return Buffer.from(hkdfSync('sha256', secretKey, '', 'boxseat data key', 32));
}

export function encrypt(key: Uint8Array, plain: Uint8Array): string {
  const nonce = randomBytes(NONCE_BYTES);
  const aes = createCipheriv('aes-256-gcm', key, nonce);
  const body = Buffer.concat([aes.update(plain), aes.final()]);
  return Buffer.concat([nonce, aes.getAuthTag(), body]).toString('base64');
}

/** Undefined for another key or changed bytes. */
export function decrypt(key: Uint8Array, encrypted: string): Buffer | undefined {
  const bytes = Buffer.from(encrypted, 'base64');
  const bodyStart = NONCE_BYTES + TAG_BYTES;
  try {
    const nonce = bytes.subarray(0, NONCE_BYTES);
    const aes = createDecipheriv('aes-256-gcm', key, nonce, { authTagLength: TAG_BYTES });
    aes.setAuthTag(bytes.subarray(NONCE_BYTES, bodyStart));
    return Buffer.concat([aes.update(bytes.subarray(bodyStart)), aes.final()]);
  } catch {
    return undefined;
  }
}

/** Opens sealed and plain values alike, so a store that is between the two is never unreadable. */
export function cipherFor(secretKey: Uint8Array, seals: () => boolean): Cipher {
  const key = dataKeyOf(secretKey);
  return {
    seal: (text) => (seals() ? SEALED + encrypt(key, Buffer.from(text)) : text),
    open(stored) {
      if (!stored.startsWith(SEALED)) return stored;
      const plain = decrypt(key, stored.slice(SEALED.length));
      if (plain) return plain.toString();
      throw new Problem('store_damaged', "A sealed record does not open with this seat's key.", {
        fix: 'Import your latest backup into a new home.',
      });
    },
  };
}
