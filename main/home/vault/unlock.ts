import { existsSync } from 'node:fs';
import { Problem } from '../../platform/problem.ts';
import type { Home } from '../home.ts';
import { readKey } from '../key.ts';
import { dataKeyOf, decrypt } from './data-key.ts';
import type { Keychain } from '../../platform/keychain.ts';
import { unwrap } from './passphrase.ts';
import { sealStore } from './seal-store.ts';
import { damagedVault, readVault, type Vault, writeVault } from './vault-file.ts';

export interface Openers {
  keychain?: Keychain;
  /** Called only when nothing else opens the home. */
  passphrase?: () => Promise<string>;
}

/** The seat's key, from the plain file, else the keychain, else the passphrase. */
export async function openVault(home: Home, openers: Openers): Promise<Uint8Array> {
  const hasPlainKey = existsSync(home.keyFile);
  const vault = hasPlainKey ? vaultIfReadable(home) : readVault(home);
  if (!vault) return readKey(home);
  const { keychain, passphrase } = openers;
  const remembered = keychain && (await fromKeychain(vault, keychain));
  const secretKey = hasPlainKey
    ? readKey(home)
    : (remembered ?? (await fromPassphrase(home, vault, passphrase)));
  // A stranger's key file is refused when the store is opened, and must change nothing here.
  if (!decrypt(dataKeyOf(secretKey), vault.secret_key)) return secretKey;
  try {
    if (!vault.store_sealed) sealStore(home, secretKey);
    const wrapped = keychain && !remembered && (await wrapInKeychain(secretKey, keychain));
    if (wrapped) writeVault(home, { ...(readVault(home) ?? vault), keychain: wrapped });
  } catch (error) {
    // A home that is in use or read-only still opens, and the next opening tries again.
    if (!(error instanceof Problem)) throw error;
  }
  return secretKey;
}

/** A plain key file works whatever has become of the vault. */
export function vaultIfReadable(home: Home): Vault | undefined {
  try {
    return readVault(home);
  } catch {
    return undefined;
  }
}

/** Undefined if the keychain refuses, which leaves the passphrase. */
export async function wrapInKeychain(secretKey: Uint8Array, keychain: Keychain) {
  try {
    return (await keychain.encrypt(dataKeyOf(secretKey).toString('hex'))).toString('base64');
  } catch {
    return undefined;
  }
}

async function fromKeychain(vault: Vault, keychain: Keychain): Promise<Buffer | undefined> {
  if (!vault.keychain) return undefined;
  try {
    const dataKey = await keychain.decrypt(Buffer.from(vault.keychain, 'base64'));
    return decrypt(Buffer.from(dataKey, 'hex'), vault.secret_key);
  } catch {
    return undefined;
  }
}

async function fromPassphrase(home: Home, vault: Vault, ask: Openers['passphrase']) {
  if (!ask) throw locked(home);
  const secretKey = decrypt(await unwrap(vault.passphrase, await ask()), vault.secret_key);
  if (!secretKey) throw damagedVault(home);
  return secretKey;
}

export function locked(home: Home): Problem {
  return new Problem('locked', `The seat in ${home.dir} is protected by a passphrase.`, {
    fix: 'Enter it in the app or at a terminal, or pass it with --passphrase-fd.',
  });
}
