import { createRedactor, type Redact } from '../common/redact.ts';
import type { Home } from '../config/home.ts';
import { readKey } from '../config/key.ts';
import { type Cipher, noCipher } from '../store/cipher.ts';

export interface Keys {
  secretKey: Uint8Array;
  cipher: Cipher;
}

export function plainKeys(home: Home): Keys {
  return { secretKey: readKey(home), cipher: noCipher };
}

export function redactorFor(home: Home, keys?: Keys): Redact {
  const secrets = keys ? [Buffer.from(keys.secretKey).toString('hex')] : [];
  return createRedactor({ secrets, folders: { [home.dir]: '<home>' } });
}
