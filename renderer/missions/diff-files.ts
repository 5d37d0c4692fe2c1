import type { MissionDiff } from '../../preload/contract.ts';

export type DiffFile = MissionDiff['files'][number] & {
  /** Its parts of the patch: two for a file that became a link, none past the size limit. */
  patches: string[];
};

// These reorder what follows them, so that code can read as something that it is not.
const DIRECTION_MARKS = /[\u202a-\u202e\u2066-\u2069]/g;

export function withMarksShown(text: string): string {
  return text.replace(
    DIRECTION_MARKS,
    (mark) => `‹U+${mark.charCodeAt(0).toString(16).toUpperCase()}›`,
  );
}

/** Names come from git's own list, in the patch's order: a patch quotes them ambiguously. */
export function filesOf({ files, patch }: MissionDiff): DiffFile[] {
  const sections = withMarksShown(patch)
    .split(/(?<=\n)(?=diff --git )/)
    .filter(Boolean);
  const byFile = [...Map.groupBy(sections, (section) => section.split('\n', 1)[0]).values()];
  return files.map((file, index) => ({ ...file, patches: byFile[index] ?? [] }));
}
