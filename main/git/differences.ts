import { RESERVED_PATHS } from '../protocol/sentinel.ts';
import { git, gitStream } from './git.ts';
import { limitPatch } from './limited-patch.ts';
import { EMPTY_TREE, type RawPath, shownPath } from './tree.ts';
import type { FileChange } from './workspace.ts';

export interface Side {
  mode: string;
  oid: string;
}

export interface Difference {
  path: RawPath;
  before: Side | undefined;
  after: Side | undefined;
}

/** From the base, or from nothing, to `rev`. The reserved paths never count. */
function diffTree(format: string[], base: string | undefined, rev: string): string[] {
  const pathspecs = RESERVED_PATHS.map((path) => `:(exclude,literal)${path}`);
  return [
    'diff-tree',
    '-r',
    '--no-renames',
    ...format,
    '--end-of-options',
    base ?? EMPTY_TREE,
    rev,
    '--',
    ...pathspecs,
  ];
}

const sideOf = (mode = '', oid = '') => (mode === '000000' ? undefined : { mode, oid });

export async function differences(
  gitDir: string,
  base: string | undefined,
  rev: string,
): Promise<Difference[]> {
  const output = await git(diffTree(['-z'], base, rev), { gitDir });
  const records = output.toString('latin1').matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]*)\0/gy);
  return Array.from(records, ([, oldMode, newMode, oldOid, newOid, path = '']) => ({
    path,
    before: sideOf(oldMode, oldOid),
    after: sideOf(newMode, newOid),
  }));
}

function statusOf({ before, after }: Difference): FileChange['status'] {
  if (!before) return 'added';
  return after ? 'modified' : 'deleted';
}

export async function countedChanges(
  gitDir: string,
  base: string | undefined,
  rev: string,
): Promise<FileChange[]> {
  const [changed, numbers] = await Promise.all([
    differences(gitDir, base, rev),
    git(diffTree(['-z', '--numstat'], base, rev), { gitDir }),
  ]);
  const lines = new Map<RawPath, Pick<FileChange, 'linesAdded' | 'linesRemoved'>>();
  for (const record of numbers.toString('latin1').split('\0')) {
    const [, added, removed, path] = /^(\d+)\t(\d+)\t(.*)$/s.exec(record) ?? [];
    if (path) lines.set(path, { linesAdded: Number(added), linesRemoved: Number(removed) });
  }
  return changed.map((each) => ({
    path: shownPath(each.path),
    status: statusOf(each),
    ...lines.get(each.path),
  }));
}

export function unifiedDiff(
  gitDir: string,
  base: string | undefined,
  rev: string,
  maxBytes: number,
) {
  const args = diffTree(['-p', '--no-ext-diff', '--no-textconv'], base, rev);
  return limitPatch(gitStream(args, { gitDir, config: { 'core.quotePath': 'false' } }), maxBytes);
}
