import { reasonOf } from '../../platform/problem.ts';
import { writeFileDurably } from '../../platform/files.ts';
import type { Home } from '../../home/home.ts';
import { loadConfig } from '../../home/config/load.ts';
import { quickCheck } from '../../home/store/integrity.ts';
import { Store } from '../../home/store/store.ts';
import { newVault } from '../../home/vault/protection.ts';
import { sealHeldStore } from '../../home/vault/seal-store.ts';
import type { Openers } from '../../home/vault/unlock.ts';
import { writeVault } from '../../home/vault/vault-file.ts';
import { feeOwed } from '../../wallet/books.ts';
import { recordBackupImport, recordImport } from '../../wallet/imported.ts';
import { keyFileText } from '../../home/archive/layout.ts';
import { damaged, type Manifest, tooNew } from '../../home/archive/manifest.ts';
import { type Opened, readArchive } from '../../home/archive/read-archive.ts';

/** Unpacks and verifies an archive into `draft`. */
export async function draftFromArchive(
  file: string,
  draft: Home,
  { passphrase: ask, keychain }: Openers & Required<Pick<Openers, 'passphrase'>>,
): Promise<Opened & { notes: string[] }> {
  let passphrase = '';
  const opened = await readArchive(file, async () => (passphrase = await ask()), draft.dir);
  const { manifest, secretKey } = opened;
  if ((await quickCheck(draft.storeFile).catch(() => '')) !== 'ok') {
    throw damaged('its store is not intact');
  }
  prepareStore(draft, manifest);

  const notes: string[] = [];
  if (manifest.protected) {
    writeVault(draft, await newVault(secretKey, { passphrase, keychain }));
    sealHeldStore(draft, secretKey);
    notes.push("The seat is protected, now by the archive's passphrase.");
  } else writeFileDurably(draft.keyFile, keyFileText(secretKey));
  if (manifest.purpose === 'backup') {
    const day = new Date(manifest.created_at).toISOString().slice(0, 10);
    notes.push(`This is a backup of ${day}. Do not run the seat that it came from as well.`);
  }
  notes.push("Agents and their sign-ins belong to a computer: run the doctor to check this one's.");
  return { ...opened, notes };
}

function prepareStore(draft: Home, { pubkey, purpose }: Manifest): void {
  const { config } = loadConfig(draft);
  let store: Store | undefined;
  try {
    store = new Store(draft.storeFile);
    const owner = store.fact<string>('pubkey') ?? pubkey;
    if (owner !== pubkey) throw damaged('its store belongs to another key');
    recordImport(store, config);
    if (purpose === 'backup') recordBackupImport(store, feeOwed(store));
  } catch (error) {
    throw reasonOf(error).code === 'store_too_new' ? tooNew() : error;
  } finally {
    store?.close();
  }
}
