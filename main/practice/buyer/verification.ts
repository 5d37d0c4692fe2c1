// Written apart from the seller's own check of a delivery, so that the two do not share mistakes.
// A defect is something that would be found again. Any other trouble is thrown, and retried (§10).
import { posix } from 'node:path';
import {
  type Declaration,
  DECLARATION_PATH,
  parseDeclaration,
} from '../../protocol/declaration.ts';
import { Problem, type Reason } from '../../platform/problem.ts';
import { readAttestation, writeAttestation } from '../../protocol/attestation.ts';
import { jobHash, sha256Hex } from '../../protocol/hashes.ts';
import type { Job } from '../../protocol/job.ts';
import * as reserved from '../../protocol/sentinel.ts';
import type { RejectCode } from '../../protocol/vocabulary.ts';
import { attempt } from '../../protocol/violation.ts';
import { changedFiles } from '../changed-files.ts';
import type { DeliveredRepo } from './delivered-repo.ts';

const { ATTESTATION_PATH, RESERVED_PATHS, SENTINEL_PATH } = reserved;
/** The buyer's path policy: a change here would run with its secrets. */
const FORBIDDEN_FOLDER = '.github/workflows/';

export type Defect = Reason<RejectCode>;

/** Runs the declared checks on the files in `dir`. It must confine them: they are a stranger's. */
export type RerunChecks = (
  declaration: Declaration,
  dir: string,
) => Promise<'pass' | 'fail' | 'indeterminate'>;

export interface Subject {
  repo: DeliveredRepo;
  job: Job;
  commit: string;
  /** Of the branch that the result names. */
  tip: string | undefined;
  /** The commit of a session's last accepted git turn. */
  parent?: string;
  rerunChecks?: RerunChecks;
}

const defect = (code: RejectCode, sentence: string): Defect => ({ code, sentence });

/** §8.1. On v2 a seller may put the input files in a commit of their own (V2.16). */
async function checkHistory(subject: Subject): Promise<Defect | undefined> {
  const { repo, job, commit, tip, parent } = subject;
  if (tip !== commit) return defect('verify_tip_mismatch', "The branch's tip is not the commit.");
  if (parent && (await repo.parentsOf(commit)) !== parent)
    return defect('verify_not_descendant', "The commit's one parent is not the last turn's.");
  const base = job.brief.contribution?.baseOid;
  const holds =
    job.lane === 'v1'
      ? (await repo.parentsOf(commit)) === (base ?? '')
      : !base || (await repo.descendsFrom(base, commit));
  const sentence = base
    ? 'The commit is not built on the pinned base.'
    : 'A first commit has no parent.';
  return holds ? undefined : defect('verify_not_descendant', sentence);
}

/** §8.2. */
async function checkContent({ repo, job, commit, parent }: Subject): Promise<Defect | undefined> {
  const sentinel = await repo.read(commit, SENTINEL_PATH);
  if (!sentinel || !reserved.sentinelMatches(sentinel, jobHash(job), job.id)) {
    return defect('verify_no_sentinel', "The delivery does not hold this job's sentinel.");
  }
  const base = job.brief.contribution?.baseOid;
  const paths = (await changedFiles(repo.gitDir, commit, parent ?? base)).map(({ path }) => path);
  if (paths.every((path) => RESERVED_PATHS.includes(path))) {
    return defect('verify_content_refused', 'The delivery changes nothing.');
  }
  if (base && paths.some((path) => path.startsWith(FORBIDDEN_FOLDER))) {
    return defect('verify_content_refused', `The delivery changes ${FORBIDDEN_FOLDER}.`);
  }
  return undefined;
}

async function environmentRef(repo: DeliveredRepo, base: string, { env }: Declaration) {
  if (env.kind === 'container-image') return env.image;
  const lock = await repo.read(base, posix.join(env.flakePath, 'flake.lock'));
  return `sha256:${sha256Hex(lock ?? '')}`;
}

/** §9.2 and §9.3. */
async function checkAttestation(
  subject: Subject,
  base: string,
  declared: Buffer,
): Promise<Defect | undefined> {
  const { repo, job, commit, rerunChecks } = subject;
  const text = (await repo.read(commit, ATTESTATION_PATH))?.toString();
  if (text === undefined) {
    return defect('verify_attestation_missing', 'The base declares checks, and none is attested.');
  }
  const failed = defect('checks_failed', 'A declared check fails.');
  if (/^verdict: fail$/m.test(text)) return failed;
  const mismatch = defect(
    'verify_attestation_mismatch',
    'The attestation is not for this tree and these checks.',
  );
  const declaration = attempt(() => parseDeclaration(declared));
  const attested = readAttestation(text);
  if (!declaration || !attested.ok) return mismatch;
  const rawTree = await repo.rawTree(commit);
  const expected = writeAttestation({
    jobHash: jobHash(job),
    rawTree,
    declaration: sha256Hex(declared),
    envKind: declaration.env.kind,
    envRef: await environmentRef(repo, base, declaration),
    net: attested.value.net,
    checks: declaration.commands,
  });
  if (text !== expected) return mismatch;
  const outcome = await rerunChecks?.(declaration, await repo.checkOut(rawTree));
  if (outcome === 'indeterminate')
    throw new Problem('checks_indeterminate', 'The checks gave no verdict.');
  return outcome === 'fail' ? failed : undefined;
}

/** §9.1 and §12. Only the base says whether there are checks. */
async function checkDeclared(subject: Subject): Promise<Defect | undefined> {
  const { repo, job, commit } = subject;
  const base = job.brief.contribution?.baseOid;
  const inBase = async (path: string) => (base ? repo.entry(base, path) : '');
  const declared = base && (await repo.read(base, DECLARATION_PATH));
  if (!base || !declared) {
    const attestation = await repo.entry(commit, ATTESTATION_PATH);
    if (!attestation || attestation === (await inBase(ATTESTATION_PATH))) return undefined;
    return defect('verify_reserved_path', 'The delivery attests checks that nobody declared.');
  }
  if ((await Promise.all(RESERVED_PATHS.map(inBase))).some(Boolean)) {
    return defect('verify_reserved_path', 'The base declares checks and holds a reserved path.');
  }
  // V2.19: a v2 seller may leave the checks out.
  if (job.lane !== 'v1' && !(await repo.entry(commit, ATTESTATION_PATH))) return undefined;
  return checkAttestation(subject, base, declared);
}

export async function findDefect(subject: Subject): Promise<Defect | undefined> {
  return (await checkHistory(subject)) ?? (await checkContent(subject)) ?? checkDeclared(subject);
}
