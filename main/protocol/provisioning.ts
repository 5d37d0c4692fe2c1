// The call that opens a private job's repository to its buyer, and then to its seller (V2.15).
import * as z from 'zod/mini';
import { shaped } from './body.ts';
import { asEvent, type NostrEvent } from './events.ts';
import type { Offer, Parsed } from './job.ts';
import { strictJson } from './json.ts';
import { jobRepoUrl, withoutGitSuffix } from './repos.ts';
import { demand, parse } from './violation.ts';

export interface RepositoryLimits {
  maxFileBytes: number;
  maxRepositoryBytes: number;
  maxObjects: number;
}

// A new key or limit in the reply is no reason to fail a job that has been awarded.
const replySchema = z.object({
  repo: z.string(),
  job_id: z.string(),
  max_file_bytes: z.int(),
  max_repository_bytes: z.int(),
  max_objects: z.int(),
});

/** To be sent with PUT, under a single-use token that covers the body. */
export function provisionRequest(
  gitBase: string,
  offer: Offer,
  awarded?: { claim: NostrEvent; award: NostrEvent },
): { url: string; body: string } {
  const body = JSON.stringify({
    signed_offer: asEvent(offer.event),
    signed_claim: asEvent(awarded?.claim),
    signed_award: asEvent(awarded?.award),
  });
  return { url: new URL(`/api/jobs/private/${offer.jobTag}`, gitBase).href, body };
}

export function readProvisionReply(
  text: string,
  offer: Offer,
  gitBase: string,
): Parsed<RepositoryLimits> {
  return parse(() => {
    const reply = shaped(replySchema, strictJson(text), 'V2.15', "git host's reply");
    const sameRepo = withoutGitSuffix(reply.repo) === jobRepoUrl(gitBase, offer);
    const ours = sameRepo && reply.job_id === offer.jobTag;
    demand(ours, 'V2.15', 'wrong_repository', 'The git host answered for another repository.');
    return {
      maxFileBytes: reply.max_file_bytes,
      maxRepositoryBytes: reply.max_repository_bytes,
      maxObjects: reply.max_objects,
    };
  });
}
