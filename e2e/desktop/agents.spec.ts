import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from '@playwright/test';
import { liveSeatOn } from '../support/live-home.ts';
import { realAgentFolder } from '../support/real-agents.ts';
import { MODELS, startScriptedModel } from '../support/scripted-model.ts';
import { startRegistry } from './registry.ts';
import { test } from './selling.fixture.ts';

const KEY = 'the-local-model-key-0123456789';

test('a local provider is set up, and a job is sold with its model', async ({
  sell,
  session,
  services,
}) => {
  test.slow();
  const model = await startScriptedModel({ shell: 'echo Hello > greeting.txt' }, { say: 'Done.' });
  using _closing = { [Symbol.dispose]: model.close };
  session.env.PATH = [await realAgentFolder('codex'), session.env.PATH].join(delimiter);
  const { ui, hire, home, look } = await sell();
  const field = (label: string) => ui.dialog.getByLabel(label, { exact: true });

  await ui.openSettings('Agents');
  await ui.press('Add a provider');
  await ui.submit(
    { Name: 'Attic', 'Base URL': 'http://models.test', 'API key': KEY },
    'Save the provider',
  );
  await expect(ui.dialog.getByRole('alert')).toContainText('must be an https:// address');
  await ui.submit({ 'Base URL': model.url }, 'Save the provider');
  const attic = ui.main.getByRole('region', { name: 'attic' });
  await expect(attic).toContainText(`${model.url}/v1 · key saved`);
  await ui.press('Test', attic);
  await expect(ui.page.getByText('attic lists 2 models.')).toBeVisible();

  await ui.press('Add an agent');
  await field('Program').selectOption('Codex');
  await ui.submit({ Name: 'Cheap' }, 'Add the agent');
  const cheap = ui.main.getByRole('region', { name: 'cheap' });
  await ui.press('Set up', cheap);
  await field('Provider').selectOption('attic');
  await expect(field('Model').getByRole('option')).toContainText(MODELS);
  await field('Model').selectOption('small-model');
  await field('Effort').selectOption('low');
  await expect(ui.dialog).toContainText('A buyer’s task can read the instructions');
  await ui.press('Add an MCP server', ui.dialog);
  await field('Server name').fill('docs');
  await field('Command or address').fill('https://docs.test/mcp');
  await expect(field('Secret')).toBeVisible();
  await look('agent-setup');
  await ui.press('Remove this server', ui.dialog);
  await ui.submit({ 'Standing instructions': 'Sign as the Night Shift.' }, 'Save');
  await ui.press('Use', cheap);
  await expect(cheap).toContainText(
    /Working.*codex · small-model · low effort · attic, key saved/,
    {
      timeout: 120_000,
    },
  );
  await look('agents');

  const purchase = await services.buyer.outcome(await hire('Write a greeting.', { sats: 500 }));
  expect(purchase.commit).toMatch(/^[0-9a-f]{40}$/);
  await expect(ui.statusBar).toContainText(/(499|500) sats/);
  expect(model.calls).toHaveLength(2);
  expect(model.calls[0]).toMatchObject({
    url: '/v1/responses',
    model: 'small-model',
    headers: { authorization: `Bearer ${KEY}` },
    body: expect.stringMatching(
      /Sign as the Night Shift.*Write a greeting\..*on PATH: node.*has tests, run them/s,
    ),
  });
  expect(readFileSync(home.configFile, 'utf8')).not.toContain(KEY);
});

test('an adapter that cannot load names its cause, and Reinstall mends it', async ({
  dir,
  session,
  services,
  launch,
}) => {
  await using _registry = await startRegistry(dir);
  session.env.PATH = '/usr/bin:/bin';
  const { home } = liveSeatOn(services, join(dir, 'seat'), { seller: { agents: ['claude'] } });
  const programs = join(home.adaptersDir, 'claude-agent-acp/node_modules/.bin');
  mkdirSync(programs, { recursive: true });
  writeFileSync(
    join(programs, 'claude-agent-acp'),
    "#!/usr/bin/env node\nrequire('a-lost-part');\n",
    { mode: 0o755 },
  );
  const { ui } = await launch();

  const cause = "Error: Cannot find module 'a-lost-part'";
  await expect(ui.main.getByRole('alert')).toContainText(cause);
  await ui.press('Open Settings');
  await expect(ui.main.getByRole('region', { name: 'Claude Code' })).toContainText('Not working');
  await expect(ui.main.getByRole('alert').last()).toContainText(cause);
  await expect(ui.main.getByText('MODULE_NOT_FOUND')).toBeHidden();
  await ui.main.getByText('What it printed').click();
  await expect(ui.main.getByText('MODULE_NOT_FOUND')).toBeVisible();
  await ui.expectAccessible('agent-broken');

  await ui.press('Reinstall');
  await expect(ui.main.getByRole('region', { name: 'Claude Code' })).toContainText('Working');
  await ui.open('Home');
  await expect(ui.main).toContainText('The seat is open for work');
});
