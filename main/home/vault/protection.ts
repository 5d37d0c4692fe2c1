// Turning protection on and off. The order of the writes keeps the home open after any crash.
import { existsSync, rmSync } from 'node:fs';
import { explainDiskError, syncFolder, writeFileDurably } from '../../platform/files.ts';
import { Problem } from '../../platform/problem.ts';
import type { Home } from '../home.ts';
import { readKey } from '../key.ts';
import { lockHome } from '../lock.ts';
import { BACKED_UP_AT } from '../archive/last-backup.ts';
import { keyFileText } from '../archive/layout.ts';
import type { Keys } from '../keys.ts';
import { createSigner } from '../../protocol/events.ts';
import { Store } from '../store/store.ts';
import { dataKeyOf, decrypt, encrypt } from './data-key.ts';
import type { Keychain } from '../../platform/keychain.ts';
import { requireStrongEnough } from '../../api/passphrase.ts';
import { wrap } from './passphrase.ts';
import { sealHeldStore } from './seal-store.ts';
import { vaultIfReadable, wrapInKeychain } from './unlock.ts';
import { readVault, type Vault, vaultFileOf, writeVault } from './vault-file.ts';
import type { Protection } from '../../api/views/key.ts';

interface Locks {
  passphrase: string;
  keychain?: Keychain;
}

export function protectionOf(home: Home): Protection {
  const vault = vaultIfReadable(home);
  return {
    passphrase: vault !== undefined,
    keychain: vault?.keychain !== undefined,
    plainKeyFile: existsSync(home.keyFile),
  };
}

export async function newVault(secretKey: Uint8Array, { passphrase, keychain }: Locks) {
  const dataKey = dataKeyOf(secretKey);
  return {
    pubkey: createSigner(secretKey).pubkey,
    secret_key: encrypt(dataKey, secretKey),
    passphrase: await wrap(dataKey, passphrase),
    keychain: keychain && (await wrapInKeychain(secretKey, keychain)),
    store_sealed: false,
  };
}

export function requireUnprotected(home: Home): void {
  if (!readVault(home)) return;
  throw new Problem('already_protected', 'This seat already has a passphrase.', {
    fix: 'Change it in Settings, or with "boxseat key passphrase".',
  });
}

/** Records that were sealed or archived with another key would be lost to their own. */
export function requireOwner(home: Home, store: Store, pubkey: string): void {
  if ((store.fact<string>('pubkey') ?? pubkey) === pubkey) return;
  throw new Problem('wrong_key', `The records in ${home.dir} belong to another key.`, {
    fix: 'Put that key back first.',
  });
}

/** The plain key file stays until `removePlainKey`. */
export async function protect(home: Home, { secretKey }: Keys, locks: Locks): Promise<void> {
  requireStrongEnough(locks.passphrase);
  const release = lockHome(home);
  try {
    requireUnprotected(home);
    const store = new Store(home.storeFile);
    try {
      requireOwner(home, store, createSigner(secretKey).pubkey);
    } finally {
      store.close();
    }
    writeVault(home, await newVault(secretKey, locks));
    sealHeldStore(home, secretKey);
  } finally {
    release();
  }
}

export async function changePassphrase(home: Home, keys: Keys, passphrase: string): Promise<void> {
  requireStrongEnough(passphrase);
  const wrapped = await wrap(dataKeyOf(keys.secretKey), passphrase);
  writeVault(home, { ...vaultOf(home, keys.secretKey), passphrase: wrapped });
}

/** What is sealed stays so, since the key file opens it. */
export async function unprotect(home: Home, { secretKey }: Keys): Promise<void> {
  vaultOf(home, secretKey);
  writeFileDurably(home.keyFile, keyFileText(secretKey));
  remove(vaultFileOf(home), home);
}

export function removePlainKey({ home, store }: { home: Home; store: Store }): void {
  if (!existsSync(home.keyFile)) return;
  vaultOf(home, readKey(home));
  if (!store.fact(BACKED_UP_AT)) {
    throw new Problem('no_backup', 'The key file stays until the seat has a verified backup.', {
      fix: 'Back it up in Settings, or run "boxseat export FILE".',
    });
  }
  remove(home.keyFile, home);
}

export function requireVault(home: Home): Vault {
  const vault = readVault(home);
  if (vault) return vault;
  throw new Problem('not_protected', 'This seat has no passphrase.', {
    fix: 'Give it one in Settings, or with "boxseat key protect".',
  });
}

function vaultOf(home: Home, secretKey: Uint8Array): Vault {
  const vault = requireVault(home);
  if (decrypt(dataKeyOf(secretKey), vault.secret_key)) return vault;
  throw new Problem(
    'wrong_key',
    `The key file and vault.json in ${home.dir} hold different keys.`,
    {
      fix: 'Move away the one that does not belong there.',
    },
  );
}

function remove(file: string, home: Home): void {
  try {
    rmSync(file);
    syncFolder(home.dir);
  } catch (error) {
    throw explainDiskError(error, file);
  }
}
