import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { writeFileDurably } from '../../platform/files.ts';
import { Problem } from '../../platform/problem.ts';
import { parseJson } from '../../platform/text.ts';
import type { Home } from '../home.ts';

const FORMAT = 1;
const LARGEST_BYTES = 64 * 1024;

const vaultSchema = z.object({
  format: z.literal(FORMAT),
  pubkey: z.string().check(z.regex(/^[0-9a-f]{64}$/)),
  /** The seat's key under the data key. */
  secret_key: z.string(),
  /** The data key, wrapped each way. */
  passphrase: z.object({
    salt: z.string(),
    work_factor: z.int().check(z.gte(10), z.lte(20)),
    wrapped: z.string(),
  }),
  keychain: z.optional(z.string()),
  /** False until the store holds no plain secret. */
  store_sealed: z.boolean(),
});

export type Vault = z.infer<typeof vaultSchema>;

export const vaultFileOf = (home: Home) => join(home.dir, 'vault.json');

export function readVault(home: Home): Vault | undefined {
  const file = vaultFileOf(home);
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  if (size === undefined) return undefined;
  const written =
    size > LARGEST_BYTES ? undefined : parseJson(new TextDecoder().decode(readFileSync(file)));
  const { data } = vaultSchema.safeParse(written);
  if (data) return data;
  if (z.object({ format: z.int().check(z.gt(FORMAT)) }).safeParse(written).success) {
    throw new Problem('vault_too_new', `${file} was saved by a newer Boxseat.`, {
      fix: 'Update Boxseat. Nothing was changed.',
    });
  }
  throw damagedVault(home);
}

export function damagedVault(home: Home): Problem {
  return new Problem('bad_vault', `${vaultFileOf(home)} is damaged.`, {
    fix: 'Put a copy of the seat\'s key in the file "key" and delete vault.json, or import a backup into a new home.',
  });
}

export function writeVault(home: Home, vault: Omit<Vault, 'format'>): void {
  const text = JSON.stringify({ format: FORMAT, ...vault }, null, 2);
  writeFileDurably(vaultFileOf(home), `${text}\n`);
}
