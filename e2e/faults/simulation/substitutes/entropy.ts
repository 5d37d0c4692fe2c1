import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';

let draws = 0;
let nonceByte = 1;

/** Ids start over, and every nonce is this byte repeated, so that curve results can be remembered. */
export function resetEntropy(byte = 1) {
  draws = 0;
  nonceByte = byte;
}

globalThis.crypto.getRandomValues = (array) => array.fill(nonceByte);
crypto.randomBytes = (length) =>
  crypto.createHash('shake256', { outputLength: length }).update(`${draws++}`).digest();
crypto.randomUUID = () => `id-${draws++}`;
crypto.randomInt = (limit) => Math.floor(Math.random() * limit);
syncBuiltinESMExports();
