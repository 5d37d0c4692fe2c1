import type { AgentStatus } from '../agents/agent.ts';
import type { Outlook } from '../api/views/profit.ts';
import type { Reason } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import type { SellerConfig } from '../home/config/config.ts';
import { type FeedbackCode, isPrivate, type Job, type Offer } from '../protocol/job.ts';
import { binaryOutputOf } from '../protocol/media.ts';
import { hasBrief } from '../protocol/offer.ts';
import { unmetWant } from '../protocol/wants.ts';
import { CAPABILITIES, installAdvice } from '../sandbox/toolchains/tools.ts';
import { type BuyerHistory, whyNoFurtherClaim, whyOverCap } from './buyer-limits.ts';
import type { OperatorChoice } from './offers.ts';
import { byProfit, explainShortfall, meetsMargin, type ProfitTerms } from './pricing/outlook.ts';

/** Who may hire the seat. */
export interface BuyerPolicy {
  self: string;
  terms: SellerConfig;
  /** False when jobs would run unconfined and the operator has not accepted that. */
  safeForStrangers: boolean;
  /** Joining a swarm named them, which is no reason to run their tasks unconfined. */
  isAllowedBySwarm?: (buyer: string) => boolean;
  whyNoStrangers?: Reason;
}

/** Everything that a decision depends on. The functions are asked only when their rule is reached. */
export interface Situation extends BuyerPolicy, BuyerHistory {
  /** Unix seconds. */
  now: number;
  choice?: OperatorChoice;
  /** An earlier decision left it waiting. */
  wasWaiting?: boolean;
  /** Its buyer has already awarded it, accepted it or paid for it. */
  taken: boolean;
  agents: AgentStatus[];
  capabilities: string[];
  profit?: ProfitTerms;
  hold?: Reason;
  catchingUp: boolean;
  slotFree: boolean;
  mintUsable: () => boolean;
  /** Why this computer could not deliver it: its destination, or its checks environment. */
  obstacle: () => Reason | undefined;
  /** It is a task of a swarm that has had its minutes for today. */
  swarmObjection: () => NoClaim | undefined;
  /** It is a stranger's, and the market's reviewer has not found it safe. */
  reviewObjection: () => NoClaim | undefined;
}

export interface NoClaim {
  verdict: 'skipped' | 'waiting';
  reason: Reason;
  /** What the buyer is told, if the offer is addressed to us. */
  refusal?: FeedbackCode;
  /** The refusal's words, where the reason holds figures that are not the buyer's business. */
  refusalText?: string;
}

export type Decision =
  NoClaim | { verdict: 'claim'; job: Job; agent: AgentStatus; outlook?: Outlook };

const skip = (code: string, sentence: string): NoClaim => ({
  verdict: 'skipped',
  reason: { code, sentence },
});
const wait = (code: string, sentence: string): NoClaim => ({
  verdict: 'waiting',
  reason: { code, sentence },
});

/** Pure: the first rule that objects decides. */
export function decide(offer: Offer, situation: Situation): Decision {
  const approved = situation.choice === 'approved';
  const objection =
    refuseBuyer(offer, situation, approved) ??
    refuseAsClosed(offer, situation) ??
    (approved ? undefined : (refuseOnTerms(offer, situation) ?? situation.swarmObjection())) ??
    refuseAsImpossible(offer, situation);
  if (objection) return objection;
  if (!hasBrief(offer)) return wait('awaiting_task', 'Its private task has not arrived yet.');
  const agent = chooseAgent(offer, situation);
  if ('verdict' in agent) return agent;
  const outlook = situation.profit?.outlook(offer, agent);
  return (
    (approved || offer.free ? undefined : refuseOnMargin(outlook, situation)) ??
    deferral(offer, situation, approved) ?? { verdict: 'claim', job: offer, agent, outlook }
  );
}

/** Needs only the author and the target, so it can run before an event is verified or parsed. */
export function refuseBuyer(
  { buyer, target }: Pick<Offer, 'buyer' | 'target'>,
  { self, terms, safeForStrangers, whyNoStrangers, isAllowedBySwarm }: BuyerPolicy,
  approved = false,
): NoClaim | undefined {
  if (target !== undefined && target !== self) {
    return skip('other_seller', 'It is addressed to another seller.');
  }
  if (terms.blocked_buyers.includes(buyer)) return skip('buyer_blocked', 'You blocked this buyer.');
  const isNamed = terms.accept_offers_only_from.includes(buyer);
  if (isNamed && ((safeForStrangers && !whyNoStrangers) || !isAllowedBySwarm?.(buyer)))
    return undefined;
  if (isNamed) {
    return skip(
      'unsandboxed',
      'Jobs are not confined enough for strangers here, and this buyer is on your list only through a swarm.',
    );
  }
  if (!approved && target !== undefined && !terms.accept_open_targeted) {
    return skip(
      'buyer_not_named',
      'This buyer is not on your list, and you take direct offers only from those who are.',
    );
  }
  if (!approved && target === undefined && !terms.claim_open_pool) {
    return skip('open_pool_off', 'It is in the open pool, which you have not switched on.');
  }
  if (whyNoStrangers) return { verdict: 'skipped', reason: whyNoStrangers };
  if (!safeForStrangers) {
    return skip(
      'unsandboxed',
      'Jobs run without a sandbox here, so only buyers on your list are served.',
    );
  }
  return undefined;
}

function refuseAsClosed(offer: Offer, { now, taken, choice }: Situation): NoClaim | undefined {
  if (choice === 'skipped') return skip('skipped_by_you', 'You skipped it.');
  if (taken) return skip('already_awarded', 'The buyer has already awarded it.');
  if (offer.deadline <= now) return skip('deadline_passed', 'Its deadline has passed.');
  return undefined;
}

/** The operator's own preferences, which an approval overrides. */
function refuseOnTerms(offer: Offer, { now, terms, wasWaiting }: Situation): NoClaim | undefined {
  // What was put to the operator stays theirs to decide until its deadline.
  const asked = terms.approve_first && wasWaiting;
  if (!asked && now - offer.event.created_at > terms.max_offer_age_secs) {
    return skip(
      'too_old',
      `It is older than your limit of ${count(terms.max_offer_age_secs, 'second')}.`,
    );
  }
  if (!asked && offer.deadline - now < terms.min_time_left_secs) {
    return skip(
      'too_little_time',
      `It leaves less than the ${count(terms.min_time_left_secs, 'second')} that you require.`,
    );
  }
  if (offer.isContribution && !terms.contribution_enabled) {
    return skip(
      'contributions_off',
      'It changes an existing repository, and you have switched such jobs off.',
    );
  }
  const binary = !terms.accept_media_jobs && binaryOutputOf(offer);
  if (binary) {
    const sentence = `It asks for ${binary} files, which the market's reviewer cannot read, so the buyer would have to pay by hand.`;
    const fix = 'To take such jobs, switch on seller.accept_media_jobs.';
    return { verdict: 'skipped', reason: { code: 'binary_output', sentence, fix } };
  }
  if (offer.free) {
    return terms.accept_free_jobs
      ? undefined
      : belowRate('It is a free job, and this seat takes only paid ones.');
  }
  if (offer.amount < terms.rate_sats) {
    return belowRate(
      `It pays ${count(offer.amount, 'sat')}, below the rate of ${count(terms.rate_sats, 'sat')}.`,
    );
  }
  return undefined;
}

function refuseAsImpossible(offer: Offer, situation: Situation): NoClaim | undefined {
  if (!offer.free && offer.amount === 0) {
    return belowRate('It pays nothing without being a free job, so it could never be settled.');
  }
  if (!offer.free && !situation.mintUsable()) {
    const sentence =
      "None of this seat's mints can carry this payment: its fee or its address rules it out.";
    return { ...skip('mint_incompatible', sentence), refusal: 'mint_incompatible' };
  }
  const obstacle = situation.obstacle();
  return obstacle && { verdict: 'skipped', reason: obstacle };
}

function belowRate(sentence: string): NoClaim {
  return { ...skip('below_rate', sentence), refusal: 'below_rate' };
}

function refuseOnMargin(outlook: Outlook | undefined, { profit }: Situation): NoClaim | undefined {
  const margin = profit?.marginPercent;
  if (!outlook || margin === undefined || meetsMargin(outlook, margin)) return undefined;
  return {
    ...skip('below_margin', explainShortfall(outlook, margin)),
    refusal: 'below_rate',
    refusalText: 'The price is too low for a job like this one.',
  };
}

function chooseAgent(job: Job, { agents, capabilities, profit }: Situation): AgentStatus | NoClaim {
  const unmet = (agent: AgentStatus) => unmetWant(job.brief.wants, agent, capabilities);
  const healthy = agents.filter(({ state }) => state === 'healthy');
  const fitting = healthy.filter((agent) => !unmet(agent));
  const reserves = fitting.map(({ id }) => profit?.reserveReached(id));
  const available = fitting.filter((_, index) => !reserves[index]);
  const [chosen] = byProfit(available, (agent) => profit?.outlook(job, agent));
  if (chosen) return chosen;
  if (reserves[0]) return { verdict: 'waiting', reason: reserves[0] };
  // An agent's model and the sandbox's tools are known only once a probe has passed.
  const { agent: name, family } = job.brief.wants;
  const mightServe = agents.some(
    (agent) =>
      agent.state !== 'healthy' && !unmetWant({ agent: name, family, capabilities: [] }, agent, []),
  );
  const [mismatch] = agents.map(unmet);
  if (mismatch && !mightServe) {
    const fix = mismatch.code === 'capability_missing' && toolchainFix(job, capabilities);
    return { verdict: 'skipped', reason: fix ? { ...mismatch, fix } : mismatch };
  }
  return wait('agent_unavailable', 'No agent that could do it is working just now.');
}

/** What a private offer asks for is confidential, so its fix names all that the seat lacks. */
function toolchainFix(job: Job, capabilities: string[]): string {
  const wanted = isPrivate(job.lane) ? CAPABILITIES : job.brief.wants.capabilities;
  return installAdvice(wanted.filter((capability) => !capabilities.includes(capability)));
}

function deferral(offer: Offer, situation: Situation, approved: boolean): NoClaim | undefined {
  const { terms, hold } = situation;
  if (hold) return { verdict: 'waiting', reason: hold };
  if (situation.catchingUp) {
    return wait('catching_up', 'The seat is checking whether it has already been awarded.');
  }
  const limit =
    !approved &&
    (whyOverCap(offer, terms, situation) ?? whyNoFurtherClaim(offer.buyer, terms, situation));
  if (limit) return { verdict: 'waiting', reason: limit };
  const review = !approved && situation.reviewObjection();
  if (review) return review;
  if (!approved && terms.approve_first)
    return wait('needs_approval', 'It waits for your approval.');
  if (!situation.slotFree) {
    const sentence = 'Every slot is busy. It is looked at again when one frees.';
    return { ...wait('at_capacity', sentence), refusal: 'at_capacity' };
  }
  return undefined;
}
