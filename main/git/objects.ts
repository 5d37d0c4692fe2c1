import { git, gitText } from './git.ts';

export interface GitObject {
  type: string;
  bytes: Buffer;
}

/** Many objects by one process. A name is an id, or `<id>:<path>` with no line break. */
export async function readObjects(gitDir: string, names: string[], maxBytes?: number) {
  if (names.length === 0) return [];
  const output = await git(['cat-file', '--batch'], {
    gitDir,
    input: `${names.join('\n')}\n`,
    maxBytes,
  });
  let offset = 0;
  return names.map((): GitObject | undefined => {
    const start = output.indexOf('\n', offset) + 1;
    const [, type, size] =
      /^\w{40} (\w+) (\d+)\n$/.exec(output.toString('latin1', offset, start)) ?? [];
    offset = type ? start + Number(size) + 1 : start;
    return type ? { type, bytes: output.subarray(start, offset - 1) } : undefined;
  });
}

export async function objectSizes(gitDir: string, oids: string[]): Promise<number[]> {
  if (oids.length === 0) return [];
  const sizes = await gitText(['cat-file', '--batch-check=%(objectsize)'], {
    gitDir,
    input: `${oids.join('\n')}\n`,
  });
  return sizes.split('\n').map(Number);
}

export function parentsIn(commit: Buffer): string[] {
  const [header = ''] = commit.toString().split('\n\n', 1);
  return Array.from(header.matchAll(/^parent (\w+)$/gm), ([, oid = '']) => oid);
}

/** §8.1: the pinned base alone for a contribution, and no parent from scratch. */
export function judgeParents(parents: string[], base: string | undefined) {
  const wanted = base
    ? `one parent, the pinned base ${base}`
    : 'no parent, as work from scratch must';
  const ok = parents.join() === (base ?? '');
  return {
    ok,
    sentence: ok
      ? `The commit has ${wanted}.`
      : `The commit should have ${wanted}, but has ${parents.join(' and ') || 'none'}.`,
  };
}
