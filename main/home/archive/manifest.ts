// What an archive may hold, and its account of what it does hold.
import * as z from 'zod/mini';
import { Problem } from '../../platform/problem.ts';
import { FORMAT_VERSION } from '../store/migrations.ts';

export const ARCHIVE_FORMAT = 1;
/** The first entry, so that a newer archive is known as such before anything else is judged. */
export const FORMAT_ENTRY = 'format';
export const MANIFEST_ENTRY = 'manifest.json';
export const KEY_ENTRY = 'key';
export const STORE_ENTRY = 'boxseat.sqlite';
export const SETTINGS_ENTRIES = ['config.toml', 'runners.toml'];
export const FOLDER_ENTRIES = ['missions', 'git/missions'];

export const LIMITS = {
  archiveBytes: 64 * 1024 ** 3,
  /** The most that a plain tar header can state. */
  fileBytes: 8 * 1024 ** 3 - 1,
  entries: 500_000,
  manifestBytes: 128 * 1024 ** 2,
};

const manifestSchema = z.object({
  purpose: z.enum(['backup', 'move']),
  app_version: z.string(),
  created_at: z.int().check(z.gte(0), z.lte(8e15)),
  pubkey: z.string(),
  protected: z.boolean(),
  files: z.array(
    z.object({ path: z.string(), version: z.int(), bytes: z.int(), sha256: z.string() }),
  ),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type FileRecord = Manifest['files'][number];

/** Only the store numbers its own format. Every other file is in the archive's. */
export const versionOf = (path: string) => (path === STORE_ENTRY ? FORMAT_VERSION : ARCHIVE_FORMAT);

/** Names that mean the same on every system, and only inside the folders that we own. */
export function isArchivable(path: string): boolean {
  if ([KEY_ENTRY, STORE_ENTRY, ...SETTINGS_ENTRIES].includes(path)) return true;
  const isPlain = (name: string) => /^[\w.+@=-]*[\w+@=-]$/.test(name);
  const inOurFolders = FOLDER_ENTRIES.some((folder) => path.startsWith(`${folder}/`));
  return inOurFolders && path.split('/').every(isPlain);
}

export function damaged(cause: string): Problem {
  return new Problem('archive_damaged', `The archive is damaged: ${cause}.`, {
    fix: 'Use another copy of it. Nothing was changed.',
  });
}

export function tooLarge(what: string): Problem {
  return new Problem(
    'archive_too_large',
    `An archive holds at most 64 GiB in 500,000 entries of under 8 GiB each, and ${what}.`,
    { fix: 'Lower missions.disk_budget_mb, let the seat clear old missions, and export again.' },
  );
}

export function tooNew(): Problem {
  return new Problem('archive_too_new', 'The archive was made by a newer Boxseat.', {
    fix: 'Update Boxseat. Nothing was changed.',
  });
}

/** The manifest, if it describes exactly what was `found`. */
export function checkManifest(text: string, found: Map<string, Omit<FileRecord, 'version'>>) {
  let manifest: Manifest;
  try {
    manifest = manifestSchema.parse(JSON.parse(text));
  } catch {
    throw damaged('its manifest cannot be read');
  }
  if (manifest.files.some(({ path, version }) => version > versionOf(path))) throw tooNew();
  const matches = ({ path, bytes, sha256 }: FileRecord) =>
    found.get(path)?.sha256 === sha256 && found.get(path)?.bytes === bytes;
  const listed = new Set(manifest.files.map(({ path }) => path));
  if (listed.size !== found.size || !manifest.files.every(matches)) {
    throw damaged('its files do not match its manifest');
  }
  if (!listed.has(KEY_ENTRY) || !listed.has(STORE_ENTRY))
    throw damaged('it lacks a key or a store');
  return manifest;
}
