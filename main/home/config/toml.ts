import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { parse, TomlError, type TomlTable } from 'smol-toml';
import { messageOf, Problem } from '../../platform/problem.ts';

const LARGEST_BYTES = 1024 * 1024;
const DEEPEST = 32;

/** What editors, web pages and chats leave on a line, and the parser's message does not name. */
const SLIPS: [RegExp, string][] = [
  [/\r(?!$)/, 'its lines end in a bare carriage return, which TOML does not allow'],
  [/^\s*```/, 'it holds the ``` marks of a Markdown code block'],
  [/[^\S \t\r]|\p{Cf}/u, 'it holds a no-break space or another invisible character'],
  [/[“”‘’]/, 'it holds curly quotes'],
];

/** A missing file reads as an empty table. */
export function readToml(file: string): TomlTable {
  const name = basename(file);
  let text = '';
  try {
    const found = statSync(file, { throwIfNoEntry: false });
    if (!found) return {};
    if (!found.isFile() || found.size > LARGEST_BYTES) {
      throw new Problem('bad_config', `${name} must be a file of at most 1 MiB.`);
    }
    text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
    return parse(text, { maxDepth: DEEPEST, integersAsBigInt: 'asNeeded' });
  } catch (error) {
    throw explainReadError(error, name, text);
  }
}

function explainReadError(error: unknown, name: string, text: string): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof TomlError) {
    // The library's message goes on to quote the lines around, which may hold a secret.
    const cause = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    const line = text.split('\n')[error.line - 1] ?? '';
    const slip = SLIPS.find(([shape]) => shape.test(line))?.[1];
    const place = `${name}, line ${error.line}, column ${error.column}`;
    return new Problem('bad_config', `${place}: ${cause}${slip ? `; ${slip}` : ''}.`, {
      fix: 'Correct that line. Text goes in straight quotes, and a Windows path in single ones.',
    });
  }
  if ((error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA') {
    return new Problem('bad_config', `${name} is not UTF-8 text.`, { fix: 'Save it as UTF-8.' });
  }
  return new Problem('bad_config', `Cannot read ${name}: ${messageOf(error)}.`);
}
