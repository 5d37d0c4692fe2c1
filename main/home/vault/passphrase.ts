import { randomBytes, scrypt } from 'node:crypto';
import { Problem } from '../../platform/problem.ts';
import { asTypedAnywhere } from '../../api/passphrase.ts';
import { decrypt, encrypt } from './data-key.ts';

/** scrypt's N is 2 to this power, which takes 128 MiB. */
export const WORK_FACTOR = 17;

export interface PassphraseWrap {
  salt: string;
  work_factor: number;
  wrapped: string;
}

function stretch(passphrase: string, salt: string, workFactor: number): Promise<Buffer> {
  const cost = { N: 2 ** workFactor, r: 8, p: 1, maxmem: 2 ** (workFactor + 11) };
  return new Promise((resolve, reject) => {
    scrypt(asTypedAnywhere(passphrase), Buffer.from(salt, 'base64'), 32, cost, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

export async function wrap(dataKey: Uint8Array, passphrase: string): Promise<PassphraseWrap> {
  const salt = randomBytes(16).toString('base64');
  const wrapped = encrypt(await stretch(passphrase, salt, WORK_FACTOR), dataKey);
  return { salt, work_factor: WORK_FACTOR, wrapped };
}

export async function unwrap(stored: PassphraseWrap, passphrase: string): Promise<Buffer> {
  const key = await stretch(passphrase, stored.salt, stored.work_factor);
  const dataKey = decrypt(key, stored.wrapped);
  if (dataKey) return dataKey;
  throw new Problem('wrong_passphrase', "That is not this seat's passphrase.", {
    fix: 'Try again. If it is lost, import a backup into a new home.',
  });
}
