// The seat words its reasons for a log and a terminal too. These are the window's words for them.
import { withSettingNames } from './setting-names.ts';

const SYSTEM_ERRORS: Record<string, string> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'is not a folder, or lies inside a file',
  EISDIR: 'is a folder, not a file',
  EEXIST: 'already exists',
  EACCES: 'may not be opened by this account',
  EPERM: 'may not be changed by this account',
  EROFS: 'is on a read-only disk',
  ENOSPC: 'is on a full disk',
  ELOOP: 'is a link that leads back to itself',
  ENAMETOOLONG: 'has too long a name',
};

const CODES = Object.keys(SYSTEM_ERRORS).join('|');
// Node's own form, such as: ENOENT: no such file or directory, open '/a/b'
const FILE_ERROR = new RegExp(
  `\\b(${CODES}): [a-z -]+, [a-z]+(?: '([^']*)'(?: -> '[^']*')?)?`,
  'g',
);
const SPAWN_ERROR = new RegExp(`\\bspawn (\\S+) (${CODES})\\b`, 'g');
const CODE_IN_BRACKETS = new RegExp(` \\((?:${CODES}|EDQUOT)\\)`, 'g');

export function inPlainWords(sentence: string): string {
  const fault = (path: string | undefined, code: string) =>
    `${path ?? 'The file'} ${SYSTEM_ERRORS[code]}`;
  return withSettingNames(sentence)
    .replace(FILE_ERROR, (_all, code: string, path?: string) => fault(path, code))
    .replace(SPAWN_ERROR, (_all, path: string, code: string) => fault(path, code))
    .replace(CODE_IN_BRACKETS, '');
}

/** A reason's sentence, followed by its fix. */
export function wordsFor({ sentence, fix }: { sentence: string; fix?: string }): string {
  return inPlainWords(fix ? `${sentence} ${fix}` : sentence);
}
