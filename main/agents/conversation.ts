import { setImmediate as nextTurn } from 'node:timers/promises';
import { type AnyMessage, client, RequestError, type Stream } from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import { parseJson } from '../platform/text.ts';
import type { JobProcess } from '../sandbox/sandbox.ts';
import { linesOf } from '../platform/lines.ts';
import { modelName, tokenCount, type Tokens } from './token-meter.ts';
import type { Transcript } from './transcript.ts';

// Newer adapters take version 2 for a different draft of the protocol.
const PROTOCOL_VERSION = 1;
const LONGEST_LINE_BYTES = 8 * 1024 * 1024;
const LINES_BETWEEN_PAUSES = 200;

export interface Answer {
  stopReason: string;
  model?: string;
  tokens: Tokens;
}

export interface Conversation {
  /** Rejects with the agent's error, or when its output ends. */
  answer: Promise<Answer>;
  /** Whether that is why `answer` rejected. */
  outputEnded(): boolean;
  cancel(): void;
  close(): void;
}

const message = z.union([
  z.looseObject({ jsonrpc: z.literal('2.0'), method: z.string() }),
  z.looseObject({ jsonrpc: z.literal('2.0'), id: z.int() }),
]);
const sessionModel = z.object({
  configOptions: z.optional(
    z.array(z.object({ category: z.optional(z.unknown()), currentValue: modelName })),
  ),
  models: z.optional(z.object({ currentModelId: modelName })),
});
const reportedUsage = z.object({
  usage: z.object({
    inputTokens: tokenCount,
    outputTokens: tokenCount,
    thoughtTokens: tokenCount,
    cachedReadTokens: tokenCount,
    cachedWriteTokens: tokenCount,
  }),
});

/** One prompt in one new session. The agent is offered neither our files nor a terminal. */
export function converse(
  job: JobProcess,
  { cwd, prompt, transcript }: { cwd: string; prompt: string; transcript: Transcript },
): Conversation {
  const connection = client({ name: 'boxseat' })
    .onNotification('session/update', ({ params }) => transcript.update(params.update))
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
  const { agent } = connection;
  let sessionId: string | undefined;
  let outputEnded = false;

  async function ask(): Promise<Answer> {
    const { protocolVersion } = await agent.request('initialize', {
      protocolVersion: PROTOCOL_VERSION,
      clientCapabilities: { fs: { readTextFile: false, writeTextFile: false }, terminal: false },
    });
    if (protocolVersion !== PROTOCOL_VERSION) {
      throw new Error(`It speaks ACP version ${protocolVersion}, and Boxseat speaks version 1.`);
    }
    const session = await agent.request('session/new', { cwd, mcpServers: [] });
    sessionId = session.sessionId;
    const reply = await agent.request('session/prompt', {
      sessionId,
      prompt: [{ type: 'text', text: prompt }],
    });
    return { stopReason: reply.stopReason, model: modelOf(session), tokens: tokensOf(reply) };
  }

  return {
    // Updates sent just before the answer may still be on their way to the transcript.
    answer: ask()
      .catch((error: unknown) => {
        outputEnded = connection.signal.aborted && !(error instanceof RequestError);
        throw error;
      })
      .finally(() => nextTurn()),
    outputEnded: () => outputEnded,
    cancel() {
      if (sessionId) agent.notify('session/cancel', { sessionId }).catch(() => {});
    },
    close: () => connection.close(),
  };
}

function streamOf({ stdin, stdout }: JobProcess, transcript: Transcript): Stream {
  // A write to an agent that has died fails; its ending says why.
  stdin.on('error', () => {});
  const messages = messagesOf(stdout, transcript);
  return {
    writable: new WritableStream({
      write: (sent) => void stdin.write(`${JSON.stringify(sent)}\n`),
    }),
    readable: new ReadableStream({
      async pull(controller) {
        const next = await messages.next().catch(() => undefined);
        if (next?.done === false) controller.enqueue(next.value);
        else controller.close();
      },
    }),
  };
}

/** Banners, logs and oversize lines go to the transcript, and never reach the protocol. */
async function* messagesOf(stdout: JobProcess['stdout'], transcript: Transcript) {
  let lines = 0;
  for await (const line of linesOf(stdout, LONGEST_LINE_BYTES)) {
    if (++lines % LINES_BETWEEN_PAUSES === 0) await nextTurn();
    if (line === undefined) {
      transcript.add('note', 'The agent sent a line of more than 8 MB, which was dropped.');
      continue;
    }
    const parsed = line.trimStart().startsWith('{') && message.safeParse(parseJson(line)).data;
    if (parsed) yield parsed as AnyMessage;
    else if (line.trim()) transcript.add('stderr', `${line}\n`);
  }
}

function modelOf(session: unknown): string | undefined {
  const { configOptions, models } = sessionModel.safeParse(session).data ?? {};
  const chosen = configOptions?.find(({ category }) => category === 'model')?.currentValue;
  const model = chosen ?? models?.currentModelId;
  return model === 'default' ? undefined : model;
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
