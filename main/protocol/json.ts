import { attempt } from './violation.ts';

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
const STRING_OR_KEY = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g;

export function utf8Text(bytes: Uint8Array): string | undefined {
  return attempt(() => utf8.decode(bytes));
}

/** The longest start of a text that fits, cut between characters. */
export function firstBytes(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

/** Also undefined when a key repeats, since two readers might then see two values (V2.2). */
export function strictJson(text: string): unknown {
  // The reviver is also called for the holder that it puts around the whole value.
  let keysKept = -1;
  const value = attempt(
    () =>
      JSON.parse(text, function (this: unknown, _key, member: unknown) {
        if (!Array.isArray(this)) keysKept++;
        return member;
      }) as unknown,
  );
  if (value === undefined) return undefined;
  const keysWritten = [...text.matchAll(STRING_OR_KEY)].filter(([, colon]) => colon).length;
  return keysWritten === keysKept ? value : undefined;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
