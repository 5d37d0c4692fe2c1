import { OPEN_TASK_SCHEMA } from '../body.ts';
import { type Message, sealContent } from '../content.ts';
import { randomHex } from '../hashes.ts';
import type { Brief, Contribution, InputFile, Lane, Offer, Outgoing, Party } from '../job.ts';
import { isPrivate } from '../job.ts';
import { KIND } from '../kinds.ts';
import { laneRows, listRow, pinRows, type Row, sortedSet } from '../rows.ts';
import { AGENTS, CATEGORIES, within } from '../vocabulary.ts';

export interface OfferTerms {
  lane: Lane;
  task: string;
  amount: number;
  deadline: number;
  /** A media type. A private offer shows only its category. */
  output?: string;
  target?: string;
  free?: boolean;
  acceptsInline?: boolean;
  wants?: Partial<Brief['wants']>;
  contribution?: Contribution;
  inputs?: InputFile[];
  binding?: Offer['binding'];
  checksEnv?: string;
  jobTag?: string;
}

const DEFAULT_OUTPUT = 'text/plain';

function param(name: string, ...values: (string | false | undefined)[]): Row[] {
  const given = values.filter((value) => typeof value === 'string');
  return listRow(['param', name], given);
}

function privateTask({ task, output = DEFAULT_OUTPUT, wants = {}, contribution }: OfferTerms) {
  const capabilities = sortedSet(wants.capabilities ?? []);
  return {
    text: task,
    requested_output: output,
    dispatch: {
      agent: wants.agent,
      harness_family: wants.family,
      harness_model: wants.model,
      capabilities: capabilities.length > 0 ? capabilities : undefined,
    },
    contribution: contribution && {
      target_owner_pubkey: contribution.owner,
      target_clone_url: contribution.cloneUrl,
      base_branch: contribution.baseBranch,
      base_oid: contribution.baseOid,
      accepts: ['fork'],
    },
  } satisfies Partial<Message>;
}

function publicRows({ task, output = DEFAULT_OUTPUT, wants, contribution }: OfferTerms): Row[] {
  return [
    ['i', task],
    ['output', output],
    ...param('agent', wants?.agent),
    ...param('harness_model', wants?.model),
    ...(contribution ? pinRows(contribution) : []),
  ];
}

function privateRows({ output = DEFAULT_OUTPUT, target, wants, contribution }: OfferTerms): Row[] {
  return [
    ['visibility', 'private'],
    ['discovery', target ? 'targeted' : 'open'],
    ['output', within(CATEGORIES, [output.split('/')[0]])[0] ?? 'other'],
    ...param('agent', ...within(AGENTS, [wants?.agent])),
    ...(contribution ? [['job-class', 'contribution']] : []),
  ];
}

function commonRows(terms: OfferTerms): Row[] {
  const { wants, binding, target } = terms;
  return [
    ['amount', String(terms.amount), 'sat'],
    ...param('deadline', String(terms.deadline)),
    ...param('accepts-delivery', terms.acceptsInline && 'inline'),
    ...param('payment', terms.free && 'none'),
    ...param('harness_family', wants?.family),
    ...param('capability', ...sortedSet(wants?.capabilities ?? [])),
    ...param('checks-env', terms.checksEnv),
    ...(target ? [['p', target]] : []),
    ...Object.entries(binding ? { delivery: 'git', ...binding } : {}),
  ];
}

export function buildOffer(party: Party, terms: OfferTerms): Outgoing {
  const { lane, target, inputs = [], jobTag = randomHex() } = terms;
  const isTargeted = lane === 'v2-private-targeted';
  if (isPrivate(lane) && isTargeted !== Boolean(target)) {
    throw new Error('A private offer has a target exactly when its lane is the targeted one.');
  }
  if (inputs.length > 0 && !isTargeted) throw new Error('Only a targeted private job has inputs.');
  const deal = { lane, buyer: party.signer.pubkey, jobTag: lane === 'v1' ? undefined : jobTag };
  const draftWith = (rows: Row[]) => {
    const tags = [...rows, ...commonRows(terms), ...laneRows(deal)];
    return { kind: KIND.offer, tags, content: '' };
  };
  if (!isPrivate(lane)) return { draft: draftWith(publicRows(terms)) };
  if (!target) {
    const task = JSON.stringify({ schema: OPEN_TASK_SCHEMA, ...privateTask(terms) });
    return { draft: draftWith([['i', task], ...privateRows(terms)]) };
  }
  const { pair, envelope } = sealContent(party, deal, target, {
    type: 'task',
    offer_id: null,
    award_id: null,
    ...privateTask(terms),
    attachments: inputs.map(({ commit, path, sizeBytes, sha256 }) => ({
      repo_id: jobTag,
      commit_oid: commit,
      path,
      size_bytes: sizeBytes,
      sha256,
    })),
  });
  return { draft: draftWith([...pair, ...privateRows(terms)]), envelope };
}
