// Git LFS content on its way to a buyer. It goes to the delivery's own remote, before the commit.
import { existsSync } from 'node:fs';
import { Problem, problemFrom, type Reason } from '../platform/problem.ts';
import { type DeliveryContext, isPassing } from './context.ts';
import { LfsRemote } from './lfs-remote.ts';
import { hasLfsObject, lfsDirOf, newLfsFiles } from './lfs-store.ts';
import { admitRemote, type Remote } from './remote.ts';
import { namePaths, type RawPath } from './tree.ts';

type LfsParts = Pick<DeliveryContext, 'signer' | 'clock' | 'config'>;

const PROBE_MS = 15_000;

/** To be said before the work. */
export const LFS_READ_ONLY: Reason = {
  code: 'lfs_read_only',
  sentence:
    'The remote that this job is delivered to does not take Git LFS, so no file that .gitattributes gives to Git LFS can be added or changed.',
};

function undeliverable(paths: RawPath[]): Reason {
  return {
    code: 'lfs_undeliverable',
    sentence: `The delivery's remote does not take Git LFS, and the work adds or changes Git LFS files: ${namePaths(paths)}.`,
    fix: 'Restore or remove them.',
  };
}

async function filesToUpload(gitDir: string, base: string | undefined, rev: string) {
  const files = existsSync(`${gitDir}/lfs`) ? await newLfsFiles(gitDir, base, rev) : [];
  return new Map([...files].filter(([, pointer]) => hasLfsObject(lfsDirOf(gitDir), pointer)));
}

/** False also when the remote does not answer just now. The push finds out in the end. */
export async function refusesLfs(parts: LfsParts, url: string): Promise<boolean> {
  try {
    const remote = await admitRemote(url, parts.config());
    await new LfsRemote(parts, { remote }, AbortSignal.timeout(PROBE_MS)).checkUpload();
    return false;
  } catch (error) {
    return !isPassing(error);
  }
}

export async function whyLfsUndeliverable(
  parts: LfsParts,
  url: string,
  { gitDir, base, rev }: { gitDir: string; base: string | undefined; rev: string },
): Promise<Reason[]> {
  const files = await filesToUpload(gitDir, base, rev);
  return files.size > 0 && (await refusesLfs(parts, url)) ? [undeliverable([...files.keys()])] : [];
}

export async function uploadLfsFiles(
  parts: LfsParts,
  { remote, signal }: { remote: Remote; signal: AbortSignal },
  { gitDir, base, rev }: { gitDir: string; base: string | undefined; rev: string },
): Promise<void> {
  const files = await filesToUpload(gitDir, base, rev);
  if (files.size === 0) return;
  await new LfsRemote(parts, { remote }, signal)
    .upload([...files.values()], lfsDirOf(gitDir))
    .catch((error: unknown) => {
      const isUnsupported = error instanceof Problem && error.code === 'lfs_unsupported';
      throw isUnsupported ? problemFrom(undeliverable([...files.keys()])) : error;
    });
}
