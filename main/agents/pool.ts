import type { Cancel, Clock } from '../platform/clock.ts';
import { Listeners } from '../platform/listeners.ts';
import type { Log } from '../platform/log.ts';
import { explain, messageOf, Problem, type Reason, reasonOf } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import type { Config } from '../home/config/config.ts';
import type { Home } from '../home/home.ts';
import { familyOf } from '../protocol/wants.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Store } from '../home/store/store.ts';
import type { AgentPool, AgentStatus, Conversation, ConversationSpec, Turn, TurnFailure, TurnRequest } from './agent.ts';
import type { ModelMeter } from './model-meter.ts';
import { type Credentials, type Environment, findCredentials } from './credentials.ts';
import { locate } from './discovery.ts';
import { installAdvice, withoutQuote } from './failures.ts';
import { type AgentSpec, agentSpec, listedAgentIds, PRESETS } from './presets.ts';
import { probeAgent, probeCapabilities, type ProbeParts, type ProbeResult } from './probe.ts';
import { TokenBudget } from './token-budget.ts';
import { type Launch, runTurn } from './turn.ts';

const FIRST_REPROBE_MS = 10_000;
const LONGEST_REPROBE_MS = 15 * 60_000;
// These would fail the next job too. The rest may be this job's own fault.
const WITHDRAWING: TurnFailure[] = ['quota', 'signed_out'];
const SUSPICIOUS: TurnFailure[] = ['launch_failed', 'agent_crashed', 'agent_error', 'signal'];

export interface AgentPoolParts {
  config: () => Config;
  sandbox: Sandbox;
  store: Store;
  home: Home;
  clock: Clock;
  log: Log;
  /** A key that the operator saved for this agent. It comes before any in the environment. */
  modelKey?: (agentId: string) => string | undefined;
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
  readonly onChange = this.#changes.add;
  #stopped = new AbortController();
  #listed = new Map<string, Health>();
  #capabilities: string[] = [];

  constructor(parts: AgentPoolParts) {
    this.#parts = parts;
    this.#env = parts.env ?? process.env;
    this.#budget = new TokenBudget(parts);
    this.#readList();
  }

  async start(): Promise<void> {
    if (this.#stopped.signal.aborted) this.#stopped = new AbortController();
    this.#readList();
    this.#changed();
    const probes = [...this.#listed].map(async ([id, { probing }]) => {
      // One that is under way began with the earlier settings.
      await probing;
      await this.probe(id);
    });
    await Promise.all([this.#track(this.#findCapabilities()), ...probes]);
  }

  statuses(): AgentStatus[] {
    return [...this.#listed.values()].map(({ status }) => status);
  }

  capabilities(): string[] {
    return this.#capabilities;
  }

  openConversation(agentId: string, { box, jobId }: ConversationSpec): Conversation {
    return {
      turn: ({ prompt, recap = prompt, ...rest }) =>
        this.runTurn(agentId, { ...rest, box, jobId, prompt: recap }),
      close: async () => {},
    };
  }

  async runTurn(agentId: string, request: TurnRequest): Promise<Turn> {
    const signal = AbortSignal.any([request.signal, this.#stopped.signal]);
    const turn = await this.#track(this.#turn(agentId, { ...request, signal }));
    const health = this.#listed.get(agentId);
    const { failure } = turn;
    if (health && !failure) health.withdrawals = 0;
    const dayCap = this.#budget.dayRefusal();
    if (dayCap) {
      for (const each of this.#listed.values()) this.#withdraw(each, dayCap);
    } else if (health && failure && WITHDRAWING.includes(failure.code)) {
      this.#withdraw(health, withoutQuote(failure));
    } else if (failure && SUSPICIOUS.includes(failure.code)) {
      this.suspect(agentId);
    }
    return turn;
  }

  suspect(agentId: string): void {
    if (this.#listed.get(agentId)?.status.state === 'healthy') void this.probe(agentId);
  }

  probe(agentId: string): Promise<AgentStatus> {
    const health = this.#listed.get(agentId) ?? this.#unprobed(agentId);
    health.probing ??= this.#track(this.#probe(health)).finally(() => delete health.probing);
    return health.probing;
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
    const listing = { id, name: spec.name, family: spec.name && familyOf(spec.name) };
    try {
      return { ...listing, credentialWarning: this.#credentials(spec).warning };
    } catch {
      // The probe meets the same trouble, and reports it.
      return listing;
    }
  }

  async #probe(health: Health): Promise<AgentStatus> {
    const { id } = health.status;
    const parts = this.#probeParts();
    if (parts.signal.aborted) return health.status;
    const { failure, model } = await probeAgent((request) => this.#turn(id, request), parts).catch(
      (error: unknown): ProbeResult => ({ failure: reasonOf(error) }),
    );
    if (parts.signal.aborted) return health.status;
    if (failure) {
      this.#withdraw(health, failure);
    } else {
      if (health.status.state !== 'healthy') this.#parts.log.info(`Agent ${id} passed its probe.`);
      health.cancelReprobe?.();
      health.status = { ...this.#describe(id), state: 'healthy', model };
      this.#changed();
    }
    return health.status;
  }

  #withdraw(health: Health, reason: Reason): void {
    const { id, reason: earlier } = health.status;
    const { clock, log } = this.#parts;
    if (reason.code !== earlier?.code) log.warn(`Agent ${id} is withdrawn. ${explain(reason)}`);
    health.status = { ...this.#describe(id), state: 'withdrawn', reason };
    health.cancelReprobe?.();
    if (this.#listed.get(id) === health && !this.#stopped.signal.aborted) {
      const wait = Math.min(FIRST_REPROBE_MS * 2 ** health.withdrawals++, LONGEST_REPROBE_MS);
      health.cancelReprobe = clock.after(wait, () => void this.probe(id));
    }
    this.#changed();
  }

  async #findCapabilities(): Promise<void> {
    try {
      this.#capabilities = await probeCapabilities(this.#probeParts());
      this.#changed();
    } catch (error) {
      this.#parts.log.warn(`No toolchain is advertised: ${messageOf(error)}`);
    }
  }

  #turn(id: string, request: TurnRequest): Promise<Turn> {
    const { clock } = this.#parts;
    return runTurn(request, { clock, budget: this.#budget, launch: () => this.#launch(id) });
  }

  async #launch(id: string): Promise<Launch> {
    const { config, home, sandbox } = this.#parts;
    const spec = agentSpec(id, config());
    const [typed, ...args] = spec.argv;
    if (!typed) {
      throw new Problem('unknown_agent', `No agent is named ${oneLine(id, 40)}.`, {
        fix: `Choose one of ${[...PRESETS.keys()].join(', ')}, or give it an argv under [agents.<name>].`,
      });
    }
    const found = await locate(spec, home, this.#env);
    // An image or a launcher may hold a program that this computer lacks.
    if (!found && sandbox.mode !== 'docker' && sandbox.mode !== 'launcher') {
      throw new Problem('agent_missing', `The program ${typed} was not found.`, {
        fix: installAdvice(spec),
      });
    }
    const program = sandbox.mode === 'docker' ? typed : (found ?? typed);
    const { limits } = config().sandbox;
    return { spec, limits, argv: [program, ...args], credentials: this.#credentials(spec) };
  }

  #credentials(spec: AgentSpec): Credentials {
    const { config, modelKey } = this.#parts;
    const forwarded = config().sandbox.forward_env;
    return findCredentials(spec, { env: this.#env, storedKey: modelKey?.(spec.id), forwarded });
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
