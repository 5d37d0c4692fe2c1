import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  type AgentCapabilities,
  client,
  type ClientConnection,
  type McpServer,
  type NewSessionResponse,
  type PromptResponse,
  RequestError,
} from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import { Problem } from '../platform/problem.ts';
import type { JobProcess } from '../sandbox/sandbox.ts';
import { streamOf } from './acp-stream.ts';
import type { Preset } from './presets/preset.ts';
import { optionsOf, type SessionOptions } from './session-options.ts';
import { tokenCount, type Tokens } from './token-meter.ts';
import type { Transcript } from './transcript.ts';

// Newer adapters take version 2 for a different draft of the protocol.
const PROTOCOL_VERSION = 1;

export interface Answer {
  stopReason: string;
  tokens: Tokens;
  meta: unknown;
}

const reportedUsage = z.object({
  usage: z.object({
    inputTokens: tokenCount,
    outputTokens: tokenCount,
    thoughtTokens: tokenCount,
    cachedReadTokens: tokenCount,
    cachedWriteTokens: tokenCount,
  }),
});

/** One session with a running agent, which is offered neither our files nor a terminal. */
export class AcpSession {
  id: string | undefined;
  options: SessionOptions = {};
  readonly #connection: ClientConnection;
  readonly #preset: Preset | undefined;
  #capabilities: AgentCapabilities = {};

  constructor(job: JobProcess, transcript: Transcript, preset?: Preset) {
    this.#preset = preset;
    this.#connection = client({ name: 'boxseat' })
      .onNotification('session/update', ({ params }) => {
        // What comes before the session is open is a replay of its earlier turns.
        if (this.id !== undefined) transcript.update(params.update);
      })
      .onRequest('session/request_permission', ({ params: { options } }) => {
        // The sandbox is the boundary, so whatever the agent asks to do inside it is allowed.
        const allow =
          options.find(({ kind }) => kind === 'allow_once') ??
          options.find(({ kind }) => kind === 'allow_always');
        return {
          outcome: allow
            ? { outcome: 'selected', optionId: allow.optionId }
            : { outcome: 'cancelled' },
        };
      })
      .connect(streamOf(job, transcript));
  }

  get canResume(): boolean {
    const { loadSession, sessionCapabilities } = this.#capabilities;
    return Boolean(loadSession || sessionCapabilities?.resume);
  }

  /** Whether a request failed because the agent's output ended. */
  endedBy(error: unknown): boolean {
    return this.#connection.signal.aborted && !(error instanceof RequestError);
  }

  async initialize(): Promise<void> {
    const { protocolVersion, agentCapabilities } = await this.#connection.agent.request(
      'initialize',
      {
        protocolVersion: PROTOCOL_VERSION,
        clientCapabilities: {
          fs: { readTextFile: false, writeTextFile: false },
          terminal: false,
          _meta: this.#preset?.clientMeta,
        },
      },
    );
    if (protocolVersion !== PROTOCOL_VERSION) {
      throw new Error(`It speaks ACP version ${protocolVersion}, and Boxseat speaks version 1.`);
    }
    this.#capabilities = agentCapabilities ?? {};
  }

  /** True if it went on with the earlier session, and false if it began a new one. */
  async open(cwd: string, mcpServers: McpServer[], earlier?: string): Promise<boolean> {
    const { agent } = this.#connection;
    const { mcpCapabilities, sessionCapabilities } = this.#capabilities;
    if (!mcpCapabilities?.http && mcpServers.some((server) => 'url' in server)) {
      throw new Problem('launch_failed', 'This agent cannot use a remote MCP server.', {
        fix: 'Give it local MCP servers only.',
      });
    }
    const request = { cwd, mcpServers, _meta: this.#preset?.sessionMeta };
    if (earlier && this.canResume) {
      const method = sessionCapabilities?.resume ? 'session/resume' : 'session/load';
      const resumed = await agent.request(method, { ...request, sessionId: earlier }).then(
        (reply) => reply ?? {},
        () => undefined,
      );
      await nextTurn();
      if (resumed) {
        this.#opened(earlier, resumed);
        return true;
      }
    }
    const session = await agent.request<NewSessionResponse>('session/new', request);
    this.#opened(session.sessionId, session);
    // An agent would otherwise pay a model to make a title up.
    if (sessionCapabilities && 'title' in sessionCapabilities) {
      await agent.request('session/set_title', { sessionId: session.sessionId, title: 'Job' });
    }
    return false;
  }

  #opened(id: string, reply: unknown): void {
    this.id = id;
    this.options = optionsOf(reply);
  }

  async choose(what: keyof SessionOptions, value: string): Promise<void> {
    const { agent } = this.#connection;
    const { id: sessionId = '' } = this;
    const option = this.options[what];
    if (!option) {
      throw new Problem('launch_failed', `This agent offers no way to choose its ${what}.`, {
        fix: `Remove its ${what} from the settings, and give that in its command instead.`,
      });
    }
    if (option.current === value) return;
    const { configId } = option;
    const reply: unknown = configId
      ? await agent.request('session/set_config_option', { sessionId, configId, value })
      : await agent.request('session/set_model', { sessionId, modelId: value });
    this.options = { ...this.options, [what]: { ...option, current: value }, ...optionsOf(reply) };
  }

  /** Rejects with the agent's error, or when its output ends. */
  async prompt(text: string): Promise<Answer> {
    const request = { sessionId: this.id ?? '', prompt: [{ type: 'text' as const, text }] };
    // Updates sent just before the answer may still be on their way to the transcript.
    const reply = await this.#connection.agent
      .request<PromptResponse>('session/prompt', request)
      .finally(() => nextTurn());
    return { stopReason: reply.stopReason, tokens: tokensOf(reply), meta: reply['_meta'] };
  }

  cancel(): void {
    if (this.id === undefined) return;
    this.#connection.agent.notify('session/cancel', { sessionId: this.id }).catch(() => {});
  }

  close(): void {
    this.#connection.close();
  }
}

function tokensOf(reply: unknown): Tokens {
  const usage = reportedUsage.safeParse(reply).data?.usage;
  return {
    inputTokens: usage?.inputTokens,
    outputTokens: usage?.outputTokens,
    reasoningTokens: usage?.thoughtTokens,
    cacheReadTokens: usage?.cachedReadTokens,
    cacheWriteTokens: usage?.cachedWriteTokens,
  };
}
