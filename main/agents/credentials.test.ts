import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { testConfig } from '../../e2e/support/config.ts';
import { tempDir } from '../../e2e/support/temp.ts';
import { Store } from '../home/store/store.ts';
import { findCredentials } from './credentials.ts';
import { hasModelKey, keyFromText, readModelKey, setModelKey } from './model-keys.ts';
import { agentSpec } from './presets.ts';

const TOKEN = 'login-token-'.repeat(4);

function credentialsOf(id, env, { command = ['my-agent'], ...sources } = {}) {
  const config = testConfig({ seller: { agent_command: command } });
  return findCredentials(agentSpec(id, config), { env, forwarded: [], ...sources });
}

function homeWith(file, content) {
  const home = tempDir();
  mkdirSync(dirname(join(home, file)), { recursive: true });
  writeFileSync(join(home, file), JSON.stringify(content));
  return home;
}

test("a preset gets its own maker's key alone, and a saved key comes first", () => {
  const env = { ANTHROPIC_API_KEY: 'from-env', OPENAI_API_KEY: 'other-maker' };
  expect(credentialsOf('claude', env).routes).toMatchObject([
    { baseUrl: 'https://api.anthropic.com', key: 'from-env' },
  ]);
  expect(credentialsOf('claude', env, { storedKey: 'sk-ant-oat01-x' }).routes).toMatchObject([
    { keyVariable: 'CLAUDE_CODE_OAUTH_TOKEN', key: 'sk-ant-oat01-x' },
  ]);
  expect(credentialsOf('custom', env).routes).toHaveLength(2);
  const command = ['npx', '-y', '@agentclientprotocol/codex-acp@2.13.0'];
  expect(credentialsOf('custom', env, { command }).routes).toMatchObject([{ key: 'other-maker' }]);
});

test("Claude's sign-in is proxied to its maker, and never sent to another base URL", () => {
  const HOME = homeWith('.claude/.credentials.json', { claudeAiOauth: { accessToken: TOKEN } });
  const direct = credentialsOf('claude', { HOME });
  expect(direct.routes).toMatchObject([{ keyVariable: 'CLAUDE_CODE_OAUTH_TOKEN', key: TOKEN }]);
  expect(direct.homeFiles).toEqual({});
  expect(direct.warning).toBeUndefined();
  const elsewhere = credentialsOf('claude', { HOME, ANTHROPIC_BASE_URL: 'https://models.test/' });
  expect(elsewhere.routes).toMatchObject([{ baseUrl: 'https://models.test', key: undefined }]);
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
  expect([hasModelKey(store, 'claude'), hasModelKey(store, 'codex')]).toEqual([true, false]);
  setModelKey(store, cipher, 'claude', undefined);
  expect(hasModelKey(store, 'claude')).toBe(false);
});
