const NEWLINE = 0x0a;

/** Splits a stream at newlines. A line past `longestBytes` is never held: it comes as undefined. */
export async function* linesOf(
  source: AsyncIterable<Uint8Array>,
  longestBytes: number,
): AsyncGenerator<string | undefined> {
  let pieces: Uint8Array[] = [];
  let size = 0;
  const hold = (piece: Uint8Array) => {
    size += piece.length;
    if (size > longestBytes) pieces = [];
    else pieces.push(piece);
  };
  const take = () => {
    const line = size > longestBytes ? undefined : Buffer.concat(pieces).toString();
    pieces = [];
    size = 0;
    return line;
  };
  for await (const chunk of source) {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
      hold(chunk.subarray(start, end));
      yield take();
    }
    hold(chunk.subarray(start));
  }
  if (size > 0) yield take();
}
