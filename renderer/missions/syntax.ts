import { type ChangeData, type HunkData, type HunkTokens, tokenize } from 'react-diff-view';
import { refractor } from 'refractor';
import jsx from 'refractor/jsx';
import toml from 'refractor/toml';
import tsx from 'refractor/tsx';

for (const syntax of [jsx, tsx, toml]) refractor.register(syntax);

/** Most extensions are names that the highlighter knows already. */
const LANGUAGES = new Map(
  Object.entries({
    mjs: 'js',
    cjs: 'js',
    mts: 'ts',
    cts: 'ts',
    rs: 'rust',
    h: 'c',
    cc: 'cpp',
    hpp: 'cpp',
    pl: 'perl',
    zsh: 'sh',
  }),
);

function languageOf(path: string): string | undefined {
  const ending = path.split(/[./]/).at(-1)?.toLowerCase() ?? '';
  const language = LANGUAGES.get(ending) ?? ending;
  return refractor.registered(language) ? language : undefined;
}

// The diff viewer expects the list that refractor gave before its version 4.
const highlighter = {
  highlight: (text: string, language: string) => refractor.highlight(text, language).children,
} as unknown as typeof refractor;

/** Syntax colours for a few lines, which may lie anywhere in a long file. */
export function colour(path: string, hunk: HunkData): HunkTokens | undefined {
  const language = languageOf(path);
  if (!language) return undefined;
  // The viewer would fill in every line before them, so they are numbered from 1 and moved back.
  const numbers = { old: [] as number[], new: [] as number[] };
  const changes = hunk.changes.map((change): ChangeData => {
    if (change.type !== 'normal')
      return {
        ...change,
        lineNumber: numbers[change.type === 'insert' ? 'new' : 'old'].push(change.lineNumber),
      };
    const oldLineNumber = numbers.old.push(change.oldLineNumber);
    return { ...change, oldLineNumber, newLineNumber: numbers.new.push(change.newLineNumber) };
  });
  const found = tokenize([{ ...hunk, changes }], {
    highlight: true,
    refractor: highlighter,
    language,
  });
  const tokens: HunkTokens = { old: [], new: [] };
  for (const side of ['old', 'new'] as const) {
    numbers[side].forEach((line, index) => (tokens[side][line - 1] = found[side][index] ?? []));
  }
  return tokens;
}
