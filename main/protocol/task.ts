import { type Body, LARGEST_BODY_BYTES, openTaskSchema, shaped } from './body.ts';
import { type Carrier, type Content, requireCarried } from './content.ts';
import type { Brief, InputFile, Job, Offer, Parsed } from './job.ts';
import { strictJson } from './json.ts';
import { Tags } from './tags.ts';
import { demand, parse } from './violation.ts';
import { AGENTS, CAPABILITIES, FAMILIES } from './vocabulary.ts';
import { requestedAgent } from './wants.ts';

type Task = Pick<Body, 'text' | 'requested_output' | 'dispatch' | 'contribution' | 'attachments'>;

/** The filters that a private offer shows in public. */
export function readPrivateFilters(tags: Tags): (string | undefined)[] {
  return [
    tags.value('param agent', AGENTS),
    tags.value('param harness_family', FAMILIES),
    tags.list('param capability', CAPABILITIES).join(),
  ];
}

function inputsOf({ attachments, contribution }: Task, offer: Offer): InputFile[] {
  const files = contribution?.input ? [...attachments, contribution.input] : attachments;
  const elsewhere = files.some((file) => file.repo_id !== offer.jobTag);
  demand(!elsewhere, 'V2.10', 'foreign_input', "An input file is in another job's repository.");
  const paths = files.map((file) => `${file.path}/`).sort();
  const overlap = paths.some((path, index) => paths[index + 1]?.startsWith(path));
  demand(!overlap, 'V2.16', 'overlapping_inputs', 'Input paths repeat or lie inside one another.');
  return files.map(({ commit_oid, path, size_bytes, sha256 }) => ({
    commit: commit_oid,
    path,
    sizeBytes: size_bytes,
    sha256,
  }));
}

function briefOf(task: Task, offer: Offer): Brief {
  const { agent, harness_family, harness_model, capabilities = [] } = task.dispatch ?? {};
  const { contribution } = task;
  const tags = new Tags(offer.event, offer.lane, ['6.1', 'V2.3']);
  const mirror = [AGENTS.find((name) => name === agent), harness_family, capabilities.join()];
  const mirrored = readPrivateFilters(tags).every((value, index) => value === mirror[index]);
  tags.check(mirrored, 'filters_differ', "The offer's filter tags do not mirror its task.");
  const classAgrees = offer.isContribution === (contribution !== undefined);
  tags.check(classAgrees, 'class_differs', 'Offer and task disagree on being a contribution.');
  tags.check(task.text.trim(), 'blank_task', 'The task is blank.');
  return {
    task: task.text,
    requestedOutput: task.requested_output ?? offer.output,
    wants: {
      agent: requestedAgent(agent),
      family: harness_family,
      model: harness_model,
      capabilities,
    },
    contribution: contribution && {
      owner: contribution.target_owner_pubkey,
      cloneUrl: contribution.target_clone_url,
      baseBranch: contribution.base_branch,
      baseOid: contribution.base_oid,
    },
    inputs: inputsOf(task, offer),
  };
}

/** The task of a private open offer, which is JSON in its `i` tag (V2.3). */
export function openBrief(json: string, offer: Offer): Brief {
  const small = Buffer.byteLength(json) <= LARGEST_BODY_BYTES;
  demand(small, 'V2.3', 'too_large', 'The open task is over 16,384 bytes.');
  const task = shaped(openTaskSchema, strictJson(json), 'V2.3', 'open task');
  return briefOf({ ...task, attachments: [] }, offer);
}

/** Joins a private targeted offer and the envelope that it commits to. */
export function bindTask(
  offer: Offer,
  content: Content,
  servicePubkey: string | undefined,
): Parsed<Job> {
  return parse(() => {
    const carrier: Carrier = {
      author: offer.buyer,
      seller: offer.target ?? offer.buyer,
      content: offer.content,
      types: ['task'],
      awardId: null,
    };
    requireCarried(content, offer, carrier, servicePubkey);
    const envelopeBytes = Buffer.byteLength(content.envelope);
    return {
      ...offer,
      envelopeBytes,
      envelope: content.envelope,
      brief: briefOf(content.body, offer),
    };
  });
}
