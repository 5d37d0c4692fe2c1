import { git } from '../git/git.ts';

const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

export interface ChangedFile {
  path: string;
  /** The old one and the new one, where each exists. */
  sides: { mode: string; oid: string }[];
}

/** A delivery as its buyer and its reviewer see it: against the base, or against nothing. */
export async function changedFiles(
  gitDir: string,
  commit: string,
  base = EMPTY_TREE,
): Promise<ChangedFile[]> {
  const raw = await git(['diff-tree', '-r', '-z', '--no-renames', base, commit], { gitDir });
  const entries = raw.toString().matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]*)\0/g);
  return Array.from(entries, ([, oldMode = '', mode = '', oldOid = '', oid = '', path = '']) => ({
    path,
    sides: [
      { mode: oldMode, oid: oldOid },
      { mode, oid },
    ].filter((side) => Number(side.mode) !== 0),
  }));
}
