// Malformed input for property tests, made by spoiling sound input.
import * as fc from 'fast-check';

export const word = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 12 }),
  fc.constantFrom(
    '',
    '0',
    '-1',
    '9'.repeat(30),
    '__proto__',
    '\ud800',
    'ff'.repeat(32),
    'ff'.repeat(64),
    'e',
    'p',
    'param',
    'sig',
    'tokens',
    'root',
    'reply',
    'inline',
    'creq',
    'https://[',
    'null',
  ),
);

export function spoiledText(text) {
  const spliced = fc
    .tuple(fc.nat(text.length), fc.nat(9), word)
    .map(([at, removed, added]) => text.slice(0, at) + added + text.slice(at + removed));
  return fc.oneof(spliced, spliced, fc.json());
}

/** Puts any JSON value in place of any one member. */
export function spoiledJson(text) {
  return fc
    .tuple(fc.nat(30), fc.jsonValue({ maxDepth: 2 }))
    .map(([place, value]) =>
      JSON.stringify(JSON.parse(text, (_key, member) => (place-- === 0 ? value : member))),
    );
}
