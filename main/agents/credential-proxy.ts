import { randomUUID } from 'node:crypto';
import type { Clock } from '../platform/clock.ts';
import type { Reason } from '../platform/problem.ts';
import { Slots } from '../platform/slots.ts';
import { parseJson } from '../platform/text.ts';
import { isTable } from '../home/config/tables.ts';
import { ModelCall } from './model-call.ts';
import type { ModelMeter } from './model-meter.ts';
import type { Provider } from './providers.ts';
import { type Exchange, JobServer, readRequest, sendError, type Service } from './relay.ts';
import type { CallEnding } from './reply-ending.ts';
import type { TokenBudget } from './token-budget.ts';
import { addTokens, modelName, type Tokens } from './token-meter.ts';

// Calls under way are not counted yet, so this also bounds how far a job can overshoot a cap.
const MOST_CALLS_AT_ONCE = 8;
const ONLY_COUNTS = /count_?tokens/i;

export const UNFINISHED_MARK = 'BOXSEAT-UNFINISHED';
const IF_UNFINISHED = `If any part of the task is left undone, end your last message with the line ${UNFINISHED_MARK}`;

interface Options {
  providers: Provider[];
  budget: TokenBudget;
  meter?: ModelMeter;
  clock: Clock;
  jobId: string;
  agentId: string;
  onCap: (reason: Reason<'token_cap' | 'cost_cap'>) => void;
  /** These two hear only of the calls that do the work. */
  onCallStart?: (previous: CallEnding | undefined) => void;
  onCallEnd?: (ending: CallEnding) => void;
}

/** Lends one turn the operator's model access, and never the key. */
export class CredentialProxy {
  readonly env: Record<string, string> = {};
  readonly services: Record<string, Service> = {};
  /** The model was told that the job is near its cap. */
  askedToFinish = false;
  readonly #options: Options;
  readonly #server = new JobServer();
  readonly #slots = new Slots(MOST_CALLS_AT_ONCE);
  readonly #tokens: Tokens = {};
  readonly #weightByModel = new Map<string | undefined, number>();
  #toolsWereOffered = false;
  #latest: { call?: ModelCall; working?: ModelCall } = {};

  constructor(options: Options) {
    this.#options = options;
    for (const provider of options.providers) {
      this.env[provider.keyVariable] = this.#server.placeholder;
      this.services[provider.api.baseUrlVariable] = this.#server.service((exchange) =>
        this.#serve(provider, exchange),
      );
    }
  }

  /** Undefined if no call came this way. The model is the one that did most of the work. */
  usage(): (Tokens & { model?: string }) | undefined {
    const [busiest] = [...this.#weightByModel].sort(([, a], [, b]) => b - a);
    return busiest && { ...this.#tokens, ...(busiest[0] && { model: busiest[0] }) };
  }

  /** How the latest calls since the last time this was asked ended: of any kind, and of the work. */
  takeEndings(): { any?: CallEnding; working?: CallEnding } {
    const { call, working } = this.#latest;
    this.#latest = {};
    return { any: call?.ending(), working: working?.ending() };
  }

  /** Voids the placeholder, and resolves once every call is cut off and counted. */
  close(): Promise<void> {
    return this.#server.close();
  }

  async #serve(provider: Provider, exchange: Exchange): Promise<void> {
    const { request, response, signal } = exchange;
    const { api } = provider;
    const refuse = (status: number, message: string) =>
      sendError(response, status, api.errorBody(status, message));
    if (!this.#server.admits(request)) {
      return refuse(401, 'This is not the key that the job was given.');
    }
    const path = request.method === 'POST' && api.inferencePath.exec(request.url ?? '')?.[1];
    if (!path) return refuse(404, 'A job may only ask the model for replies.');
    const holder = randomUUID();
    await this.#slots.take(holder, signal);
    try {
      const body = await readRequest(request);
      if (!body) return refuse(413, 'The request is too large.');
      const capped = await this.#call(provider, path, body, exchange);
      if (capped) {
        refuse(403, capped.sentence);
        this.#options.onCap(capped);
      } else response.end();
    } finally {
      this.#slots.release(holder);
    }
  }

  /** Gives the reason if a cap refuses the call. */
  async #call(provider: Provider, path: string, sent: Buffer, exchange: Exchange) {
    const { budget, meter, clock, jobId, agentId, onCallStart, onCallEnd } = this.#options;
    const { api, baseUrl } = provider;
    const capped = budget.refusal(jobId);
    if (capped) return capped;
    if (ONLY_COUNTS.test(path.split(':').at(-1) ?? '')) {
      await new ModelCall(provider, sent, clock).forward(path, exchange);
      return undefined;
    }
    const json = parseJson(sent.toString());
    const asked = isTable(json) ? json : {};
    const model = modelName.parse(/models\/(.+):/.exec(path)?.[1] ?? asked.model);
    const start = { jobId, agentId, api: api.kind, baseUrl, model, requestBytes: sent.length };
    const admission = await meter?.begin(start);
    if (admission?.refusal) return admission.refusal;

    // A title or a summary is asked for without tools, and says nothing of how the work stands.
    const offersTools = Array.isArray(asked.tools) && asked.tools.length > 0;
    const isWork = offersTools || !this.#toolsWereOffered;
    this.#toolsWereOffered ||= offersTools;
    let body = sent;
    if (admission?.notice) this.#slots.resize(1);
    if (admission?.notice && isWork && isTable(json)) {
      this.askedToFinish = true;
      api.appendText(json, `${admission.notice}\n${IF_UNFINISHED}`);
      body = Buffer.from(JSON.stringify(json));
    }
    const call = new ModelCall(provider, body, clock);
    if (isWork) onCallStart?.(this.#latest.working?.ending());
    this.#latest = { call, working: isWork ? call : this.#latest.working };
    try {
      await call.forward(path, exchange);
    } finally {
      const { tokens, weight, end } = call.count(model);
      addTokens(this.#tokens, tokens);
      this.#weightByModel.set(end.model, (this.#weightByModel.get(end.model) ?? 0) + weight);
      budget.charge(jobId, weight);
      admission?.record(end);
      if (isWork) onCallEnd?.(call.ending());
    }
    return undefined;
  }
}
