import { sealContent } from './content.ts';
import { contributionDigest, jobHash, receiptDigest, sha256Hex } from './hashes.ts';
import {
  type Delivery,
  isPrivate,
  type Job,
  type Outgoing,
  type Party,
  type TurnStatus,
  type Usage,
} from './job.ts';
import { KIND } from './kinds.ts';
import { laneRows, markedRow, optionalRow, pinRows, replyRows, type Row } from './rows.ts';
import { usageRows } from './usage.ts';

export interface ResultTerms {
  awardId: string;
  /** Exactly as the awarded claim published it, or a later turn's own. Absent on a free job. */
  creq?: string;
  delivery: Delivery;
  usage?: Usage;
  agentName?: string;
  /** From a session's second turn on. */
  followUpId?: string;
  turnStatus?: TurnStatus;
  /** What the agent asks along with a commit. Alone, a question is an inline answer. */
  question?: string;
  contextReset?: boolean;
}

interface Delivered extends Pick<Outgoing, 'envelope'> {
  integrity: string;
  rows: Row[];
  content: string;
}

/** With no envelope: a buyer waits for one that is promised, and it may never arrive (V2.6). */
function byGit({ signer }: Party, job: Job, to: Extract<Delivery, { kind: 'git' }>): Delivered {
  const { contribution } = job.brief;
  const rows = [
    ['commit', to.commit],
    ['repo', to.repo],
    ['branch', to.branch],
  ];
  if (contribution) {
    const digest = contributionDigest(job.id, signer.pubkey, contribution, to);
    if (!isPrivate(job.lane)) rows.push(...pinRows(contribution));
    rows.push(['sig', 'seller-contribution', signer.signDigest(digest)]);
  }
  const content = isPrivate(job.lane) ? '' : `delivery commit ${to.commit}`;
  return { integrity: to.commit, rows, content };
}

function sealAnswer(party: Party, job: Job, text: string, awardId: string) {
  const answer = { type: 'answer', offer_id: job.id, award_id: awardId, text } as const;
  return sealContent(party, job, party.signer.pubkey, answer);
}

/** V2.28. */
function withQuestion(party: Party, job: Job, git: Delivered, terms: ResultTerms): Delivered {
  const { question, awardId } = terms;
  if (!question) return git;
  if (!isPrivate(job.lane)) return { ...git, content: question };
  const { pair, envelope } = sealAnswer(party, job, question, awardId);
  return { ...git, rows: [...git.rows, ...pair], envelope };
}

function turnRows({ followUpId, creq, turnStatus, contextReset }: ResultTerms): Row[] {
  return [
    ...replyRows(followUpId),
    ...optionalRow('creq', followUpId && creq),
    ...optionalRow('turn_status', turnStatus),
    ...(contextReset ? [['context', 'reset']] : []),
  ];
}

function inline(party: Party, job: Job, text: string, awardId: string): Delivered {
  if (!job.acceptsInline || job.isContribution) throw new Error('This job must go by git.');
  if (job.lane === 'v1') return { integrity: sha256Hex(text), rows: [], content: text };
  const { commitment, pair, envelope } = sealAnswer(party, job, text, awardId);
  return isPrivate(job.lane)
    ? { integrity: commitment, rows: pair, content: '', envelope }
    : { integrity: commitment, rows: pair, content: envelope.text };
}

export function buildResult(party: Party, job: Job, terms: ResultTerms): Outgoing {
  const { awardId, creq, delivery, usage } = terms;
  if (job.free === Boolean(creq)) throw new Error('Only a paid result signs a creq, and it must.');
  const { integrity, rows, content, envelope } =
    delivery.kind === 'git'
      ? withQuestion(party, job, byGit(party, job, delivery), terms)
      : inline(party, job, delivery.text, awardId);
  const hash = jobHash(job);
  const digest = receiptDigest(job, {
    jobHash: hash,
    seller: party.signer.pubkey,
    integrity,
    kind: delivery.kind === 'git' ? 'fork' : 'inline',
    creqHash: creq && sha256Hex(creq),
  });
  const tags = [
    markedRow(job.id, 'root'),
    ['p', job.buyer],
    ...(job.lane === 'v1' ? [] : [['award', awardId]]),
    ['delivery', delivery.kind],
    ['output', job.output],
    ['amount', String(job.amount), 'sat'],
    ['job-hash', hash],
    ['sig', 'seller', party.signer.signDigest(digest)],
    ...rows,
    ...turnRows(terms),
    ...(usage ? usageRows(job.lane, usage, terms.agentName) : []),
    ...laneRows(job),
  ];
  return { draft: { kind: KIND.result, tags, content }, envelope };
}
