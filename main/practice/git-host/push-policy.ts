import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from './refusal.ts';

export const PRIVATE_LIMITS = {
  max_file_bytes: 100 * 2 ** 20,
  max_repository_bytes: 5 * 2 ** 30,
  max_objects: 1_000_000,
  max_pack_bytes: 2 ** 30,
  max_compressed_repository_bytes: 2 ** 30,
};

/** What one push may do. */
export interface PushPolicy {
  /** From a scoped token. */
  onlyRef?: string;
  /** Set for a private job: only new refs of the form `<prefix><64 hex digits>` (V2.15). */
  createUnder?: string;
}

export const INVALID_REQUEST = 'invalid private repository request';
export const REF_UPDATE_DENIED = 'private repository ref update denied';
const PRIVATE_REFUSALS = {
  400: INVALID_REQUEST,
  403: REF_UPDATE_DENIED,
  413: 'repository quota exceeded',
};

// Only a hook sees a push's objects before they enter the repository.
const PRE_RECEIVE = `#!/bin/sh
refuse() { echo "$1" >&2; exit 1; }
while read -r old new ref; do
  case "$ref" in *[!A-Za-z0-9/_.-]*) refuse 'invalid ref name' ;; esac
  [ "$ref" = "\${ONLY_REF:-$ref}" ] || refuse 'the token is scoped to another ref'
  [ -n "$CREATE_UNDER" ] || continue
  case "$old" in *[!0]*) refuse '${PRIVATE_REFUSALS[403]}' ;; esac
  echo "$ref" | grep -Eqx "$CREATE_UNDER[0-9a-f]{64}" || refuse '${PRIVATE_REFUSALS[403]}'
  git log --format= --raw --root -m --no-renames "$new" --not --all |
    grep -Eq '^:[0-7]+ (120000|160000) ' && refuse '${PRIVATE_REFUSALS[400]}'
  git rev-list --objects --no-object-names "$new" --all | git cat-file --batch-check='%(objectsize)' |
    awk '{ total += $1; large += $1 > ${PRIVATE_LIMITS.max_file_bytes} }
      END { exit large || total > ${PRIVATE_LIMITS.max_repository_bytes} || NR > ${PRIVATE_LIMITS.max_objects} }' ||
    refuse '${PRIVATE_REFUSALS[413]}'
done
`;

export function installHooks(dir: string): void {
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, 'pre-receive'), PRE_RECEIVE, { mode: 0o700 });
}

export function hookVariables({ onlyRef = '', createUnder = '' }: PushPolicy) {
  return { ONLY_REF: onlyRef, CREATE_UNDER: createUnder };
}

/** A private repository refuses a push with an HTTP status, where others answer inside a 200. */
export function privateRefusalIn(report: Buffer): Refusal | undefined {
  const found = Object.entries(PRIVATE_REFUSALS).find(([, text]) => report.includes(text));
  return found && new Refusal(Number(found[0]), found[1]);
}
