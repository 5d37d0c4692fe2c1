import { unixNow } from '../../platform/clock.ts';
import { Problem } from '../../platform/problem.ts';
import { git } from '../../git/git.ts';
import { buildOffer, type OfferTerms } from '../../protocol/buyer/offer.ts';
import { readEnvelope } from '../../protocol/content.ts';
import { randomHex, sha256Hex } from '../../protocol/hashes.ts';
import {
  type InputFile,
  isPrivate,
  type Job,
  type Lane,
  type Outgoing,
  type Parsed,
} from '../../protocol/job.ts';
import { hasBrief, readOffer } from '../../protocol/offer.ts';
import { bindTask } from '../../protocol/task.ts';
import { commitFiles, type Files } from '../commit-files.ts';
import { type BuyerContext, partyOf, signOutgoing } from './context.ts';
import type { PurchaseRecord } from './purchase.ts';

const BUDGET_SATS = 30_000;
// The largest private body, which the public lanes are held to as well.
const LONGEST_TASK_BYTES = 16_384;

type PassedOn = 'task' | 'output' | 'free' | 'acceptsInline' | 'wants' | 'binding' | 'checksEnv';

export interface Order extends Pick<OfferTerms, PassedOn> {
  sats?: number;
  lane?: Lane;
  /** Absent for the open pool. */
  seller?: string;
  deadlineSecs?: number;
  /** A repository on the practice git host. */
  contribution?: { url: string; branch: string; oid: string };
  /** For the private targeted lane only. */
  inputs?: Files;
}

const badOrder = (sentence: string, fix?: string) => new Problem('bad_task', sentence, { fix });
const tooLong = () =>
  badOrder('The task is too long for an offer, which holds 16 KiB.', 'Shorten it.');

function valid<Value>(parsed: Parsed<Value>): Value {
  if (!parsed.ok) throw badOrder(parsed.violation.sentence);
  return parsed.value;
}

/** A targeted job's seller fetches both base and inputs from the job's own repository (V2.16). */
async function fillJobRepo(
  { server }: BuyerContext,
  jobTag: string,
  { contribution, inputs = {} }: Order,
): Promise<InputFile[]> {
  const gitDir = server.git.createPrivate(jobTag);
  const newRef = () => `refs/heads/input/${randomHex()}`;
  if (contribution) {
    const source = server.git.directoryOf(contribution.url);
    if (!source) throw badOrder('The base is not on the practice git host.');
    await git(['fetch', '--quiet', source, `${contribution.oid}:${newRef()}`], { gitDir });
  }
  if (Object.keys(inputs).length === 0) return [];
  const commit = await commitFiles(gitDir, newRef(), inputs);
  return Object.entries(inputs).map(([path, content]) => ({
    commit,
    path,
    sizeBytes: Buffer.byteLength(content),
    sha256: sha256Hex(content),
  }));
}

function draftOffer(context: BuyerContext, terms: OfferTerms): Outgoing {
  try {
    return buildOffer(partyOf(context), terms);
  } catch (error) {
    throw error instanceof RangeError ? tooLong() : error;
  }
}

/** Signs an offer and readies its repository. Nothing is published yet. */
export async function prepareOffer(context: BuyerContext, order: Order): Promise<PurchaseRecord> {
  const {
    task,
    lane = 'v1',
    sats = order.free ? 0 : 100,
    deadlineSecs = 3600,
    contribution: base,
  } = order;
  if (!task.trim()) throw badOrder('The task is blank.', 'Say what the agent should do.');
  if (Buffer.byteLength(task) > LONGEST_TASK_BYTES) throw tooLong();
  if (!Number.isInteger(sats) || sats < 0 || sats > BUDGET_SATS) {
    throw badOrder('The practice buyer pays a whole number of sats, up to 30,000 a job.');
  }
  const jobTag = randomHex();
  const outgoing = draftOffer(context, {
    ...order,
    task: task.toWellFormed(),
    lane,
    jobTag,
    amount: sats,
    target: order.seller,
    deadline: unixNow(context.clock) + deadlineSecs,
    inputs: lane === 'v2-private-targeted' ? await fillJobRepo(context, jobTag, order) : [],
    contribution: base && {
      owner: context.signer.pubkey,
      cloneUrl: base.url,
      baseBranch: base.branch,
      baseOid: base.oid,
    },
  });
  const { event, all } = signOutgoing(context, outgoing);
  const offer = valid(readOffer(event));
  const job: Job = hasBrief(offer)
    ? offer
    : valid(
        bindTask(
          offer,
          valid(readEnvelope(outgoing.envelope?.text ?? '')),
          context.reviewer.pubkey,
        ),
      );
  if (isPrivate(lane)) context.server.git.provision({ offer });
  return { job, view: { state: 'posted', ended: false }, signed: all };
}
