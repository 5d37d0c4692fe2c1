import { isUtf8 } from 'node:buffer';
import type { Reason } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import { isSafePath } from '../protocol/repos.ts';
import { MIB } from './context.ts';
import type { Difference, Side } from './differences.ts';
import { objectSizes, readObjects } from './objects.ts';
import { bytesOf, isRegular, MODE, shownPath } from './tree.ts';

const LARGEST_FILE_BYTES = 100 * MIB;
const BATCH_BYTES = 16 * MIB;
const MOST_NAMED = 10;

const RISKS = {
  unsafe_path: [
    'a name that it refuses (a colon, a backslash, a control character or bad UTF-8)',
    'Rename them.',
  ],
  symlink: ['a symbolic link', 'Use regular files, and leave existing links as they were.'],
  submodule: ['a submodule', 'Leave submodules as they were.'],
  too_large: ['a file over 100 MiB', 'Remove or split them.'],
  binary: [
    'a file that is binary or not UTF-8, before or after the change',
    'Remove new ones or write them as UTF-8 text, and restore the others.',
  ],
} as const;
type Risk = keyof typeof RISKS;

const sidesOf = ({ before, after }: Difference): Side[] => [before, after].filter((side) => !!side);

async function contentRisks(gitDir: string, oids: string[]): Promise<Map<string, Risk>> {
  const risks = new Map<string, Risk>();
  const sizes = await objectSizes(gitDir, oids);
  let batch: string[] = [];
  let bytes = 0;
  for (const [index, oid] of oids.entries()) {
    const size = sizes[index] ?? 0;
    if (size > LARGEST_FILE_BYTES) risks.set(oid, 'too_large');
    else {
      batch.push(oid);
      bytes += size;
    }
    if (batch.length === 0 || (bytes < BATCH_BYTES && index < oids.length - 1)) continue;
    const blobs = await readObjects(gitDir, batch, 2 * LARGEST_FILE_BYTES);
    for (const [at, each] of batch.entries()) {
      const blob = blobs[at]?.bytes;
      if (!blob || blob.includes(0) || !isUtf8(blob)) risks.set(each, 'binary');
    }
    [batch, bytes] = [[], 0];
  }
  return risks;
}

function riskOf(change: Difference, byContent: Map<string, Risk>): Risk | undefined {
  const sides = sidesOf(change);
  if (
    !isUtf8(bytesOf(change.path)) ||
    change.path.length > 4096 ||
    !isSafePath(shownPath(change.path))
  )
    return 'unsafe_path';
  if (sides.some(({ mode }) => mode === MODE.link)) return 'symlink';
  if (sides.some(({ mode }) => mode === MODE.submodule)) return 'submodule';
  return sides.map(({ oid }) => byContent.get(oid)).find(Boolean);
}

/** What the market's reviewer cannot read, and so would hold the payment (V2.22). Deletions count. */
export async function findReviewRisks(gitDir: string, changes: Difference[]): Promise<Reason[]> {
  const files = changes.flatMap(sidesOf).filter(({ mode }) => isRegular(mode));
  const byContent = await contentRisks(gitDir, [...new Set(files.map(({ oid }) => oid))]);
  const groups = Map.groupBy(changes, (change) => riskOf(change, byContent));
  return [...groups].flatMap(([risk, group]) => {
    if (!risk) return [];
    const [what, fix] = RISKS[risk];
    const names = group
      .slice(0, MOST_NAMED)
      .map(({ path }) => JSON.stringify(oneLine(shownPath(path), 200)));
    const more = group.length > MOST_NAMED ? ` and ${group.length - MOST_NAMED} more` : '';
    return {
      code: `review_${risk}`,
      sentence: `The reviewer cannot read a change to ${what}: ${names.join(', ')}${more}.`,
      fix,
    };
  });
}
