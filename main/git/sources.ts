import { createHash } from 'node:crypto';
import { Problem, type Reason } from '../platform/problem.ts';
import type { InputFile } from '../protocol/job.ts';
import { isSafePath } from '../protocol/repos.ts';
import { RESERVED_PATHS } from '../protocol/sentinel.ts';
import { writeCheckoutPlan } from './checkout-plan.ts';
import { MIB } from './context.ts';
import { createGitDir, readTags, writeTags } from './git-dir.ts';
import { gitStream } from './git.ts';
import { linkWork } from './lfs-store.ts';
import { type FetchParts, LinkedContent } from './linked-content.ts';
import { excludesOf } from './local-settings.ts';
import type { Source } from './mirrors.ts';
import {
  isRegular,
  type Listing,
  listTree,
  MODE,
  parentOf,
  rawPath,
  type RawPath,
  totalsOf,
} from './tree.ts';
import type { Sources } from './workspace.ts';
import { type Edit, writeCommit } from './write-commit.ts';

/**
 * Earlier work to go on from: a tree in one of our own git directories. The work folder starts as
 * that tree, every snapshot includes it, and the result's parent is still the base.
 */
export interface CarriedWork {
  gitDir: string;
  tree: string;
}

/** A session's last commit, in one of our own git directories. It takes the base's place. */
export interface EarlierDelivery {
  gitDir: string;
  commit: string;
}

/** What a job starts from. */
export interface PreparedSources {
  base: string | undefined;
  /** The tree of earlier work, which snapshots build on in place of the base's. */
  carriedTree?: string;
  /** The commit to check out: the base, with any earlier work and inputs on top. */
  start: string | undefined;
  listing: Listing;
  inputs: RawPath[];
  mirror: string | undefined;
  /** What the work folder will lack. */
  notices: Reason[];
  usesLfs: boolean;
}

type JobSources = Sources & { carried?: CarriedWork; after?: EarlierDelivery };

// The sentences name no file, since they reach the log and a private job's names must not.
const badInput = (what: string) => new Problem('input_refused', `An input file ${what}.`);

function checkInputPaths(files: InputFile[], base: Listing): void {
  if (!files.every(({ path }) => isSafePath(path))) throw badInput('has an unsafe path');
  const paths = new Set(files.map(({ path }) => rawPath(path)));
  if (paths.size < files.length) throw badInput('is listed twice');
  for (const path of paths) {
    if (base.has(path)) throw badInput('collides with the base');
    for (let folder = parentOf(path); folder; folder = parentOf(folder)) {
      if (paths.has(folder)) throw badInput('lies under another');
      if ((base.get(folder)?.mode ?? MODE.folder) !== MODE.folder)
        throw badInput('collides with the base');
    }
  }
}

function checkSize(bytes: number, maxBytes: number): void {
  if (bytes <= maxBytes) return;
  throw new Problem(
    'tree_too_large',
    `The job's files hold more than the ${maxBytes / MIB} MiB that a job may use.`,
    {
      fix: 'Raise disk_mb under [sandbox.limits] to take such jobs.',
    },
  );
}

/** V2.16. */
async function checkInput(
  gitDir: string,
  file: InputFile,
  inputTree: Listing,
  signal: AbortSignal,
): Promise<Edit> {
  const path = rawPath(file.path);
  const entry = inputTree.get(path);
  if (!entry) throw badInput('is missing from its commit');
  if (!isRegular(entry.mode)) throw badInput('is not a regular file');
  if (entry.size !== file.sizeBytes) throw badInput('does not have the listed size');
  const hash = createHash('sha256');
  for await (const chunk of gitStream(['cat-file', 'blob', entry.oid], { gitDir, signal }))
    hash.update(chunk);
  if (hash.digest('hex') !== file.sha256) throw badInput('does not have the listed hash');
  return { path, mode: entry.mode, oid: entry.oid };
}

function sourceOf(base: NonNullable<Sources['base']>): { from: Source; branch?: string } {
  return base.kind === 'local'
    ? { from: { repoDir: base.repoDir } }
    : { from: { url: base.url }, branch: base.branch };
}

/** Makes a git directory that holds the job's base and inputs, and checks them. */
export async function prepareStart(
  gitDir: string,
  { scope, base: pinned, inputs, carried, after }: JobSources,
  { mirrors, used, maxBytes, signal }: FetchParts,
): Promise<Omit<PreparedSources, 'notices' | 'usesLfs'>> {
  createGitDir(gitDir);
  const base = after?.commit ?? pinned?.oid;
  if (after) {
    await linkWork(after.gitDir, gitDir);
    writeTags(gitDir, readTags(after.gitDir));
  }
  const wanted = after
    ? undefined
    : pinned && { scope, oid: pinned.oid, ...sourceOf(pinned), withTags: true };
  const mirror = wanted && (await mirrors.supply(wanted, gitDir, signal, used));
  const listing = await listTree(gitDir, base);
  // An input that an earlier turn changed was delivered with it.
  const files = inputs?.files.filter(({ path }) => !after || !listing.has(rawPath(path))) ?? [];
  checkSize(
    files.reduce((sum, file) => sum + file.sizeBytes, totalsOf(listing).bytes),
    maxBytes,
  );
  const goesOn = carried ?? after;
  if (!goesOn && files.length === 0) return { base, start: base, listing, inputs: [], mirror };

  checkInputPaths(files, listing);
  if (carried && carried.gitDir !== gitDir) await linkWork(carried.gitDir, gitDir);
  const earlier = carried ? await listTree(gitDir, carried.tree) : listing;
  // An input that the earlier work changed is already in its tree.
  const missing = files.filter(({ path }) => !earlier.has(rawPath(path)));
  const edits: Edit[] = [];
  for (const [oid, group] of Map.groupBy(missing, (file) => file.commit)) {
    await mirrors.supply({ scope, from: { url: inputs?.url ?? '' }, oid }, gitDir, signal, used);
    const inputTree = await listTree(gitDir, oid);
    for (const file of group) edits.push(await checkInput(gitDir, file, inputTree, signal));
  }
  const reserved = goesOn ? RESERVED_PATHS.map((path): Edit => ({ path, remove: true })) : [];
  const { commit: start } = await writeCommit(gitDir, {
    ref: 'refs/heads/start',
    parent: base,
    tree: carried?.tree,
    edits: [...reserved, ...edits],
    message: goesOn ? 'The work so far\n' : 'Add the input files\n',
  });
  return {
    base,
    carriedTree: carried?.tree,
    start,
    listing: await listTree(gitDir, start),
    inputs: edits.map(({ path }) => path),
    mirror,
  };
}

/** The same, with the submodules and Git LFS files that a checkout needs. */
export async function prepareSources(
  gitDir: string,
  sources: JobSources,
  parts: FetchParts,
): Promise<PreparedSources> {
  const { scope, base } = sources;
  const start = await prepareStart(gitDir, sources, parts);
  const linked = new LinkedContent(parts, gitDir, scope);
  writeCheckoutPlan(gitDir, {
    submodules: base ? await linked.fetch(start.listing, sourceOf(base).from) : [],
    diskBytes: parts.maxBytes,
    excludes: base?.kind === 'local' ? await excludesOf(base.repoDir) : undefined,
  });
  return { ...start, notices: linked.notices, usesLfs: linked.usesLfs };
}
