import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { parse } from 'smol-toml';
import { script, testAgentArgv } from '../support/test-agent.ts';
import { test } from './selling.fixture.ts';

test('Settings saves a cluster and tests that one, though a job still runs in the old sandbox', async ({
  sell,
  dir,
}) => {
  const { ui, home, hire, look } = await sell({ seller: { agent_command: testAgentArgv() } });
  await hire(script('hang'));
  await expect(ui.main).toContainText('working on 1 job');
  await ui.openSettings('Sandbox and limits');
  await ui.main.getByLabel('Kind').selectOption('kubernetes');
  const kubeconfig = join(dir, 'no kubeconfig');
  await ui.main.getByLabel('Kubeconfig').fill(kubeconfig);
  await ui.main.getByLabel('Node selector').fill('pool = jobs');
  await ui.press('Save and test');
  await expect(ui.main).toContainText(
    `There is no kubeconfig at ${kubeconfig}. Set “Kubeconfig” in Settings.`,
  );
  expect(parse(readFileSync(home.configFile, 'utf8')).sandbox).toMatchObject({
    mode: 'kubernetes',
    kubernetes: { kubeconfig, node_selector: ['pool = jobs'] },
  });
  await look('settings-cluster');
});
