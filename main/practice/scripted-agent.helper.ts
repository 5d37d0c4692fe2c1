// An ACP agent with no model. It writes its few JSON-RPC messages itself, to start fast.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type * as acp from '@agentclientprotocol/sdk/unstable';
import { planWork, SCRIPTED_LABEL } from './scripted-work.ts';

const stepMs = Number(process.argv[2] ?? 0);
const sessions = new Map<string, { cwd: string; cancelled: boolean }>();

function send(message: object): void {
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
}

/** A model's tokens are about four characters long. */
function usageOf(prompt: string, output: string): acp.Usage {
  const [inputTokens, outputTokens] = [Math.ceil(prompt.length / 4), Math.ceil(output.length / 4)];
  return { inputTokens, outputTokens, totalTokens: inputTokens + outputTokens };
}

function say(messageId: string, text: string): acp.SessionUpdate {
  return { sessionUpdate: 'agent_message_chunk', messageId, content: { type: 'text', text } };
}

function* callTool(
  toolCallId: string,
  call: { title: string; kind: acp.ToolKind },
  act: () => acp.ToolCallContent,
): Generator<acp.SessionUpdate> {
  yield { sessionUpdate: 'tool_call', toolCallId, status: 'in_progress', ...call };
  yield { sessionUpdate: 'tool_call_update', toolCallId, status: 'completed', content: [act()] };
}

function* work(prompt: string, cwd: string): Generator<acp.SessionUpdate, acp.Usage> {
  const read = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : null);
  const names = readdirSync(cwd).filter((name) => name !== '.git');
  const plan = planWork(prompt, { names, notes: read(join(cwd, 'NOTES.md')) ?? '' });
  yield say('intent', `${SCRIPTED_LABEL} ${plan.intent}`);
  yield* callTool('list', { title: 'List the folder', kind: 'read' }, () => ({
    type: 'content',
    content: { type: 'text', text: names.join('\n') || 'Empty.' },
  }));
  for (const [name, newText] of Object.entries(plan.files)) {
    yield* callTool(name, { title: `Write ${name}`, kind: 'edit' }, () => {
      const path = join(cwd, name);
      const oldText = read(path);
      writeFileSync(path, newText);
      return { type: 'diff', path, oldText, newText };
    });
  }
  yield say('summary', plan.summary);
  return usageOf(prompt, JSON.stringify(plan));
}

async function takeTurn({ sessionId, prompt }: acp.PromptRequest): Promise<acp.PromptResponse> {
  const session = sessions.get(sessionId);
  if (!session) throw new Error('There is no such session.');
  session.cancelled = false;
  const text = prompt.map((block) => (block.type === 'text' ? block.text : '')).join('\n');
  const steps = work(text, session.cwd);
  while (!session.cancelled) {
    const step = steps.next();
    if (step.done) return { stopReason: 'end_turn', usage: step.value };
    send({ method: 'session/update', params: { sessionId, update: step.value } });
    if (stepMs > 0) await sleep(stepMs);
  }
  return { stopReason: 'cancelled' };
}

const methods: Record<string, (params: never) => unknown> = {
  initialize: (): acp.InitializeResponse => ({
    protocolVersion: 1,
    agentCapabilities: {},
    authMethods: [],
    agentInfo: { name: 'scripted', title: 'Scripted practice agent (no model)', version: '1' },
  }),
  'session/new'({ cwd }: acp.NewSessionRequest): acp.NewSessionResponse {
    const sessionId = `scripted-${sessions.size + 1}`;
    sessions.set(sessionId, { cwd, cancelled: false });
    return { sessionId };
  },
  'session/prompt': takeTurn,
  'session/cancel'({ sessionId }: acp.CancelNotification) {
    const session = sessions.get(sessionId);
    if (session) session.cancelled = true;
  },
};

async function answer(method: string, params: unknown): Promise<object> {
  const handler = methods[method];
  if (!handler) return { error: { code: -32601, message: 'Method not found' } };
  try {
    return { result: await handler(params as never) };
  } catch (error) {
    return { error: { code: -32603, message: String(error) } };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  if (!line.trim()) continue;
  const { id, method, params } = JSON.parse(line) as {
    id?: unknown;
    method: string;
    params: unknown;
  };
  void answer(method, params).then((reply) => id !== undefined && send({ id, ...reply }));
}
