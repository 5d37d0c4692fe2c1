import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { decodePaymentRequest } from '@cashu/cashu-ts';
import { stringify } from 'smol-toml';
import * as z from 'zod/mini';
import { systemClock } from '../../platform/clock.ts';
import { writeFileDurably } from '../../platform/files.ts';
import { messageOf } from '../../platform/problem.ts';
import { count, oneLine } from '../../platform/text.ts';
import { type Home, homeAt } from '../../home/home.ts';
import { createKey, readKey } from '../../home/key.ts';
import { loadConfig } from '../../home/config/load.ts';
import { normalizeMintUrl } from '../../protocol/mints.ts';
import { Store } from '../../home/store/store.ts';
import { totalOf } from '../../wallet/ecash.ts';
import { BROUGHT, recordImport } from '../../wallet/imported.ts';
import { Transfers } from '../../wallet/transfers.ts';
import { queryCopy } from '../../home/archive/reference-home.ts';
import { referenceSettings } from '../../home/archive/reference-settings.ts';

const PROOFS_PER_SWAP = 100;
const PROOFS = `SELECT mint_url AS mint, unit, keyset_id AS id, amount, secret, lower(hex(c)) AS C
  FROM proof WHERE state != 'SPENT'`;
const UNFINISHED_JOBS = `SELECT jobs.state, creq FROM jobs JOIN claims USING (job_id)
  WHERE jobs.state IN ('awarded', 'executing', 'delivered')`;

const proofRow = z.object({
  mint: z.url(),
  unit: z.string(),
  id: z.string(),
  amount: z.int().check(z.gt(0)),
  secret: z.string(),
  C: z.string(),
});
const jobRow = z.object({ state: z.string(), creq: z.string() });

/** Makes a seat in `draft` from the reference's home. Gives what the operator should know. */
export function draftFromReference(dir: string, draft: Home): string[] {
  const secretKey = readKey(homeAt(dir));
  const { settings, notes } = referenceSettings(dir);
  createKey(draft, secretKey);
  writeFileDurably(draft.configFile, stringify(settings));

  const scratch = join(draft.dir, 'reference');
  mkdirSync(scratch);
  function rows<Row>(name: string, sql: string, row: z.ZodMiniType<Row>): Row[] {
    try {
      return z.array(row).parse(queryCopy(join(dir, name), scratch, sql));
    } catch (error) {
      const cause = oneLine(messageOf(error), 100);
      notes.push(`${name} could not be read (${cause}), so only the configured mints are asked.`);
      return [];
    }
  }
  const proofs = rows('wallet/cdk-wallet.sqlite', PROOFS, proofRow);
  const jobs = rows('seller.sqlite', UNFINISHED_JOBS, jobRow);
  rmSync(scratch, { recursive: true });

  const inSats = proofs.filter(({ unit }) => unit === 'sat');
  const unpaid = jobs.filter(({ state, creq }) => state === 'delivered' && creq);
  const running = jobs.filter(({ state }) => state !== 'delivered');
  const byMint = Map.groupBy(inSats, ({ mint }) => normalizeMintUrl(mint));
  const mints = [...byMint.keys(), ...unpaid.flatMap(({ creq }) => mintsOf(creq))];
  const store = new Store(draft.storeFile);
  try {
    store.transaction(() => {
      recordImport(store, loadConfig(draft).config, mints);
      for (const [mint, held] of byMint) bringProofs(store, mint, held);
    });
  } finally {
    store.close();
  }

  if (inSats.length < proofs.length) notes.push('Ecash in other units than sats stays behind.');
  if (unpaid.length > 0) {
    const jobsOwed = count(unpaid.length, 'delivered job');
    notes.push(`Payment for ${jobsOwed} is collected from the relay once the seat has started.`);
  }
  if (running.length > 0) notes.push(`${count(running.length, 'unfinished job')} will not resume.`);
  return [
    ...notes,
    'Job history, any unpaid platform fee, MAXPLAYER_* variables and the buyer role are not carried over.',
    `Do not run maxplayer on ${dir} again: both would claim and spend with one key.`,
  ];
}

/** The key alone finds nearly all of these again. The rest are swapped for ones that it does. */
function bringProofs(store: Store, mint: string, rows: z.infer<typeof proofRow>[]): void {
  const transfers = new Transfers(store, systemClock);
  const ecash = rows.map(({ id, amount, secret, C }) => ({ id, amount, secret, C }));
  for (let start = 0; start < ecash.length; start += PROOFS_PER_SWAP) {
    const proofs = ecash.slice(start, start + PROOFS_PER_SWAP);
    const payment = { kind: 'payment', state: 'held', terms: { unit: 'sat' } } as const;
    const sealed = JSON.stringify(proofs);
    transfers.add({ ...payment, mint, sats: totalOf(proofs), sealed, reason: BROUGHT });
  }
}

/** A job is paid at a mint that its claim listed, which config.toml may no longer name. */
function mintsOf(creq: string): string[] {
  try {
    return decodePaymentRequest(creq).mints?.map(normalizeMintUrl) ?? [];
  } catch {
    return [];
  }
}
