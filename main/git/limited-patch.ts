// A unified diff in which each file has a limit of its own, so that a large one hides no other.
const FILE_HEADING = Buffer.from('diff --git ');
const NEWLINE = 0x0a;
const MOST_LINES_OF_A_FILE = 3000;
const MOST_BYTES_OF_A_FILE = 256 * 1024;
const LONGEST_LINE_BYTES = 2000;

/** Each line without its end, and no longer than the limit. */
async function* linesOf(chunks: AsyncIterable<Buffer>) {
  let begun = Buffer.alloc(0);
  for await (const chunk of chunks) {
    for (let from = 0; from < chunk.length;) {
      const found = chunk.indexOf(NEWLINE, from);
      const end = found < 0 ? chunk.length : found;
      const room = LONGEST_LINE_BYTES + 1 - begun.length;
      begun = Buffer.concat([begun, chunk.subarray(from, Math.min(end, from + room))]);
      from = end + 1;
      if (found < 0) break;
      yield begun;
      begun = Buffer.alloc(0);
    }
  }
}

/** `cutFiles` are places in git's list of the changed files. Past `maxBytes`, files are left out. */
export async function limitPatch(chunks: AsyncIterable<Buffer>, maxBytes: number) {
  const kept: string[] = [];
  const cutFiles = new Set<number>();
  let file = { index: -1, heading: '', lines: 0, bytes: 0 };
  let bytes = 0;
  let truncated = false;
  for await (const line of linesOf(chunks)) {
    const isHeading =
      FILE_HEADING.compare(line, 0, Math.min(line.length, FILE_HEADING.length)) === 0;
    if (isHeading) {
      truncated = bytes > maxBytes;
      if (truncated) break;
      // A file that became a link has two parts under one heading.
      const heading = line.toString('latin1');
      const index = heading === file.heading ? file.index : file.index + 1;
      file = { index, heading, lines: 0, bytes: 0 };
    }
    const isFull = file.lines === MOST_LINES_OF_A_FILE || file.bytes > MOST_BYTES_OF_A_FILE;
    const isLong = line.length > LONGEST_LINE_BYTES;
    if (isFull || isLong) cutFiles.add(file.index);
    if (isFull) continue;
    kept.push(`${line.toString()}${isLong ? '…' : ''}\n`);
    file.lines++;
    file.bytes += line.length;
    bytes += line.length;
  }
  return { patch: kept.join(''), truncated, cutFiles: [...cutFiles] };
}
