import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Problem } from '../../platform/problem.ts';
import type { Home } from '../home.ts';
import { lockHome } from '../lock.ts';
import { snapshotsDir } from '../archive/layout.ts';
import type { Cipher } from '../store/cipher.ts';
import { Store } from '../store/store.ts';
import { resealWallet } from './reseal-wallet.ts';
import { cipherFor } from './data-key.ts';
import { readVault, writeVault } from './vault-file.ts';

/** Rewrites every secret in the store through `cipher`, all of them or none. */
export function reseal(store: Store, cipher: Cipher): void {
  store.transaction(() => {
    resealWallet(store, cipher, cipher);
    const sql = "SELECT name FROM facts WHERE name GLOB 'model_key:*'";
    for (const { name } of store.all<{ name: string }>(sql)) {
      store.setFact(name, cipher.seal(cipher.open(store.fact<string>(name) ?? '')));
    }
  });
}

/** Leaves no plain secret in the store, its log or a copy of it. It can be run again. */
export function sealHeldStore(home: Home, secretKey: Uint8Array): void {
  if (existsSync(home.storeFile)) {
    const store = new Store(home.storeFile);
    try {
      reseal(
        store,
        cipherFor(secretKey, () => true),
      );
      store.get('VACUUM');
      if (store.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy) {
        throw new Problem('home_in_use', 'Another program is reading the store.', {
          fix: 'Close it. Protection is completed when the seat is next opened.',
        });
      }
    } finally {
      store.close();
    }
  }
  const isOldCopy = (name: string) => name.startsWith(`${basename(home.storeFile)}.format-`);
  for (const name of readdirSync(home.dir).filter(isOldCopy)) rmSync(join(home.dir, name));
  rmSync(snapshotsDir(home), { recursive: true, force: true });
  const vault = readVault(home);
  if (vault) writeVault(home, { ...vault, store_sealed: true });
}

export function sealStore(home: Home, secretKey: Uint8Array): void {
  const release = lockHome(home);
  try {
    sealHeldStore(home, secretKey);
  } finally {
    release();
  }
}
