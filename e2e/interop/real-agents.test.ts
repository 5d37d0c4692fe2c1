import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { testPool } from '../fixtures/agent-pool.fixture.ts';
import { answerMcp } from '../support/mcp-server.program.mjs';
import { startModelServer } from '../support/model-server.ts';
import { USAGE } from '../support/model-wires.ts';
import { lacks, PLAIN_PATH } from '../support/needs.ts';
import { realAgentFolder } from '../support/real-agents.ts';
import { startScriptedModel, toolsIn } from '../support/scripted-model.ts';
import { operatorEnv, sellingSeat } from '../support/selling.ts';
import { tempDir } from '../support/temp.ts';

const KEY = 'the-real-model-key-0123456789';
const MCP_SECRET = 'the-real-mcp-secret-0123456789';
const MCP_PROGRAM = join(import.meta.dirname, '../support/mcp-server.program.mjs');
const HALF = { shell: 'echo half > half.txt' };
const DONE = { say: 'All done.' };
const TOO_LONG = {
  status: 400,
  code: 'context_length_exceeded',
  message: 'The prompt is too long for this model.',
};
/** An agent that compacts its conversation and tries again could go on for ever. */
const summaryOrTooLong = (request) =>
  toolsIn(request).length > 0 ? TOO_LONG : { say: 'A summary.' };

const AGENTS = [
  { preset: 'claude', api: 'anthropic', effortIn: (json) => json.output_config.effort },
  { preset: 'codex', api: 'openai', effortIn: (json) => json.reasoning.effort },
  {
    preset: 'gemini',
    api: 'gemini',
    effortIn: (json) => json.generationConfig.thinkingConfig.thinkingLevel.toLowerCase(),
  },
  { preset: 'opencode', api: 'openai', effortIn: (json) => json.reasoning_effort },
];

/** What the model does after half of the work, and how the turn must then end. */
const FAILURES = [
  ['a context that stays too long', summaryOrTooLong, 'model_error', 'too long for this model'],
  [
    'a limit that outlasts the job',
    { status: 429, message: 'Come back tomorrow.', headers: { 'retry-after': '86400' } },
    'quota',
    'Come back tomorrow.',
  ],
  ['a refusal', { say: 'I will not.', stop: 'refusal' }, 'agent_refused', 'refused'],
  [
    'an output limit on every reply',
    { say: 'And then', stop: 'limit' },
    'unfinished',
    'output limit',
  ],
  ['a reached cap', { shell: 'date +%N' }, 'token_cap', 'cap of 200', { max_tokens_per_job: 200 }],
];

function skillsFolder() {
  const dir = tempDir();
  mkdirSync(join(dir, 'haiku'));
  const skill =
    '---\nname: haiku\ndescription: Counts syllables with care.\n---\nFive, seven, five.\n';
  writeFileSync(join(dir, 'haiku/SKILL.md'), skill);
  return dir;
}

function remoteMcpServer() {
  return startModelServer((response, { body }) => {
    const reply = body && answerMcp(JSON.parse(body), 'remote_lookup', 'The remote answer');
    if (reply) response.writeHead(200, { 'content-type': 'application/json' }).end(reply);
    else response.writeHead(body ? 202 : 405).end();
  });
}

/** Writes the file that the job's command waits for, once the seat has noticed that command. */
async function letCommandEnd({ node, home }, selling) {
  let isOver = false;
  void selling.catch(() => {}).then(() => (isOver = true));
  const missionId = () => existsSync(home.missionsDir) && readdirSync(home.missionsDir)[0];
  const transcript = async () => missionId() && (await node.missions.transcript(missionId()));
  const noticed = async () => JSON.stringify(await transcript())?.includes('Waiting for commands');
  await expect
    .poll(async () => isOver || (await noticed()), { timeout: 200_000, interval: 200 })
    .toBe(true);
  if (!isOver) writeFileSync(join(home.workDir, missionId(), 'go'), '');
}

const forEachAgent = describe.skipIf(lacks({ bwrap: 'bubblewrap' })).each(AGENTS);

forEachAgent('the real $preset', { timeout: 300_000 }, (agent) => {
  const { preset, api, effortIn } = agent;
  let programs;
  beforeAll(async () => void (programs = await realAgentFolder(preset)), 600_000);

  async function setUp(script, own = {}) {
    const model = await startScriptedModel(...script);
    onTestFinished(model.close);
    const keys = {
      seller: { agents: ['mine'] },
      agents: { mine: { preset, provider: 'local', model: 'small-model', ...own } },
      providers: { local: { api, base_url: model.url, key_env: 'LOCAL_KEY' } },
      sandbox: { allowed_hosts: [] },
    };
    const env = { PATH: [programs, PLAIN_PATH].join(delimiter), LOCAL_KEY: KEY, MCP_SECRET };
    const openPool = (more = {}) => testPool({ ...keys, ...more }, { env, turnMs: 200_000 });
    return { model, keys, env, openPool };
  }

  test('runs as it is set up, without the keys, and remembers after a restart', async () => {
    const remote = await remoteMcpServer();
    const look =
      'cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline > seen.txt; grep -rh the-real- "$HOME" >> seen.txt';
    const script = [
      { tool: /local_lookup/ },
      { tool: /remote_lookup/ },
      { shell: look },
      { say: 'The first answer.' },
    ];
    const { model, openPool } = await setUp(script, {
      effort: 'low',
      instructions: 'Always sign as the Night Shift.',
      skills_dir: skillsFolder(),
      mcp_servers: {
        near: { argv: ['node', MCP_PROGRAM, 'serve'], env: { GREETING: 'Hello' } },
        far: { url: `${remote.url}/tools/`, secret_env: 'MCP_SECRET' },
      },
    });
    const { turn, hostDir } = openPool();
    const stateDir = tempDir();
    const first = await turn('The first task.', { stateDir });
    expect(first).toMatchObject({ failure: undefined, lastMessage: 'The first answer.' });

    // Exactly the script's calls: none for a title, a route or a summary.
    expect(model.calls.map((call) => call.model)).toEqual(Array(4).fill('small-model'));
    const [{ json, body, headers }] = model.calls;
    expect(effortIn(json)).toBe('low');
    expect(body).toContain('Always sign as the Night Shift.');
    expect(body).toContain('Counts syllables with care.');
    expect(
      toolsIn(json)
        .map(({ name }) => name)
        .join(),
    ).not.toMatch(/wake|cron|monitor|goal|spawn/i);
    expect(JSON.stringify(headers)).toContain(KEY);
    expect(model.calls[3].body).toContain('Hello from /box/home');
    expect(model.calls[3].body).toContain('The remote answer');
    const reached = remote.requests.map(
      (request) => `${request.url} ${request.headers.authorization}`,
    );
    expect(new Set(reached)).toEqual(new Set([`/tools/ Bearer ${MCP_SECRET}`]));
    const seen = readFileSync(join(hostDir, 'seen.txt'), 'utf8');
    expect(seen).toContain('boxseat-placeholder-');
    expect([KEY, MCP_SECRET].filter((secret) => seen.includes(secret))).toEqual([]);
    expect(first.usage).toMatchObject({
      model: 'small-model',
      inputTokens: 4 * USAGE.input,
      cacheReadTokens: 4 * USAGE.cacheRead,
      outputTokens: 4 * USAGE.output,
    });

    model.play({ say: 'The second answer.' });
    const restarted = openPool();
    const second = await restarted.turn('The follow-up.', { stateDir, recap: 'The recap.' });
    expect(second).toMatchObject({ failure: undefined, lastMessage: 'The second answer.' });
    expect(model.calls.map((call) => call.model)).toEqual(Array(5).fill('small-model'));
    expect(model.calls[4].body).toMatch(/The first task\..*The first answer\..*The follow-up\./s);
    expect(model.calls[4].body).toContain('local_lookup');
    expect(JSON.stringify(second.entries)).not.toMatch(/The first answer|The recap/);
  });

  test('sells a whole job past a 429, a cut stream, an output limit and a command left running', async () => {
    const { model, keys, env } = await setUp([
      HALF,
      { status: 429, message: 'Slow down.', headers: { 'retry-after': '1' } },
      { cut: 'I was about to' },
      { say: 'A long reply that', stop: 'limit' },
      {
        shell: 'until rm go; do sleep 0.2; done 2>/dev/null; echo 1 > table.csv',
        inBackground: true,
      },
      { say: 'I will wait for it.' },
      DONE,
    ]);
    const seat = await sellingSeat(keys, { nodeOptions: { env: operatorEnv(env) } });
    expect(seat.node.agents.statuses()).toMatchObject([{ state: 'healthy', model: 'small-model' }]);

    const selling = seat.sell({ task: 'Make the table.' });
    const [sold] = await Promise.all([selling, letCommandEnd(seat, selling)]);
    expect(sold.files()).toEqual(['MAXPLAYER_EXECUTION_SENTINEL', 'half.txt', 'table.csv']);
    expect(model.calls).toHaveLength(7);
    expect(model.calls[6].body).toContain('has ended');
    expect(seat.node.profit.missionCost(sold.trade.missionId).calls).toBe(6);

    // Codex is the one that calls a failed turn finished.
    if (preset !== 'codex') return;
    model.play(HALF, TOO_LONG);
    const half = await seat.sell({ task: 'Do both halves.' }, 'failed');
    expect(half.purchase.commit).toBeUndefined();
    expect(JSON.stringify(half.mission)).toContain('too long for this model');
    expect(seat.node.wallet.balance().totalSats).toBe(100);
  });

  test.each(FAILURES)('%s ends truthfully', async (_name, reply, code, words, caps = {}) => {
    const { model, openPool } = await setUp([HALF, reply]);
    const { turn, hostDir } = openPool({ model: caps });
    const { failure } = await turn('Do both halves.');
    expect(failure).toMatchObject({ code, sentence: expect.stringContaining(words) });
    expect(existsSync(join(hostDir, 'half.txt'))).toBe(true);
    expect(model.calls.length).toBeLessThan(25);
  });
});
