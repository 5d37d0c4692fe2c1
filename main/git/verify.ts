import { Problem } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import { readAttestation } from '../protocol/attestation.ts';
import {
  ATTESTATION_PATH,
  RESERVED_PATHS,
  SENTINEL_PATH,
  sentinelMatches,
} from '../protocol/sentinel.ts';
import { differences } from './differences.ts';
import { gitText } from './git.ts';
import { type GitObject, judgeParents, parentsIn, readObjects } from './objects.ts';

const DECLARATION_PATH = '.maxplayer/checks.toml';

export interface Expected {
  jobHash: string;
  attestation?: string;
  /** The base is our own earlier delivery, so it does not say which checks are declared. */
  isLaterTurn?: boolean;
  /** The operator lets declared checks be left out, and they were (V2.19). */
  isUnchecked?: boolean;
}

/** §12. */
async function declaresChecks(gitDir: string, base: string | undefined): Promise<boolean> {
  if (!base) return false;
  const listed = await gitText(
    ['ls-tree', '--name-only', base, '--', DECLARATION_PATH, ...RESERVED_PATHS],
    { gitDir },
  );
  const paths = listed.split('\n');
  if (!paths.includes(DECLARATION_PATH)) return false;
  if (paths.length === 1) return true;
  throw new Problem(
    'verify_reserved_path',
    'The base declares checks and already holds a reserved path.',
  );
}

async function checkAttestation(
  gitDir: string,
  commit: string,
  found: GitObject | undefined,
  expected: Expected,
): Promise<void> {
  if (!found)
    throw new Problem(
      'verify_attestation_missing',
      'The commit holds no attestation of its checks.',
    );
  const text = found.bytes.toString();
  const parsed = readAttestation(text);
  const isOurs =
    text === expected.attestation && parsed.ok && parsed.value.jobHash === expected.jobHash;
  const changed =
    isOurs && (await differences(gitDir, parsed.value.rawTree, commit).catch(() => undefined));
  if (!changed || changed.length > 0) {
    throw new Problem(
      'verify_attestation_mismatch',
      'The attestation is not for this job and this tree.',
    );
  }
}

/**
 * What a buyer checks before it pays, since it binds the first result for good. Gives one
 * line for each check, naming no file; a failure has the code of the buyer's REJECT.
 */
export async function verifyCommit(
  gitDir: string,
  base: string | undefined,
  commit: string,
  expected: Expected,
): Promise<string[]> {
  const [[object, sentinel, attestation], changed, isChecked] = await Promise.all([
    readObjects(gitDir, [commit, `${commit}:${SENTINEL_PATH}`, `${commit}:${ATTESTATION_PATH}`]),
    differences(gitDir, base, commit),
    declaresChecks(gitDir, expected.isLaterTurn ? undefined : base),
  ]);
  if (object?.type !== 'commit')
    throw new Problem('verify_content_refused', 'The delivery is not a commit.');
  const lineage = judgeParents(parentsIn(object.bytes), base);
  if (!lineage.ok) throw new Problem('verify_not_descendant', lineage.sentence);
  if (changed.length === 0)
    throw new Problem('verify_content_refused', 'The commit changes no file.');
  if (sentinel?.type !== 'blob' || !sentinelMatches(sentinel.bytes, expected.jobHash)) {
    throw new Problem('verify_no_sentinel', 'The commit holds no sentinel for this job.');
  }
  const needsAttestation =
    (isChecked && !expected.isUnchecked) || expected.attestation !== undefined;
  if (needsAttestation) await checkAttestation(gitDir, commit, attestation, expected);
  else if (attestation)
    throw new Problem(
      'verify_reserved_path',
      'The commit holds an attestation, but no checks ran.',
    );
  return [
    `parents: ${lineage.sentence}`,
    `diff: ${count(changed.length, 'file')} changed.`,
    `sentinel: It names the job hash ${expected.jobHash}.`,
    needsAttestation
      ? 'attestation: It is for this job and this tree.'
      : `attestation: No checks ${expected.isUnchecked ? 'ran' : 'are declared'}, and none is present.`,
  ];
}
