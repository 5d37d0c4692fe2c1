import { isUtf8 } from 'node:buffer';
import type { Reason } from '../platform/problem.ts';
import { isSafePath } from '../protocol/repos.ts';
import { MIB } from './context.ts';
import type { Difference, Side } from './differences.ts';
import { objectSizes, readObjects } from './objects.ts';
import { bytesOf, isRegular, MODE, namePaths, shownPath } from './tree.ts';

const LARGEST_FILE_BYTES = 100 * MIB;
const BATCH_BYTES = 16 * MIB;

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

/**
 * The reviewer's test (V2.22, V2.31): a NUL, bad UTF-8, or more than one control character for each
 * 128 printable ones in the first 8,000 bytes. Backspace, form feed and ESC count as printable.
 */
export function isBinary(bytes: Buffer): boolean {
  if (bytes.includes(0) || !isUtf8(bytes)) return true;
  const head = bytes.toString('latin1', 0, 8000).replace(/^\xef\xbb\xbf/, '');
  let [printable, control] = [0, 0];
  for (const character of head) {
    if ((character >= ' ' && character !== '\x7f') || '\b\f\x1b'.includes(character)) printable++;
    else if (!'\t\n\v\r'.includes(character)) control++;
  }
  return Math.floor(printable / 128) < control;
}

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
      if (!blob || isBinary(blob)) risks.set(each, 'binary');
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
    const names = namePaths(group.map(({ path }) => path));
    return {
      code: `review_${risk}`,
      sentence: `The reviewer cannot read a change to ${what}: ${names}.`,
      fix,
    };
  });
}
