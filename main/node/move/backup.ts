import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import app from '../../../package.json' with { type: 'json' };
import type { Clock } from '../../platform/clock.ts';
import { explainDiskError } from '../../platform/files.ts';
import type { Home } from '../../home/home.ts';
import { loadConfig } from '../../home/config/load.ts';
import { recordBackup } from '../../home/archive/last-backup.ts';
import type { Keys } from '../../home/keys.ts';
import { createSigner } from '../../protocol/events.ts';
import { RETIRED } from '../../market/timers.ts';
import { Store } from '../../home/store/store.ts';
import { requireStrongEnough } from '../../api/passphrase.ts';
import { protectionOf, requireOwner } from '../../home/vault/protection.ts';
import * as place from '../../home/archive/destination.ts';
import { keyFileText, snapshotsDir } from '../../home/archive/layout.ts';
import type { Manifest } from '../../home/archive/manifest.ts';
import { MOVE } from '../../home/archive/move-record.ts';
import { readArchive } from '../../home/archive/read-archive.ts';
import { tarOf, writeEncrypted } from '../../home/archive/write-archive.ts';
import type { Backup } from '../../api/views/key.ts';

const ABANDONED_AFTER_MS = 86_400_000;

export interface Source {
  home: Home;
  store: Store;
  clock: Clock;
}

export interface ExportOptions {
  file: string;
  passphrase: string;
  replace?: boolean;
  /** scrypt's, for tests that export many times. */
  workFactor?: number;
}

/** Works beside a running seat. */
export async function backUp(source: Source, keys: Keys, options: ExportOptions): Promise<Backup> {
  const { home, store } = source;
  const destination = place.approveDestination(home, options.file, options.replace);
  const id = randomUUID();
  const draft = place.draftOf(destination, id);
  const manifest = await writeDraft(source, keys, {
    ...options,
    purpose: 'backup',
    destination,
    id,
  });
  try {
    place.publish(destination, draft);
  } finally {
    rmSync(draft, { force: true });
  }
  recordBackup(store, loadConfig(home).config, manifest.created_at);
  store.changed('seat');
  const { file } = destination;
  return {
    file,
    bytes: statSync(file).size,
    files: manifest.files.length,
    at: manifest.created_at,
  };
}

type Order = Pick<ExportOptions, 'passphrase' | 'workFactor'> &
  Pick<Manifest, 'purpose'> & { destination: place.ArchiveTarget; id: string };

/** Writes the archive under its draft name and reads it back. The store is copied at the call. */
export async function writeDraft(source: Source, keys: Keys, order: Order): Promise<Manifest> {
  const { home, store, clock } = source;
  const { passphrase, purpose, destination } = order;
  requireStrongEnough(passphrase);
  const { pubkey } = createSigner(keys.secretKey);
  requireOwner(home, store, pubkey);
  // An import needs the settings to find the mints, so it must not be the first to read them.
  loadConfig(home);
  const about = {
    purpose,
    app_version: app.version,
    created_at: clock.now(),
    pubkey,
    protected: protectionOf(home).passphrase,
  };
  const draft = place.draftOf(destination, order.id);
  const scratch = join(snapshotsDir(home), order.id);
  place.requireAsApproved(destination);
  let writingTo = home.dir;
  try {
    const snapshot = takeSnapshot(source, scratch, about.created_at);
    writingTo = destination.file;
    rmSync(draft, { force: true });
    const tar = tarOf({ home, snapshot, about, keyText: keyFileText(keys.secretKey) });
    await writeEncrypted(draft, tar, passphrase, order.workFactor);
    return (await readArchive(draft, async () => passphrase)).manifest;
  } catch (error) {
    rmSync(draft, { force: true });
    throw explainDiskError(error, writingTo);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function takeSnapshot({ home, store }: Source, scratch: string, at: number): string {
  rmSync(scratch, { recursive: true, force: true });
  mkdirSync(scratch, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(snapshotsDir(home))) {
    const other = join(snapshotsDir(home), name);
    const ageMs = Date.now() - (statSync(other, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (ageMs > ABANDONED_AFTER_MS) rmSync(other, { recursive: true, force: true });
  }
  const file = join(scratch, 'store');
  store.copyTo(file);
  const copy = new Store(file);
  try {
    // These are about this copy of the seat, and not about the seat.
    for (const name of [RETIRED, MOVE]) copy.setFact(name, undefined);
    recordBackup(copy, loadConfig(home).config, at);
  } finally {
    copy.close();
  }
  return file;
}
