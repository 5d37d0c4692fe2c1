// A home holds one seat. Another can take its place once it is set aside, which deletes nothing.
import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { npubEncode } from 'nostr-tools/nip19';
import { explainDiskError, syncFolder } from '../../platform/files.ts';
import { Problem } from '../../platform/problem.ts';
import { type Home, homeAt } from '../../home/home.ts';
import { lockHome } from '../../home/lock.ts';
import { finishImport } from '../../home/archive/activate.ts';
import { verifiedDir } from '../../home/archive/layout.ts';
import { holdsSeat, pubkeyOf } from '../../home/keys.ts';
import { vaultFileOf } from '../../home/vault/vault-file.ts';
import type { EarlierSeat } from '../../api/views/key.ts';

const shelfOf = (home: Home) => join(home.dir, 'earlier');
/** While this exists, the seat is on its way out, and `finishSettingAside` goes on with that. */
const leavingDir = (home: Home) => join(home.dir, 'leaving');

/** The key leaves first, so that nothing opens a seat that is partly gone. */
function filesOfSeat(home: Home): string[] {
  const store = basename(home.storeFile);
  const storeFiles = readdirSync(home.dir).filter((name) => name.startsWith(store));
  return [
    home.keyFile,
    vaultFileOf(home),
    home.configFile,
    home.runnersFile,
    home.logFile,
    home.gitDir,
    home.workDir,
    home.missionsDir,
    ...storeFiles.toSorted().map((name) => join(home.dir, name)),
  ].filter((file) => existsSync(file));
}

function holding(home: Home, work: () => void): void {
  const release = lockHome(home);
  try {
    work();
  } catch (error) {
    throw explainDiskError(error, home.dir);
  } finally {
    release();
  }
}

function moveOut(home: Home): void {
  const leaving = leavingDir(home);
  for (const folder of [leaving, shelfOf(home)])
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const file of filesOfSeat(home)) renameSync(file, join(leaving, basename(file)));
  syncFolder(leaving);
  renameSync(leaving, join(shelfOf(home), new Date().toISOString().replaceAll(':', '.')));
  syncFolder(home.dir);
}

export function setAside(home: Home): void {
  finishImport(home);
  if (holdsSeat(home)) holding(home, () => moveOut(home));
}

export function finishSettingAside(home: Home): void {
  if (existsSync(leavingDir(home))) holding(home, () => moveOut(home));
}

/** The newest first. */
export function earlierSeats(home: Home): EarlierSeat[] {
  const names = existsSync(shelfOf(home)) ? readdirSync(shelfOf(home)) : [];
  return names
    .toSorted()
    .toReversed()
    .map((name) => ({ name, seat: homeAt(join(shelfOf(home), name)) }))
    .filter(({ seat }) => holdsSeat(seat))
    .map(({ name, seat }) => ({ name, npub: npubOf(seat) }));
}

export function npubOf(home: Home): string | undefined {
  try {
    return npubEncode(pubkeyOf(home));
  } catch {
    return undefined;
  }
}

/** It returns as a verified import does, so that a crash leaves it whole on one side. */
export function bringBack(home: Home, name: string): void {
  if (!earlierSeats(home).some((seat) => seat.name === name)) {
    throw new Problem('unknown_seat', 'No such seat has been set aside.');
  }
  holding(home, () => {
    if (holdsSeat(home)) throw new Problem('seat_exists', 'Set the present seat aside first.');
    renameSync(join(shelfOf(home), name), verifiedDir(home));
  });
  finishImport(home);
}
