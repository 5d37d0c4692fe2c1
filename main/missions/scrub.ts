import { stripVTControlCharacters } from 'node:util';
import type { Redact } from '../platform/redact.ts';

// A path cannot be told from the words after a space in it, so known folders go by value first.
const PATHS = [
  /\bfile:\/\/[^\s"'`<>]*/gi,
  /(?<![\w.)\]/\\-])(?:~[\w.-]*[/\\]|\\\\|[a-z]:[/\\](?!\/))[^\s"'`<>]*/gi,
  // Not after `:/`, as in a URL, nor inside a relative path.
  /(?<![\p{L}\p{N}_.)\]/<*]|:(?=\/\/))\/+[^\s"'`<>/*][^\s"'`<>]*/gu,
  // A path joined to a flag, as in -I/usr/include.
  /(?<=(?:^|\s)-[a-z])\/[^\s"'`<>]+/gi,
];

export type Scrub = (text: string) => string;

/** Removes secrets, every absolute path, terminal codes, and the given folders wherever they stand. */
export function createScrub(redact: Redact, folders: string[]): Scrub {
  const known = folders.filter((folder) => folder.length > 1).sort((a, b) => b.length - a.length);
  return (text) => {
    let clean = stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, '');
    for (const folder of known) clean = clean.replaceAll(folder, '[path]');
    clean = redact(clean);
    for (const path of PATHS) clean = clean.replace(path, '[path]');
    return clean.toWellFormed();
  };
}

/** Scrubs every string, at any depth. */
export function scrubbed<Value>(value: Value, scrub: Scrub): Value {
  return JSON.parse(JSON.stringify(value), (_key, member: unknown) =>
    typeof member === 'string' ? scrub(member) : member,
  ) as Value;
}
