import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { testConfig } from '../../e2e/support/config.ts';
import { tempDir } from '../../e2e/support/temp.ts';
import { Store } from '../home/store/store.ts';
import { findCredentials } from './credentials.ts';
import { keyFromText, providerKeyName, readModelKey, setModelKey } from './model-keys.ts';
import { agentSpec } from './presets.ts';

const TOKEN = 'login-token-'.repeat(4);

function credentialsOf(
  id,
  env,
  { command = ['my-agent'], forwarded = [], storedKey, saved = {}, ...keys } = {},
) {
  const config = testConfig({
    seller: { agent_command: command },
    sandbox: { forward_env: forwarded },
    ...keys,
  });
  const savedKey = (name) => ({ [id]: storedKey, ...saved })[name];
  return findCredentials(agentSpec(id, config), { config, env, savedKey });
}

const keysByUrl = ({ providers }) =>
  Object.fromEntries(providers.map(({ baseUrl, key }) => [baseUrl, key]));

function homeWith(file, content) {
  const home = tempDir();
  mkdirSync(dirname(join(home, file)), { recursive: true });
  writeFileSync(join(home, file), JSON.stringify(content));
  return home;
}

test("a preset gets its own maker's key alone, and a saved key comes first", () => {
  const env = { ANTHROPIC_API_KEY: 'from-env', OPENAI_API_KEY: 'other-maker' };
  expect(credentialsOf('claude', env).providers).toMatchObject([
    { baseUrl: 'https://api.anthropic.com', key: 'from-env' },
  ]);
  expect(credentialsOf('claude', env, { storedKey: 'sk-ant-oat01-x' }).providers).toMatchObject([
    { keyVariable: 'CLAUDE_CODE_OAUTH_TOKEN', key: 'sk-ant-oat01-x' },
  ]);
  expect(credentialsOf('custom', env).providers).toHaveLength(2);
  const command = ['npx', '-y', '@agentclientprotocol/codex-acp@2.13.0'];
  expect(credentialsOf('custom', env, { command }).providers).toMatchObject([
    { key: 'other-maker' },
  ]);
});

test("Claude's sign-in is proxied to its maker, and never sent to another base URL", () => {
  const HOME = homeWith('.claude/.credentials.json', { claudeAiOauth: { accessToken: TOKEN } });
  const direct = credentialsOf('claude', { HOME });
  expect(direct.providers).toMatchObject([{ keyVariable: 'CLAUDE_CODE_OAUTH_TOKEN', key: TOKEN }]);
  expect(direct.homeFiles).toEqual({});
  expect(direct.warning).toBeUndefined();
  const elsewhere = credentialsOf('claude', { HOME, ANTHROPIC_BASE_URL: 'https://models.test/' });
  expect(keysByUrl(elsewhere)).toStrictEqual({ 'https://models.test': undefined });
});

test('a login that cannot be proxied comes with a warning, unless a key makes it needless', () => {
  const HOME = homeWith('.codex/auth.json', { tokens: { access_token: TOKEN } });
  expect(credentialsOf('codex', { HOME })).toMatchObject({
    homeFiles: { '.codex/auth.json': expect.stringContaining(TOKEN) },
    exposed: [TOKEN],
    warning: { code: 'credential_exposed', sentence: expect.stringContaining('Codex sign-in') },
  });
  const withKey = credentialsOf('codex', { HOME, OPENAI_API_KEY: 'key' });
  expect([withKey.homeFiles, withKey.warning]).toEqual([{}, undefined]);
  expect(credentialsOf('cursor', { CURSOR_API_KEY: 'key' }).warning.sentence).toContain(
    'Cursor key',
  );
});

test('a forwarded model key is blanked, and any other forwarded secret is named', () => {
  const env = { OPENAI_API_KEY: 'model', NPM_TOKEN: 'registry', LANG: 'C' };
  const found = credentialsOf('claude', env, { forwarded: Object.keys(env) });
  expect(found.env).toEqual({ OPENAI_API_KEY: '' });
  expect(found.warning.sentence).toMatch(/^A job can read NPM_TOKEN, which/);
});

test('a forwarded key of another provider is blanked only once it is proxied', () => {
  const env = { OPENROUTER_API_KEY: 'router', GEMINI_API_KEY: 'google' };
  const forwarded = Object.keys(env);
  expect(credentialsOf('custom', env, { forwarded })).toMatchObject({
    providers: [],
    exposed: ['router', 'google'],
  });
  const agents = { custom: { provider: 'openrouter' } };
  expect(credentialsOf('custom', env, { forwarded, agents }).env).toEqual({
    OPENROUTER_API_KEY: '',
  });
});

test.each(['http://models.test', 'wss://models.test', 'https://me:pw@models.test', 'models'])(
  'a key is not sent to %s',
  (ANTHROPIC_BASE_URL) => {
    expect(() => credentialsOf('claude', { ANTHROPIC_API_KEY: 'k', ANTHROPIC_BASE_URL })).toThrow(
      'ANTHROPIC_BASE_URL is not a safe place for a key.',
    );
  },
);

test.each(['sk-a=', ' sk-a=\r\n', '"sk-a="', "export OPENAI_API_KEY='sk-a='", 'Bearer sk-a='])(
  'a key pasted as %j is the same key',
  (typed) => expect(keyFromText(typed)).toBe('sk-a='),
);

test('a saved key is sealed, can be forgotten, and outlives a bad paste', () => {
  const store = new Store(join(tempDir(), 'store.sqlite'));
  onTestFinished(() => store.close());
  const cipher = { seal: btoa, open: atob };
  setModelKey(store, cipher, 'claude', 'sk-first');
  expect(() => setModelKey(store, cipher, 'claude', 'sk-two\nlines')).toThrow('one word');
  expect(JSON.stringify(store.all('SELECT * FROM facts'))).not.toContain('sk-first');
  expect(readModelKey(store, cipher, 'claude')).toBe('sk-first');
  expect(readModelKey(store, cipher, 'codex')).toBeUndefined();
  setModelKey(store, cipher, 'claude', undefined);
  expect(readModelKey(store, cipher, 'claude')).toBeUndefined();
});

test.each([
  ['sk-ant-api03-x', {}, { 'https://api.anthropic.com': 'sk-ant-api03-x' }],
  ['sk-proj-x', {}, { 'https://api.openai.com/v1': 'sk-proj-x' }],
  ['AIzaX', {}, { 'https://generativelanguage.googleapis.com': 'AIzaX' }],
  ['gsk_x', { OPENAI_BASE_URL: 'https://models.test/v1' }, { 'https://models.test/v1': 'gsk_x' }],
  ['sk-or-v1-x', {}, {}],
  ['sk-0123456789abcdef', { OPENAI_API_KEY: 'own' }, { 'https://api.openai.com/v1': 'own' }],
])('the key %s of a custom agent goes only where it is known to belong', (storedKey, env, sent) => {
  const found = credentialsOf('custom', env, { storedKey });
  expect(keysByUrl(found)).toStrictEqual(sent);
  expect(found.warning?.code).toBe(
    Object.values(sent).includes(storedKey) ? undefined : 'key_unplaced',
  );
});

test("a chosen provider gets its own key, and never the maker's, the agent's or a sign-in", () => {
  const HOME = homeWith('.codex/auth.json', { OPENAI_API_KEY: 'from-login' });
  const env = { HOME, OPENAI_API_KEY: 'from-env' };
  const agents = { codex: { provider: 'ollama' } };
  const found = credentialsOf('codex', env, { agents, storedKey: 'for-the-agent' });
  expect(keysByUrl(found)).toStrictEqual({ 'http://127.0.0.1:11434/v1': undefined });
  expect(found.homeFiles).toEqual({});
});

test('a provider that moves to another origin leaves its keys behind', () => {
  const saved = { [providerKeyName('openai', 'https://api.openai.com/v1')]: 'saved' };
  const at = (base_url) =>
    credentialsOf(
      'codex',
      { OPENAI_API_KEY: 'from-env' },
      { saved, providers: { openai: { base_url } } },
    );
  expect(at('https://api.openai.com/v2').providers[0].key).toBe('saved');
  expect(at('https://models.test/v1').providers[0].key).toBeUndefined();
});

test.each([
  ['openai', 'http://localhost:1234', 'http://localhost:1234/v1'],
  ['OpenAI', ' https://a.test/api/v1/chat/completions/ ', 'https://a.test/api/v1'],
  ['anthropic', 'https://a.test/v1/', 'https://a.test'],
  ['gemini', 'https://a.test/v1beta', 'https://a.test'],
])('a base URL for %s typed as %j is %s', (api, base_url, wanted) => {
  const keys = { agents: { custom: { provider: 'mine' } }, providers: { Mine: { api, base_url } } };
  expect(credentialsOf('custom', {}, keys).providers[0].baseUrl).toBe(wanted);
});

test('an agent reaches a provider only in an API that both speak', () => {
  const using = (id, provider) =>
    credentialsOf(id, { OPENROUTER_API_KEY: 'k' }, { agents: { [id]: { provider } } });
  expect(using('claude', 'openrouter').providers).toMatchObject([
    { baseUrl: 'https://openrouter.ai/api', keyHeader: 'authorization', key: 'k' },
  ]);
  expect(() => using('gemini', 'ollama')).toThrow('Gemini CLI cannot use Ollama');
  expect(() => using('codex', 'nobody')).toThrow('No provider is named nobody.');
});

test.each([
  [['npx', '-y', '@google/gemini-cli@0.72.0', '--acp'], 'gemini'],
  [['/opt/bin/opencode', 'acp'], 'opencode'],
  [['my-agent', '--acp', '--model', 'gemini'], undefined],
])('the command %j is known as %s', (agent_command, preset) => {
  expect(agentSpec('custom', testConfig({ seller: { agent_command } })).preset?.id).toBe(preset);
});
