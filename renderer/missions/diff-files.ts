import { type FileData, type HunkData, parseDiff } from 'react-diff-view';
import type { MissionDiff } from '../../preload/contract.ts';
import { withMarksShown } from './marks.ts';

export type DiffFile = MissionDiff['files'][number] & {
  /** Its parts of the patch: two for a file that became a link, none past the size limit. */
  patches: string[];
  isCut: boolean;
};

/** Names come from git's own list, in the patch's order: a patch quotes them ambiguously. */
export function filesOf({ files, patch, cutFiles }: MissionDiff): DiffFile[] {
  const sections = withMarksShown(patch)
    .split(/(?<=\n)(?=diff --git )/)
    .filter(Boolean);
  const byFile = [...Map.groupBy(sections, (section) => section.split('\n', 1)[0]).values()];
  return files.map((file, index) => ({
    ...file,
    patches: byFile[index] ?? [],
    isCut: cutFiles.includes(index),
  }));
}

const KINDS: Record<string, string> = {
  '100644': 'a plain file',
  '100755': 'an executable',
  '120000': 'a symbolic link',
  '160000': 'a submodule',
};

/** What the lines of a diff cannot show. Only a part's heading is read, never the file's own text. */
export function notesOn({ patches, isCut, linesAdded }: DiffFile): string[] {
  if (patches.length === 0) return ['It lies past the size limit.'];
  const headings = patches.map((patch) => patch.split('\n@@', 1)[0]).join('\n');
  const before = KINDS[/^(?:old|deleted file) mode (\d+)$/m.exec(headings)?.[1] ?? ''];
  const after = KINDS[/^new(?: file)? mode (\d+)$/m.exec(headings)?.[1] ?? ''];
  const notes = [
    before && after && `Its mode changed from ${before} to ${after}.`,
    !before && after && after !== KINDS['100644'] && `It is ${after}.`,
    linesAdded === undefined && 'A binary file.',
    isCut && 'It is too large to show whole. Export a branch to read all of it.',
  ].filter((note) => typeof note === 'string');
  const hasLines = patches.some((patch) => patch.includes('\n@@'));
  return notes.length > 0 || hasLines ? notes : ['An empty file.'];
}

const LINES_OF_A_BLOCK = 60;

export interface Block {
  type: FileData['type'];
  hunk: HunkData;
  startsHunk: boolean;
}

/** Its lines in pieces that are small enough to draw at once. */
export function blocksOf({ patches }: DiffFile): Block[] {
  const parts = patches
    .filter((patch) => patch.includes('\n@@'))
    .flatMap((patch) => parseDiff(patch));
  return parts.flatMap(({ type, hunks }) =>
    hunks.flatMap((hunk) =>
      Array.from({ length: Math.ceil(hunk.changes.length / LINES_OF_A_BLOCK) }, (_, index) => {
        const changes = hunk.changes.slice(
          index * LINES_OF_A_BLOCK,
          (index + 1) * LINES_OF_A_BLOCK,
        );
        return { type, hunk: { ...hunk, changes }, startsHunk: index === 0 };
      }),
    ),
  );
}
