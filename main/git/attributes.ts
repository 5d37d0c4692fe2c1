// The two conversions that `.gitattributes` can ask of us: line endings and Git LFS. No other filter
// runs, and `ident` and `working-tree-encoding` have no effect.
import { type LfsPointer, LONGEST_POINTER_BYTES, readPointer } from './lfs-store.ts';
import { readObjects } from './objects.ts';
import { PathRules } from './path-rules.ts';
import { isRegular, type Listing, nameOf, type RawPath } from './tree.ts';

const LARGEST_RULES_BYTES = 1024 * 1024;
const MOST_RULES_FILES = 1000;
/** Line endings are converted in memory. A larger file passes unchanged. */
export const LARGEST_TEXT_BYTES = 32 * 1024 * 1024;

export interface Conversion {
  isLfs: boolean;
  /** Whether git stores it with LF: always, or with `auto` if it looks like text. */
  text?: string;
  /** It has CRLF in a work folder. */
  isCrlf: boolean;
}

export type RulesFile = [path: RawPath, lines: Buffer];

export const isAttributesFile = (path: RawPath): boolean => nameOf(path) === '.gitattributes';

export async function attributeFilesIn(gitDir: string, listing: Listing): Promise<RulesFile[]> {
  const files = [...listing]
    .filter(([path, { mode }]) => isAttributesFile(path) && isRegular(mode))
    .filter(([, { size }]) => size <= LARGEST_RULES_BYTES)
    .slice(0, MOST_RULES_FILES);
  const oids = files.map(([, { oid }]) => oid);
  const blobs = await readObjects(gitDir, oids);
  return files.map(([path], at) => [path, blobs[at]?.bytes ?? Buffer.alloc(0)]);
}

function conversionOf({ filter, crlf, text = crlf, eol }: Record<string, string>): Conversion {
  const isText = text !== 'unset' && (!!text || eol === 'lf' || eol === 'crlf');
  return {
    isLfs: filter === 'lfs',
    text: isText ? (text ?? 'set') : undefined,
    isCrlf: isText && eol === 'crlf',
  };
}

export async function conversionsFor(gitDir: string, files: RulesFile[], paths: RawPath[]) {
  const rules = new PathRules(gitDir);
  try {
    for (const [path, lines] of files) rules.add(path, lines.length, () => lines);
    const found = await rules.attributes(['text', 'crlf', 'eol', 'filter'], paths);
    return new Map(Array.from(found, ([path, values]) => [path, conversionOf(values)]));
  } finally {
    rules.close();
  }
}

/** Git's own guess for `text=auto`: no NUL, no lone CR, and few control characters. */
export function convertsAsText({ text }: Conversion, content: string): boolean {
  if (text !== 'auto') return text !== undefined;
  // oxlint-disable no-control-regex -- they are what is looked for
  const controls =
    content.length - content.replace(/[\x01-\x07\x0b\x0e-\x1a\x1c-\x1f\x7f]/g, '').length;
  return !/\0|\r(?!\n)/.test(content) && controls <= content.length / 128;
  // oxlint-enable no-control-regex
}

/** The files of a tree that differ in a work folder from what git stores. */
export async function convertedFiles(gitDir: string, listing: Listing) {
  const files = await attributeFilesIn(gitDir, listing);
  const mentions = (text: string) => files.some(([, lines]) => lines.includes(text));
  const usesLfs = mentions('filter=lfs');
  const regular = [...listing].filter(([, { mode }]) => isRegular(mode));
  const paths = regular.map(([path]) => path);
  const conversions =
    usesLfs || mentions('eol=crlf') ? await conversionsFor(gitDir, files, paths) : undefined;
  const small = regular.filter(
    ([path, { size }]) => conversions?.get(path)?.isLfs && size <= LONGEST_POINTER_BYTES,
  );
  const oids = small.map(([, { oid }]) => oid);
  const blobs = await readObjects(gitDir, oids);
  const lfs = new Map<RawPath, LfsPointer>();
  for (const [at, [path]] of small.entries()) {
    const pointer = readPointer(blobs[at]?.bytes);
    if (pointer) lfs.set(path, pointer);
  }
  const crlf = [...(conversions ?? [])].filter(([, { isLfs, isCrlf }]) => isCrlf && !isLfs);
  return { usesLfs, lfs, crlf };
}
