// These reorder what follows them, so that code can read as something that it is not.
const DIRECTION_MARKS = /[\u202a-\u202e\u2066-\u2069]/g;

export function withMarksShown(text: string): string {
  return text.replace(
    DIRECTION_MARKS,
    (mark) => `‹U+${mark.charCodeAt(0).toString(16).toUpperCase()}›`,
  );
}
