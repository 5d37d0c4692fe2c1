// What a buyer on wire v2 demands of every path of a delivered tree (V2.30). It checks after it has
// accepted, and says nothing when it does not pay.
import { isUtf8 } from 'node:buffer';
import type { Reason } from '../platform/problem.ts';
import { RESERVED_PATHS } from '../protocol/sentinel.ts';
import {
  bytesOf,
  type Listing,
  MODE,
  namePaths,
  nameOf,
  type RawPath,
  shownPath,
  totalsOf,
  type TreeEntry,
} from './tree.ts';

const LONGEST_PATH_BYTES = 512;
const LONGEST_NAME_BYTES = 255;
const MOST_LEVELS = 63;
const MOST_ENTRIES = 100_000;
const LARGEST_FILE_BYTES = 100 * 2 ** 20;
const LARGEST_TREE_BYTES = 2 ** 30;

export interface PaymentRules {
  /** A private job's repository takes no symbolic link or submodule (V2.15). */
  isPrivate: boolean;
}

const FAULTS = {
  bad_name: [
    'a name with a colon, a backslash, a control character or bytes that are not UTF-8',
    'Rename them.',
  ],
  bad_ending: ['a name that ends in a dot or a space', 'Rename them.'],
  reserved_name: ['a name that git or the buyer reserves', 'Rename them.'],
  long_path: [
    `a path over ${LONGEST_PATH_BYTES} bytes or a name over ${LONGEST_NAME_BYTES}`,
    'Shorten them.',
  ],
  deep_path: [`a path of more than ${MOST_LEVELS} levels`, 'Move them nearer the top.'],
  large_file: ['a file over 100 MiB', 'Remove or split them.'],
  same_name: [
    'names that differ only in case or in how an accent is encoded',
    'Keep one of each, or rename the others.',
  ],
  symlink: ['a symbolic link, on a private job', 'Use regular files.'],
  submodule: ['a submodule, on a private job', 'Use regular files.'],
} as const;
type Fault = keyof typeof FAULTS;

function faultOf(path: RawPath, entry: TreeEntry, rules: PaymentRules): Fault | undefined {
  const bytes = bytesOf(nameOf(path));
  const name = bytes.toString();
  if (!isUtf8(bytes) || /[:\\\p{Cc}]/u.test(name)) return 'bad_name';
  if (/[. ]$/.test(name)) return 'bad_ending';
  if (/^(\.git$|git~1$|\.maxplayer-tmp-)/i.test(name)) return 'reserved_name';
  if (path.length > LONGEST_PATH_BYTES || bytes.length > LONGEST_NAME_BYTES) return 'long_path';
  if (path.split('/').length > MOST_LEVELS) return 'deep_path';
  if (entry.size > LARGEST_FILE_BYTES) return 'large_file';
  if (rules.isPrivate && entry.mode === MODE.link) return 'symlink';
  if (rules.isPrivate && entry.mode === MODE.submodule) return 'submodule';
  return undefined;
}

/** Equal for names that are equal after Unicode's case folding, which leaves the dotless i alone. */
function folded(path: RawPath): string {
  return shownPath(path)
    .normalize('NFD')
    .replace(/[^ı]+/g, (part) => part.toLowerCase().toUpperCase())
    .normalize('NFD');
}

export function pathsWithSameName(paths: Iterable<RawPath>): RawPath[] {
  return [...Map.groupBy(paths, folded).values()].filter((group) => group.length > 1).flat();
}

export interface TreeFault {
  code: string;
  /** Follows "holds". It names no file. */
  what: string;
  paths: RawPath[];
  fix: string;
}

/** The protocol's own files count, since the commit will hold them. */
export function findTreeFaults(listing: Listing, rules: PaymentRules): TreeFault[] {
  const paths = new Set([...listing.keys(), ...RESERVED_PATHS]);
  const found = new Map<Fault, RawPath[]>();
  for (const [fault, group] of Map.groupBy(listing, (entry) => faultOf(...entry, rules))) {
    const faulty = group.map(([path]) => path);
    if (fault) found.set(fault, faulty);
  }
  const clashing = pathsWithSameName(paths);
  if (clashing.length > 0) found.set('same_name', clashing);
  const faults = Array.from(found, ([fault, faulty]): TreeFault => {
    const [what, fix] = FAULTS[fault];
    return { code: `unpayable_${fault}`, what, paths: faulty, fix };
  });
  const whole = { paths: [], fix: 'Remove what the task does not need.' };
  if (paths.size > MOST_ENTRIES)
    faults.push({ code: 'unpayable_many_files', what: 'over 100,000 files and folders', ...whole });
  if (totalsOf(listing).bytes > LARGEST_TREE_BYTES)
    faults.push({ code: 'unpayable_large_tree', what: 'over 1 GiB', ...whole });
  return faults;
}

export function explainFault({ code, what, paths, fix }: TreeFault): Reason {
  const names = paths.length > 0 ? `: ${namePaths(paths)}` : '';
  return { code, sentence: `The buyer cannot pay for work that holds ${what}${names}.`, fix };
}
