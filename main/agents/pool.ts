import type { Cancel, Clock } from '../platform/clock.ts';
import { Listeners } from '../platform/listeners.ts';
import type { Log } from '../platform/log.ts';
import { explain, messageOf, type Reason, reasonOf } from '../platform/problem.ts';
import type { Config } from '../api/views/config.ts';
import type { Home } from '../home/home.ts';
import { familyOf } from '../protocol/wants.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Store } from '../home/store/store.ts';
import type {
  AgentPool,
  AgentStatus,
  Conversation,
  ConversationSpec,
  Turn,
  TurnFailure,
} from './agent.ts';
import type { ModelMeter } from './model-meter.ts';
import type { ModelList } from '../api/views/agents.ts';
import { AgentConversation } from './conversation.ts';
import { findCredentials } from './credentials.ts';
import { withoutQuote } from './failures.ts';
import { planLaunch, sourcesOf } from './launch.ts';
import { modelsFor } from './models.ts';
import { agentSpec, listedAgentIds } from './presets.ts';
import { probeAgent, type ProbeParts, type ProbeResult } from './probe.ts';
import type { Environment } from './providers.ts';
import { TokenBudget } from './token-budget.ts';

const FIRST_REPROBE_MS = 10_000;
const LONGEST_REPROBE_MS = 15 * 60_000;
// No guard stops a probe, and a hundred a day would cost more than most seats earn.
const LONGEST_PAID_REPROBE_MS = 6 * 60 * 60_000;
// These would fail the next job too. The rest may be this job's own fault.
const WITHDRAWING: TurnFailure[] = ['quota', 'signed_out'];
const SUSPICIOUS: TurnFailure[] = [
  'launch_failed',
  'agent_crashed',
  'agent_error',
  'model_error',
  'signal',
];

export interface AgentPoolParts {
  config: () => Config;
  sandbox: Sandbox;
  store: Store;
  home: Home;
  clock: Clock;
  log: Log;
  /** A key that the operator saved under this name. It comes before any in the environment. */
  modelKey?: (name: string) => string | undefined;
  meter?: ModelMeter;
  /** The operator's variables, of which a job gets none. */
  env?: Environment;
}

interface Health {
  status: AgentStatus;
  /** Since the last job that went well, so that a probe passing on a spent quota does not flap. */
  withdrawals: number;
  probing?: Promise<AgentStatus>;
  cancelReprobe?: Cancel;
}

export function createAgentPool(parts: AgentPoolParts): AgentPool {
  return new Pool(parts);
}

class Pool implements AgentPool {
  readonly #parts: AgentPoolParts;
  readonly #env: Environment;
  readonly #budget: TokenBudget;
  readonly #changes = new Listeners();
  readonly #running = new Set<Promise<unknown>>();
  readonly #modelsByAgent = new Map<string, string[]>();
  readonly onChange = this.#changes.add;
  #stopped = new AbortController();
  #listed = new Map<string, Health>();

  constructor(parts: AgentPoolParts) {
    this.#parts = parts;
    this.#env = parts.env ?? process.env;
    this.#budget = new TokenBudget(parts);
    this.#readList();
    parts.sandbox.toolchains.onChange(() => this.#changed());
  }

  async start(): Promise<void> {
    if (this.#stopped.signal.aborted) this.#stopped = new AbortController();
    this.#readList();
    this.#changed();
    const probes = [...this.#listed.keys()].map((id) => this.retest(id));
    await Promise.all([this.#track(this.#findCapabilities()), ...probes]);
  }

  statuses(): AgentStatus[] {
    return [...this.#listed.values()].map(({ status, probing }) => ({
      ...status,
      testing: Boolean(probing),
    }));
  }

  capabilities(): string[] {
    return this.#parts.sandbox.toolchains.capabilities();
  }

  openConversation(agentId: string, spec: ConversationSpec): Conversation {
    const conversation = this.#converse(agentId, spec);
    return {
      turn: async (prompt) => {
        const signal = AbortSignal.any([prompt.signal, this.#stopped.signal]);
        const taking = conversation.turn({ ...prompt, signal });
        const { failure, lastMessage, resumed, usage } = await this.#track(taking);
        this.#noteTurn(agentId, failure);
        return { failure, lastMessage, resumed, usage };
      },
      close: () => conversation.close(),
    };
  }

  sources() {
    return sourcesOf({ ...this.#parts, env: this.#env });
  }

  models(choice: { agentId?: string; provider?: string }): Promise<ModelList> {
    const listedByAgent = this.#modelsByAgent.get(choice.agentId ?? '') ?? [];
    return modelsFor({ ...choice, listedByAgent }, this.sources(), this.#parts.clock);
  }

  #noteTurn(agentId: string, failure: Turn['failure']): void {
    const health = this.#listed.get(agentId);
    if (health && !failure) health.withdrawals = 0;
    const dayCap = this.#budget.dayRefusal();
    if (dayCap) {
      for (const each of this.#listed.values()) this.#withdraw(each, dayCap);
    } else if (health && failure && WITHDRAWING.includes(failure.code)) {
      this.#withdraw(health, withoutQuote(failure));
    } else if (failure && SUSPICIOUS.includes(failure.code)) {
      this.suspect(agentId);
    }
  }

  suspect(agentId: string): void {
    if (this.#listed.get(agentId)?.status.state === 'healthy') void this.probe(agentId);
  }

  probe(agentId: string): Promise<AgentStatus> {
    const health = this.#listed.get(agentId) ?? this.#unprobed(agentId);
    if (health.probing) return health.probing;
    const probing = this.#track(this.#probe(health)).finally(() => {
      delete health.probing;
      this.#changed();
    });
    health.probing = probing;
    this.#changed();
    return probing;
  }

  async retest(agentId: string): Promise<AgentStatus> {
    await this.#listed.get(agentId)?.probing;
    return this.probe(agentId);
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    for (const health of this.#listed.values()) health.cancelReprobe?.();
    await Promise.allSettled(this.#running);
  }

  #readList(): void {
    const before = this.#listed;
    const ids = listedAgentIds(this.#parts.config());
    this.#listed = new Map(ids.map((id) => [id, before.get(id) ?? this.#unprobed(id)]));
    for (const [id, health] of before) if (!ids.includes(id)) health.cancelReprobe?.();
  }

  #unprobed(id: string): Health {
    return { status: { ...this.#describe(id), state: 'probing' }, withdrawals: 0 };
  }

  #describe(id: string): Omit<AgentStatus, 'state'> {
    const spec = agentSpec(id, this.#parts.config());
    const listing = { id, name: spec.name, family: spec.name && familyOf(spec.preset?.id) };
    try {
      return { ...listing, credentialWarning: findCredentials(spec, this.sources()).warning };
    } catch {
      // The probe meets the same trouble, and reports it.
      return listing;
    }
  }

  async #probe(health: Health): Promise<AgentStatus> {
    const { id } = health.status;
    const parts = this.#probeParts();
    if (parts.signal.aborted) return health.status;
    const { failure, model, options, ...details } = await probeAgent(
      (request) => this.#converse(id, { ...request, isProbe: true }).turn(request),
      parts,
    ).catch((error: unknown): ProbeResult => ({ failure: reasonOf(error) }));
    if (parts.signal.aborted) return health.status;
    if (options?.model) this.#modelsByAgent.set(id, options.model.values);
    if (failure) {
      this.#withdraw(health, failure, details);
    } else {
      if (health.status.state !== 'healthy') this.#parts.log.info(`Agent ${id} passed its probe.`);
      health.cancelReprobe?.();
      health.status = { ...this.#describe(id), state: 'healthy', model };
    }
    return health.status;
  }

  #withdraw(health: Health, reason: Reason, { output, usedTokens }: ProbeResult = {}): void {
    const { id, reason: earlier } = health.status;
    const { clock, log } = this.#parts;
    if (reason.code !== earlier?.code) log.warn(`Agent ${id} is withdrawn. ${explain(reason)}`);
    health.status = {
      ...this.#describe(id),
      state: 'withdrawn',
      reason,
      ...(output && { output }),
    };
    health.cancelReprobe?.();
    if (this.#listed.get(id) === health && !this.#stopped.signal.aborted) {
      const longest = usedTokens ? LONGEST_PAID_REPROBE_MS : LONGEST_REPROBE_MS;
      const wait = Math.min(FIRST_REPROBE_MS * 2 ** health.withdrawals++, longest);
      health.cancelReprobe = clock.after(wait, () => void this.probe(id));
    }
    this.#changed();
  }

  async #findCapabilities(): Promise<void> {
    try {
      await this.#parts.sandbox.toolchains.proveCapabilities(this.#stopped.signal);
    } catch (error) {
      this.#parts.log.warn(`No toolchain is advertised: ${messageOf(error)}`);
    }
  }

  #converse(id: string, spec: ConversationSpec & { isProbe?: boolean }): AgentConversation {
    const { clock, log, meter } = this.#parts;
    const launch = () => planLaunch(id, { ...this.#parts, env: this.#env });
    return new AgentConversation(spec, { clock, log, meter, budget: this.#budget, launch });
  }

  #probeParts(): ProbeParts {
    return { ...this.#parts, signal: this.#stopped.signal };
  }

  #track<T>(work: Promise<T>): Promise<T> {
    this.#running.add(work);
    return work.finally(() => this.#running.delete(work));
  }

  #changed(): void {
    this.#changes.emit();
    this.#parts.store.changed('seat');
  }
}
