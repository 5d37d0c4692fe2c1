import { isHex, type NostrEvent } from './events.ts';
import type { Brief, Contribution, Job, Lane, Offer, Parsed } from './job.ts';
import { KIND } from './kinds.ts';
import { isBranchName, isDeliveryRef, namesJobRepo } from './repos.ts';
import { firstValue, spokenVersion, Tags } from './tags.ts';
import { openBrief, readPrivateFilters } from './task.ts';
import { demand, parse, violationIn } from './violation.ts';
import { CATEGORIES, CHECKS_ENVIRONMENTS, DELIVERY_MODES } from './vocabulary.ts';
import { requestedAgent } from './wants.ts';

// The last second that a Date can hold. A buyer may name a later one.
const LATEST_DEADLINE = 8_640_000_000_000;
const BINDING_TAGS = ['delivery', 'repo', 'branch'];
const PIN_TAGS = ['target-repo', 'base', 'accepts'];

export function hasBrief(offer: Offer): offer is Job {
  return offer.brief !== undefined;
}

/** The signed offer fixes the lane, and there is no falling back to another (V2.1). */
function laneOf(event: NostrEvent): Lane {
  if (spokenVersion(event) === 1) return 'v1';
  const visibility = firstValue(event, 'visibility');
  if (visibility === 'public') return 'v2-public';
  const discovery = firstValue(event, 'discovery');
  demand(
    visibility === 'private' && (discovery === 'targeted' || discovery === 'open'),
    'V2.1',
    'no_lane',
    'The offer is neither public, private and targeted, nor private and open.',
  );
  return `v2-private-${discovery}`;
}

function readTarget(tags: Tags, lane: Lane): string | undefined {
  const keys = tags.keys();
  const [target] = keys;
  if (lane === 'v1') return target;
  tags.check(keys.length <= 1, 'many_targets', 'The offer names more than one seller.');
  if (tags.isPrivate) tags.expect('discovery', target ? 'targeted' : 'open');
  return target;
}

function readPrice(tags: Tags): Pick<Offer, 'amount' | 'free'> {
  const amount = tags.number('amount', 'sat');
  tags.check(Number.isSafeInteger(amount), 'huge_amount', 'The price is more sats than exist.');
  const free = tags.value('param payment', ['none']) === 'none';
  tags.check(!free || amount === 0, 'priced_free_job', 'The offer is free, yet has a price.');
  return { amount, free };
}

function readBinding(tags: Tags, offer: Pick<Offer, 'buyer' | 'jobTag'>): Offer['binding'] {
  const [delivery, repo, branch] = BINDING_TAGS.map((name) => tags.value(name));
  if (BINDING_TAGS.every((name) => !tags.has(name))) return undefined;
  const whole = delivery === 'git' && repo && branch;
  tags.check(
    whole,
    'partial_binding',
    'The tags delivery=git, repo and branch must come together.',
  );
  const binding = { repo: repo ?? '', branch: branch ?? '' };
  const valid = tags.isPrivate
    ? namesJobRepo(binding.repo, offer) && isDeliveryRef(binding.branch)
    : isBranchName(binding.branch);
  tags.check(valid, 'bad_binding', 'The offer binds its delivery to a place that is not valid.');
  return binding;
}

/** Broken pins refuse the offer: run from scratch, it could never be paid. */
export function readPins(tags: Tags): Contribution | undefined {
  if (tags.value('job-class') !== 'contribution') {
    const pinned = PIN_TAGS.some((name) => tags.has(name));
    tags.check(!pinned, 'broken_pins', 'A base is pinned, but the job is not a contribution.');
    return undefined;
  }
  const [owner = '', url = ''] = tags.row('target-repo', 2) ?? tags.missing('target-repo');
  const [branch = '', baseOid = ''] = tags.row('base', 2) ?? tags.missing('base');
  const pins = {
    owner: owner.trim().toLowerCase(),
    cloneUrl: url.trim(),
    baseBranch: branch.trim(),
    baseOid,
  };
  const valid = isHex(pins.owner, 64) && pins.cloneUrl && isBranchName(pins.baseBranch);
  tags.check(valid && isHex(baseOid, 40), 'broken_pins', 'The target or the base is malformed.');
  tags.check(tags.list('accepts').includes('fork'), 'broken_pins', 'The job accepts no fork.');
  return pins;
}

function readPublicBrief(tags: Tags, output: string): Brief {
  return {
    task: tags.required('i'),
    requestedOutput: output,
    wants: {
      agent: requestedAgent(tags.value('param agent')),
      family: tags.value('param harness_family'),
      model: tags.value('param harness_model'),
      capabilities: tags.list('param capability'),
    },
    contribution: readPins(tags),
    inputs: [],
  };
}

function readWork(tags: Tags, offer: Offer): Pick<Offer, 'brief' | 'content'> {
  if (offer.lane === 'v2-private-targeted') {
    tags.forbid('i');
    readPrivateFilters(tags);
    return { content: tags.pair() ?? tags.missing('content-id') };
  }
  if (!tags.isV1) tags.forbid('content-id', 'content-commitment');
  if (!tags.isPrivate) return { brief: readPublicBrief(tags, offer.output) };
  readPrivateFilters(tags);
  return { brief: openBrief(tags.required('i'), offer) };
}

export function readOffer(event: NostrEvent): Parsed<Offer> {
  return parse(() => {
    demand(event.kind === KIND.offer, '6.1', 'wrong_kind', 'The event is not an offer.');
    const lane = laneOf(event);
    const tags = new Tags(event, lane, ['6.1', 'V2.3']);
    if (!tags.isV1) tags.required('visibility');
    const names = { buyer: event.pubkey, jobTag: tags.isV1 ? undefined : tags.hex('job', 64) };
    const offer: Offer = {
      id: event.id,
      event,
      lane,
      ...names,
      target: readTarget(tags, lane),
      ...readPrice(tags),
      deadline: Math.min(tags.number('param deadline'), LATEST_DEADLINE),
      output: tags.required('output', CATEGORIES),
      acceptsInline: tags.list('param accepts-delivery', DELIVERY_MODES).includes('inline'),
      isContribution: tags.value('job-class', ['contribution']) === 'contribution',
      checksEnv: tags.value('param checks-env', CHECKS_ENVIRONMENTS),
      binding: readBinding(tags, names),
    };
    const work = readWork(tags, offer);
    tags.finish();
    return { ...offer, ...work };
  });
}

export type UnsupportedOffer = Pick<Offer, 'id' | 'buyer' | 'target' | 'jobTag'>;

/** Enough of an offer in a version that we do not speak to tell its buyer so (§7.1). */
export function unsupportedOffer(event: NostrEvent): UnsupportedOffer | undefined {
  const fault = violationIn(() => spokenVersion(event));
  if (event.kind !== KIND.offer || fault?.code !== 'unsupported_version') return undefined;
  const [target, jobTag] = ['p', 'job']
    .map((name) => firstValue(event, name))
    .map((value) => (isHex(value, 64) ? value : undefined));
  return { id: event.id, buyer: event.pubkey, target, jobTag };
}
