import { existsSync } from 'node:fs';
import { createRedactor, type Redact } from '../platform/redact.ts';
import type { Home } from './home.ts';
import { readKey } from './key.ts';
import { finishImport, hasUnfinishedImport } from './archive/activate.ts';
import { createSigner } from '../protocol/events.ts';
import type { Cipher } from './store/cipher.ts';
import { cipherFor } from './vault/data-key.ts';
import { locked, type Openers, openVault } from './vault/unlock.ts';
import { readVault, vaultFileOf } from './vault/vault-file.ts';

export interface Keys {
  secretKey: Uint8Array;
  cipher: Cipher;
}

export function holdsSeat(home: Home): boolean {
  const files = [home.keyFile, vaultFileOf(home), home.storeFile];
  return files.some((file) => existsSync(file)) || hasUnfinishedImport(home);
}

export function keysOf(home: Home, secretKey: Uint8Array): Keys {
  return { secretKey, cipher: cipherFor(secretKey, () => existsSync(vaultFileOf(home))) };
}

/** Also finishes an import, or the turning on of protection, that a crash cut short. */
export async function unlockHome(home: Home, openers: Openers = {}): Promise<Keys> {
  finishImport(home);
  return keysOf(home, await openVault(home, openers));
}

export function plainKeys(home: Home): Keys {
  finishImport(home);
  if (!existsSync(home.keyFile) && readVault(home)) throw locked(home);
  return keysOf(home, readKey(home));
}

/** Needs no passphrase. */
export function pubkeyOf(home: Home): string {
  finishImport(home);
  const vault = existsSync(home.keyFile) ? undefined : readVault(home);
  return vault?.pubkey ?? createSigner(readKey(home)).pubkey;
}

export function redactorFor(home: Home, keys?: Keys): Redact {
  const secrets = keys ? [Buffer.from(keys.secretKey).toString('hex')] : [];
  return createRedactor({ secrets, folders: { [home.dir]: '<home>' } });
}
