import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { testConfig } from '../../e2e/support/config.ts';
import { sendJson, startModelServer } from '../../e2e/support/model-server.ts';
import { tempDir } from '../../e2e/support/temp.ts';
import { homeAt } from '../home/home.ts';
import { discoverAgents } from './discovery.ts';
import { installAdapter } from './install.ts';
import { findProgram } from '../sandbox/find-program.ts';

function program(path, body = '', mode = 0o755) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode });
  return path;
}

test("finds agents that a desktop session's PATH lacks", async () => {
  const HOME = tempDir();
  const home = homeAt(join(HOME, '.boxseat'));
  const installed = program(
    join(home.adaptersDir, 'claude-agent-acp/node_modules/.bin/claude-agent-acp'),
  );
  program(join(HOME, 'bin/claude-agent-acp'));
  program(join(HOME, '.nvm/versions/node/v9.0.0/bin/codex-acp'));
  const newest = program(join(HOME, '.nvm/versions/node/v22.1.0/bin/codex-acp'));
  program(join(HOME, 'bin/cursor-agent'), '', 0o644);
  const byProfile = program(join(HOME, 'my tools/cursor-agent'));
  const SHELL = program(
    join(HOME, 'shell'),
    'printf Welcome; PATH="$HOME/my tools" /bin/sh -c "$2"',
  );
  const env = { HOME, SHELL, PATH: join(HOME, 'bin'), CODEX_API_KEY: 'key' };
  const config = testConfig({ agents: { mine: { argv: ['not-installed-anywhere'] } } });

  expect(await discoverAgents(home, { config, env, savedKey() {} })).toMatchObject([
    {
      id: 'claude',
      program: installed,
      installable: '@agentclientprotocol/claude-agent-acp@0.101.0',
      keyInEnvironment: false,
    },
    { id: 'codex', program: newest, keyInEnvironment: true },
    { id: 'cursor', program: byProfile, installable: undefined },
    { id: 'gemini', installable: '@google/gemini-cli@0.72.0', providers: ['gemini'] },
    { id: 'opencode', installable: 'opencode-ai@1.19.5' },
    { id: 'mine', program: undefined },
  ]);
});

test('a login shell that hangs or is missing does not stop the search', async () => {
  const HOME = tempDir();
  const wanted = program(join(HOME, '.local/bin/wanted'));
  const hanging = program(join(HOME, 'shell'), 'exec /bin/sleep 600');
  expect(await findProgram('wanted', { HOME, SHELL: hanging })).toBe(wanted);
  expect(await findProgram('wanted', { HOME, SHELL: join(HOME, 'gone') })).toBe(wanted);
});

test('a failed install says why, and leaves the earlier adapter and nothing else', async () => {
  const registry = await startModelServer((response) => sendJson(response, {}, 404));
  const HOME = tempDir();
  const home = homeAt(join(HOME, '.boxseat'));
  const earlier = program(join(home.adaptersDir, 'codex-acp/node_modules/.bin/codex-acp'));
  writeFileSync(join(HOME, '.npmrc'), 'an-old-setting=true\nanother-old-setting=true\n');
  const env = { HOME, npm_config_registry: registry.url, npm_config_update_notifier: 'false' };
  await expect(installAdapter('codex', { home, env })).rejects.toMatchObject({
    code: 'install_failed',
    message: expect.stringMatching(/@[\d.]+: code E404 404 Not Found/),
  });
  expect(existsSync(earlier)).toBe(true);
  expect(readdirSync(home.adaptersDir)).toEqual(['codex-acp']);
  await expect(installAdapter('cursor', { home, env })).rejects.toMatchObject({
    code: 'no_adapter',
  });
});
