import type { Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';

export type Input = string | Uint8Array | AsyncIterable<string | Uint8Array>;

/** Writes the input and ends the stream. Rejects if the input fails, but not if the reader left. */
export async function feed(stream: Writable, input: Input = ''): Promise<void> {
  if (typeof input === 'string' || input instanceof Uint8Array) return void stream.end(input);
  const failures: unknown[] = [];
  async function* untilFailure(source: AsyncIterable<string | Uint8Array>) {
    const iterator = source[Symbol.asyncIterator]();
    const note = (error: unknown) => void failures.push(error);
    try {
      for (;;) {
        const next = await iterator.next().catch(note);
        if (!next || next.done) return;
        yield next.value;
      }
    } finally {
      await iterator.return?.();
    }
  }
  await pipeline(untilFailure(input), stream, { end: false }).catch(() => {});
  if (failures.length > 0) throw failures[0];
  stream.end();
}

/** Passes chunks on, and throws once there have been more than `maxBytes`. */
export async function* capped(
  source: AsyncIterable<Buffer>,
  maxBytes: number,
  tooLarge: () => Error,
): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge();
    yield chunk;
  }
}

/** All of a stream, or the error of `tooLarge` as soon as it has given more than `maxBytes`. */
export function readCapped(
  source: AsyncIterable<Buffer>,
  maxBytes: number,
  tooLarge = () => new Error(`it is over ${maxBytes / 1024} KiB`),
): Promise<Buffer> {
  return buffer(capped(source, maxBytes, tooLarge));
}
