import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { adapterDir } from '../../main/agents/discovery.ts';
import { installAdapter } from '../../main/agents/install.ts';
import { PRESETS } from '../../main/agents/presets.ts';
import { homeAt } from '../../main/home/home.ts';
import { messageEvents, sendEvents, sendJson, startModelServer } from '../support/model-server.ts';
import { lacks } from '../support/needs.ts';
import { operatorEnv, sellingSeat } from '../support/selling.ts';

const KEY = 'the-real-model-key-0123456789';
const { adapter, argv } = PRESETS.get('claude');
const cache = homeAt(join(homedir(), '.cache/boxseat', `claude-adapter-${adapter.version}`));
const programs = join(adapterDir(cache, argv[0]), 'node_modules/.bin');

/** Answers the probe with one tool call, and the job with two. */
function scriptedModel(response, { url, body }) {
  if (url.includes('count_tokens')) return sendJson(response, { input_tokens: 1 });
  const { messages, tools = [] } = JSON.parse(body);
  const said = JSON.stringify(messages);
  const marker = /maxplayer-probe-[\d-]*\d/.exec(said)?.[0];
  const write = (name, content) => ({
    tool: 'Write',
    input: { file_path: `/box/work/${name}`, content },
  });
  const calls = marker
    ? [write('probe.txt', marker)]
    : [write('greeting.txt', 'Hello\n'), { tool: 'Bash', input: { command: 'env > seen.txt' } }];
  const answered = said.split('"tool_result"').length - 1;
  const next = tools.some(({ name }) => name === 'Write') && calls[answered];
  sendEvents(response, messageEvents(next || 'Finished.'));
}

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('the real Claude adapter', () => {
  beforeAll(async () => {
    if (!existsSync(programs)) await installAdapter('claude', { home: cache });
  }, 600_000);

  test('does a paid job in the sandbox, reaching nothing but the credential proxy', async () => {
    const model = await startModelServer(scriptedModel);
    const env = operatorEnv({
      PATH: [programs, process.env.PATH].join(delimiter),
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: KEY,
    });
    const settings = { seller: { agents: ['claude'] }, sandbox: { allowed_hosts: [] } };
    const seat = await sellingSeat(settings, { nodeOptions: { env } });
    expect(seat.node.agents.statuses()).toMatchObject([
      { name: 'claude', state: 'healthy', model: 'scripted-model', credentialWarning: undefined },
    ]);

    const sale = await seat.sell({ task: 'Write a greeting.' });
    expect(sale.read('greeting.txt')).toBe('Hello\n');
    expect(sale.files()).toEqual(['MAXPLAYER_EXECUTION_SENTINEL', 'greeting.txt', 'seen.txt']);
    expect(sale.read('seen.txt')).toContain('HOME=/box/home');
    expect(sale.read('seen.txt')).not.toContain(KEY);
    expect(new Set(model.requests.map(({ headers }) => headers['x-api-key']))).toEqual(
      new Set([KEY]),
    );
    expect(seat.node.wallet.balance().totalSats).toBe(100);
  }, 240_000);
});
