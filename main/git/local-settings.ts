// What one of the operator's own repositories says outside its commits.
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { sha256Hex } from '../protocol/hashes.ts';
import { gitText } from './git.ts';
import type { RawPath } from './tree.ts';

const setting = (cwd: string, key: string) => gitText(['config', key], { cwd, okExits: [1] });

/** The same for every work tree of the repository. */
async function commonDirOf(repoDir: string): Promise<string> {
  return resolve(repoDir, await gitText(['rev-parse', '--git-common-dir'], { cwd: repoDir }));
}

export async function localLfsDir(repoDir: string): Promise<string> {
  return resolve(await commonDirOf(repoDir), (await setting(repoDir, 'lfs.storage')) || 'lfs');
}

export async function originUrlOf(repoDir: string): Promise<string | undefined> {
  return (await setting(repoDir, 'remote.origin.url')) || undefined;
}

export async function excludesOf(repoDir: string): Promise<RawPath | undefined> {
  try {
    const lines = await readFile(resolve(await commonDirOf(repoDir), 'info/exclude'), 'latin1');
    return /^[^#\s]/m.test(lines) ? lines : undefined;
  } catch {
    return undefined;
  }
}

/** Changes when a tag does. Undefined when the repository cannot be read. */
export function tagsDigestOf(repoDir: string): Promise<string | undefined> {
  return gitText(['show-ref', '--tags'], { cwd: repoDir, okExits: [1] }).then(
    (tags) => sha256Hex(tags),
    () => undefined,
  );
}

/** Such a clone lacks the files of earlier commits. */
export async function isPartialClone(repoDir: string): Promise<boolean> {
  const args = ['config', '--get-regexp', '^remote\\..*\\.promisor$', 'true'];
  return !!(await gitText(args, { cwd: repoDir }).catch(() => ''));
}
