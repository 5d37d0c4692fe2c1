// An ACP agent that does what test-agent.ts describes. One file, so that any sandbox can run it.
import { spawnSync } from 'node:child_process';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const SCRIPT_LINE = /test-agent: (\[.*\])/g;
const PROBE_MARKER = /maxplayer-probe-[\d-]*\d/;
const defaults = JSON.parse(Buffer.from(process.argv[2] ?? '7b7d', 'hex').toString());
const sessionId = 'session';
const memory = `${process.env.HOME}/.local/state/prompts`;
const replies = new Map();
let calls = 0;
let prompt = '';

const send = (message) =>
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const report = (update) => send({ method: 'session/update', params: { sessionId, update } });
const chunk = (sessionUpdate, text) => report({ sessionUpdate, content: { type: 'text', text } });
const say = (text) => chunk('agent_message_chunk', text);
const fail = (message, code = -32603) => ({ error: { code, message } });
const stop = (stopReason) => ({
  result: { stopReason, usage: { totalTokens: 150, inputTokens: 120, outputTokens: 30 } },
});

function request(method, params) {
  const id = `request-${++calls}`;
  send({ id, method, params: { sessionId, ...params } });
  return new Promise((resolve) => replies.set(id, resolve));
}

async function tool(title, action) {
  const toolCallId = `call-${++calls}`;
  report({ sessionUpdate: 'tool_call', toolCallId, title, status: 'pending' });
  const { result } = await request('session/request_permission', {
    toolCall: { toolCallId },
    options: [
      { optionId: 'no', name: 'No', kind: 'reject_once' },
      { optionId: 'yes', name: 'Yes', kind: 'allow_once' },
    ],
  });
  const allowed = result?.outcome.optionId === 'yes';
  const text = (allowed && action()) || '';
  const content = [{ type: 'content', content: { type: 'text', text } }];
  const status = allowed ? 'completed' : 'failed';
  report({ sessionUpdate: 'tool_call_update', toolCallId, status, content });
  return text;
}

const actions = {
  async write({ write, text = '', mode }) {
    await tool(`Write ${write}`, () => {
      mkdirSync(dirname(write), { recursive: true });
      writeFileSync(write, text);
      if (mode) chmodSync(write, mode);
    });
  },
  async remove({ remove }) {
    await tool(`Remove ${remove}`, () => rmSync(remove, { recursive: true }));
  },
  async shell({ shell }) {
    const output = await tool(shell, () => {
      const { stdout, stderr, status } = spawnSync(shell, { shell: true, encoding: 'utf8' });
      return `${stdout}${stderr}exit ${status}`;
    });
    say(output);
  },
  async model({ model, body = {}, times = 1, provider = 'ANTHROPIC' }) {
    for (let call = 0; call < times; call++) {
      const reply = await fetch(process.env[`${provider}_BASE_URL`] + model, {
        method: 'POST',
        headers: { authorization: `Bearer ${process.env[`${provider}_API_KEY`]}` },
        body: JSON.stringify(body),
      });
      say(`${reply.status} ${await reply.text()}\n`);
    }
  },
  async waitForFile({ waitForFile }) {
    while (!existsSync(waitForFile)) await sleep(20);
  },
  request: async (step) => void say(JSON.stringify(await request(step.request, step.params))),
  say: (step) => void say(step.say),
  think: ({ think }) => void chunk('agent_thought_chunk', think),
  answer: ({ answer }) => void say(`MAXPLAYER-ANSWER-V1\n${answer}`),
  stray: ({ stray, times = 1 }) => void process.stdout.write(`${stray.repeat(times)}\n`),
  ifPrompt: (step) =>
    perform(prompt.replace(SCRIPT_LINE, '').includes(step.ifPrompt) ? step.run : step.otherwise),
  ifFile: (step) => perform(existsSync(step.ifFile) ? step.run : step.otherwise),
  error: ({ error, code }) => fail(error, code),
  stopReason: ({ stopReason }) => stop(stopReason),
  solveProbe: () => actions.write({ write: 'probe.txt', text: PROBE_MARKER.exec(prompt)[0] }),
  nothing: () => void say('Nothing to change.'),
  crash() {
    process.stderr.write('The test agent broke.\n');
    process.exit(3);
  },
  hang: () => new Promise(() => setInterval(() => {}, 1000)),
  quota: () => fail('You have hit your usage limit.'),
  signedOut: () => fail('Authentication required', -32000),
};

/** Resolves with the reply of the first step that ends the turn. */
async function perform(steps = []) {
  for (const step of steps) {
    const name = typeof step === 'string' ? step : Object.keys(step).find((key) => key in actions);
    const reply = await actions[name](step);
    if (reply) return reply;
  }
}

function plan() {
  const [scripted] = prompt.matchAll(SCRIPT_LINE);
  if (scripted) return JSON.parse(scripted[1]);
  if (PROBE_MARKER.test(prompt)) return defaults.probe ?? ['solveProbe'];
  const [task] = prompt.split('\n');
  return defaults.job ?? [{ write: 'result.txt', text: `${task}\n` }, { say: 'Wrote result.txt.' }];
}

const methods = {
  initialize: ({ protocolVersion }) =>
    protocolVersion === 1
      ? { result: { protocolVersion, agentCapabilities: { loadSession: defaults.remembers } } }
      : fail('Only ACP 1 is spoken here.'),
  'session/load'() {
    if (readFileSync(memory, 'utf8').startsWith('Damaged')) actions.crash();
    say('Replayed.');
    return { result: {} };
  },
  'session/set_config_option': () => ({ result: {} }),
  'session/new'({ cwd }) {
    process.chdir(cwd);
    const model = { id: 'model', name: 'Model', category: 'model', type: 'select', options: [] };
    return { result: { sessionId, configOptions: [{ ...model, currentValue: 'test-model' }] } };
  },
  async 'session/prompt'(params) {
    prompt = params.prompt.map((block) => block.text).join('');
    if (defaults.remembers) {
      mkdirSync(dirname(memory), { recursive: true });
      appendFileSync(memory, `${prompt.split('\n')[0]}\n`);
    }
    const reply = await perform(plan());
    const cost = { amount: 0.25, currency: 'USD' };
    report({ sessionUpdate: 'usage_update', used: 150, size: 1000, cost });
    return reply ?? stop('end_turn');
  },
};

async function receive({ id, method, params, ...reply }) {
  if (!method) return replies.get(id)?.(reply);
  if (method === 'session/cancel') return say('Cancelled.');
  try {
    send({ id, ...(await methods[method](params)) });
  } catch (error) {
    send({ id, ...fail(error.message) });
  }
}

createInterface({ input: process.stdin }).on('line', (line) => void receive(JSON.parse(line)));
