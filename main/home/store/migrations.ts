import { rmSync } from 'node:fs';
import type { DatabaseSync } from 'node:sqlite';
import { Problem } from '../../platform/problem.ts';
import { missionTables } from './format-1/missions.ts';
import { seatTables } from './format-1/seat.ts';
import { walletTables } from './format-1/wallet.ts';
import { marketChanges } from './format-2/market.ts';
import { pricingChanges } from './format-2/pricing.ts';
import { turnChanges } from './format-2/turns.ts';
import { reviewChanges } from './format-2/reviews.ts';
import { swarmChanges } from './format-2/swarms.ts';

const factsTable = 'CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;';

/** Entry n takes the store from format n to n + 1. A released entry is never edited. */
const MIGRATIONS = [
  factsTable + seatTables + missionTables + walletTables,
  marketChanges + pricingChanges + turnChanges + swarmChanges + reviewChanges,
];

export const FORMAT_VERSION = MIGRATIONS.length;

function formatOf(db: DatabaseSync): number {
  return Number(db.prepare('PRAGMA user_version').get()?.user_version);
}

export function requireReadableFormat(db: DatabaseSync, readOnly: boolean): void {
  const format = formatOf(db);
  if (format > FORMAT_VERSION) {
    const sentence = `This home was saved by a newer Boxseat (format ${format}; this one reads up to ${FORMAT_VERSION}).`;
    throw new Problem('store_too_new', sentence, { fix: 'Update Boxseat. Nothing was changed.' });
  }
  if (readOnly && format < FORMAT_VERSION) {
    const fix = 'Start the seat once to upgrade it.';
    throw new Problem('store_outdated', 'This home is in an older format.', { fix });
  }
}

/** The format number is committed with its migration, so an older build always sees it. */
export function migrate(db: DatabaseSync, path: string, migrations = MIGRATIONS): void {
  const format = formatOf(db);
  if (format > 0 && format < migrations.length) {
    const backup = `${path}.format-${format}.bak`;
    rmSync(backup, { force: true });
    db.prepare('VACUUM INTO ?').run(backup);
  }
  for (const [index, sql] of migrations.entries()) {
    if (index < format) continue;
    db.exec(`BEGIN IMMEDIATE; ${sql}; PRAGMA user_version = ${index + 1}; COMMIT`);
  }
}
