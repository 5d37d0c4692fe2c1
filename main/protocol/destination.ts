// Where a job's files come from and where they go, on each lane.
import { sha256Hex } from './hashes.ts';
import { type InputFile, isPrivate, type Job, type Offer, type Parsed } from './job.ts';
import { isAllowedRepoUrl, jobRepoUrl, withoutGitSuffix } from './repos.ts';
import { demand, parse } from './violation.ts';

export interface DeliveryTarget {
  url: string;
  ref: string;
  /** What the result's `branch` tag says: a short name in public, the full ref in private. */
  branch: string;
}

export interface JobSources {
  scope: string;
  base?: { kind: 'remote'; url: string; branch?: string; oid: string };
  inputs?: { url: string; files: InputFile[] };
}

// What follows a public job's first branch, and the folder that holds them all.
const LATER_BRANCHES = /^maxplayer(?:$|\/[0-9a-f]{8}-(?:t\d+|r)\b)/i;

function privateRepo(offer: Offer, gitBase: string | undefined): string {
  demand(gitBase, 'V2.11', 'no_git_base', 'A private job needs the setting privacy.git_base.');
  return jobRepoUrl(gitBase, offer);
}

/** A binding wins over our own remote (§6.1), but never leads a private job off its repository. */
export function destinationOf(
  offer: Offer,
  { remote, gitBase }: { remote: string; gitBase?: string },
): Parsed<DeliveryTarget> {
  return parse(() => {
    const { binding, id } = offer;
    if (!isPrivate(offer.lane)) {
      const { repo, branch } = binding ?? { repo: remote, branch: `maxplayer/${id.slice(0, 8)}` };
      const sentence = 'The delivery would go to a URL that is not plain https.';
      demand(isAllowedRepoUrl(repo), '6.1', 'bad_remote', sentence);
      const isTaken = binding && LATER_BRANCHES.test(branch);
      demand(!isTaken, '6.1', 'bad_binding', "It binds a branch that another job's turn may need.");
      return { url: repo, ref: `refs/heads/${branch}`, branch };
    }
    const own = privateRepo(offer, gitBase);
    const { repo, branch } = binding ?? { repo: own, branch: `refs/heads/delivery/${id}` };
    const sentence = "The offer binds its delivery outside this market's private repositories.";
    demand(withoutGitSuffix(repo) === own, 'V2.3', 'bad_binding', sentence);
    return { url: repo, ref: branch, branch };
  });
}

/** A later turn goes to a branch of its own, in the first turn's repository (V2.28). */
export function turnDestination(
  offer: Offer,
  url: string,
  followUp: { id: string; turn: number },
): DeliveryTarget {
  if (isPrivate(offer.lane)) {
    const ref = `refs/heads/delivery/${followUp.id}`;
    return { url, ref, branch: ref };
  }
  const branch = `maxplayer/${offer.id.slice(0, 8)}-t${followUp.turn}`;
  return { url, ref: `refs/heads/${branch}`, branch };
}

/** A ref is never moved, so a corrected delivery needs another, which a binding rules out (V2.15). */
export function repairDestination(offer: Offer, first: DeliveryTarget): DeliveryTarget | undefined {
  if (offer.binding) return undefined;
  const { url } = first;
  if (!isPrivate(offer.lane)) return { url, ref: `${first.ref}-r`, branch: `${first.branch}-r` };
  const ref = `refs/heads/delivery/${sha256Hex(`${offer.id} repair`)}`;
  return { url, ref, branch: ref };
}

/** A targeted private job's base is in its own repository, whatever its clone URL says (V2.16). */
export function sourcesOf(job: Job, gitBase?: string): Parsed<JobSources> {
  return parse((): JobSources => {
    const { contribution, inputs } = job.brief;
    const scope = isPrivate(job.lane) ? job.buyer : 'public';
    if (job.lane === 'v2-private-targeted') {
      const url = privateRepo(job, gitBase);
      return {
        scope,
        base: contribution && { kind: 'remote', url, oid: contribution.baseOid },
        inputs: inputs.length > 0 ? { url, files: inputs } : undefined,
      };
    }
    if (!contribution) return { scope };
    const { cloneUrl: url, baseBranch: branch, baseOid: oid } = contribution;
    demand(isAllowedRepoUrl(url), '6.1', 'bad_remote', 'The base is not at a plain https URL.');
    return { scope, base: { kind: 'remote', url, branch, oid } };
  });
}
