// What people type into a field, as the value that it stands for.

/** Takes `1000`, `1,000` and `1 000`. `1.000` and `1,5` mean different things to different people. */
export function wholeNumberFrom(typed: string): number | undefined {
  const text = typed.trim();
  return /^(\d+|\d{1,3}([,\s_]\d{3})+)$/.test(text) ? Number(text.replace(/\D/g, '')) : undefined;
}

export function requireWhole(typed: string, what: string): number {
  const value = wholeNumberFrom(typed);
  if (value === undefined) throw new Error(`${what} must be a whole number, like 2500.`);
  return value;
}

/** Blank stands for no amount. */
export function optionalSats(typed: string): number | undefined {
  return typed.trim() ? requireWhole(typed, 'The amount') : undefined;
}

export function linesFrom(typed: string): string[] {
  return typed
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Splits at spaces outside quotes. No shell is involved: `$`, `*` and `\` stay as they are. */
export function argvFrom(typed: string): string[] {
  const quoted = /"([^"]*)"|'([^']*)'/g;
  if (/["']/.test(typed.replace(quoted, ''))) {
    throw new Error(`A quotation mark is not closed in: ${typed}`);
  }
  const words = typed.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  return words.map((word) => word.replace(quoted, '$1$2'));
}

export function argvAsText(argv: string[]): string {
  const quote = (word: string) =>
    word.includes('"') ? `'${word.replaceAll("'", `'"'"'`)}'` : `"${word}"`;
  return argv.map((word) => (/^[^\s"']+$/.test(word) ? word : quote(word))).join(' ');
}
