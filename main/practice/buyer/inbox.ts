import { checkCarried, type Content, readEnvelope } from '../../protocol/content.ts';
import { isGenuine, type NostrEvent } from '../../protocol/events.ts';
import type { Job } from '../../protocol/job.ts';
import { KIND } from '../../protocol/kinds.ts';
import { readTradeEvent } from '../../protocol/trade-event.ts';
import type { Claim, Feedback, Result } from '../../protocol/trade.ts';
import { openWrap } from '../../protocol/wrap.ts';
import type { BuyerContext } from './context.ts';

/** A seller's event, with its envelope if it names one. */
export interface Received<Step> {
  step: Step;
  content?: Content;
}

/** Newest first. */
export interface SellerSteps {
  claims: Received<Claim>[];
  results: Received<Result>[];
  feedback: Received<Feedback>[];
}

/** What sellers have said. An event that is invalid, or whose wrap has not come, is left out. */
export class Inbox {
  readonly #context: BuyerContext;
  readonly #contents = new Map<string, Content>();

  constructor(context: BuyerContext) {
    this.#context = context;
  }

  /** Returns the offer that the wrap's envelope is about, if it is for the buyer and holds one. */
  openWrap(wrap: NostrEvent): string | undefined {
    const { signer } = this.#context;
    if (!wrap.tags.some(([name, key]) => name === 'p' && key === signer.pubkey)) return undefined;
    const opened = openWrap(signer, wrap);
    if (opened.type !== 'content') return undefined;
    this.#contents.set(opened.content.commitment, opened.content);
    return opened.content.body.offer_id ?? undefined;
  }

  /** The results and feedback are those of one turn: the first, or this follow-up's. */
  stepsFor(job: Job, followUpId?: string): SellerSteps {
    const steps: SellerSteps = { claims: [], results: [], feedback: [] };
    const kinds = [KIND.claim, KIND.result, KIND.feedback];
    for (const event of this.#context.server.relay.events({ kinds, '#e': [job.id] })) {
      const parsed = isGenuine(event) ? readTradeEvent(event, job) : undefined;
      if (!parsed?.ok) continue;
      const step = parsed.value as Claim | Result | Feedback;
      if (step.type !== 'claim' && step.followUpId !== followUpId) continue;
      const content = this.#contentOf(job, step);
      if (step.content && !content) continue;
      if (step.type === 'claim') steps.claims.push({ step, content });
      else if (step.type === 'result') steps.results.push({ step, content });
      else steps.feedback.push({ step, content });
    }
    return steps;
  }

  #contentOf(job: Job, step: Claim | Result | Feedback): Content | undefined {
    if (!step.content) return undefined;
    // A public inline answer carries its own envelope.
    const carried = readEnvelope(step.event.content);
    const content = carried.ok ? carried.value : this.#contents.get(step.content.commitment);
    const agrees = content && !checkCarried(content, job, step, this.#context.reviewer.pubkey);
    return agrees ? content : undefined;
  }
}
