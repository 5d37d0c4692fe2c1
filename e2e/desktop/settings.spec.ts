import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { parse } from 'smol-toml';
import { test } from './market.fixture.ts';

const SECTIONS = {
  'Price and listing': 'Lowest price for a job',
  'Who may hire me': 'Buyers I allow',
  Agents: 'Claude Code',
  'Sandbox and limits': 'Limits for each job',
  'Mints and payouts': 'Automatic withdrawal',
  Runners: 'No runners yet',
  Relay: 'Repository for deliveries',
  'This computer': 'Start at login',
};

test('Settings edits the seat and its runners, and axe finds nothing serious', async ({
  liveSeat: { home },
  launch,
  dir,
}) => {
  appendFileSync(home.configFile, '\n[from_elsewhere]\nkept = true\n');
  const { ui, system } = await launch();
  await expect(ui.statusBar).toContainText('Connected');
  await system.shrinkWindow();
  for (const [section, words] of Object.entries(SECTIONS)) {
    await ui.openSettings(section);
    await expect(ui.main).toContainText(words);
    await ui.expectAccessible(`settings-${section.split(' ')[0].toLowerCase()}`);
  }

  await test.step('a slip is explained, and saves nothing', async () => {
    await ui.press('Price and listing');
    await ui.main.getByLabel('Lowest price for a job').fill('2 500');
    await ui.main.getByLabel('Working hours').fill('nine to five');
    await ui.press('Save');
    await expect(ui.main.getByRole('alert')).toContainText(/^“Working hours” must .*09:00/);
    expect(readFileSync(home.configFile, 'utf8')).not.toContain('2500');
  });

  await test.step('working hours hold the seat at once, and unknown keys are kept', async () => {
    const hourIn = (hours: number) => String((new Date().getHours() + hours) % 24).padStart(2, '0');
    await ui.main.getByLabel('Working hours').fill(`${hourIn(3)}:00-${hourIn(4)}:00`);
    await ui.press('Save');
    await expect.poll(system.tray).toContain('paused | It is outside your working hours.');
    expect(parse(readFileSync(home.configFile, 'utf8'))).toMatchObject({
      seller: { rate_sats: 2500 },
      from_elsewhere: { kept: true },
    });
  });

  await test.step('a runner is added, edited and removed', async () => {
    const runners = () => parse(readFileSync(home.runnersFile, 'utf8')).runner ?? [];
    await ui.press('Runners');
    await ui.press('Add a runner');
    await system.choosePath(join(dir, 'my projects'));
    await ui.press('Add…', ui.dialog);
    await expect(ui.dialog.getByLabel('Allowed folders')).toHaveValue(/my projects/);
    await ui.submit(
      { Name: 'docs', Command: 'sh "my agent"', Gate: 'npm test' },
      'Save the runner',
    );
    await expect(ui.dialog.getByRole('alert')).toContainText('must contain {packet_file}');
    await ui.expectAccessible('settings-runner-dialog');
    await ui.submit({ Command: 'sh "my agent" {packet_file}' }, 'Save the runner');
    await ui.press('Edit docs');
    await ui.submit({ Gate: 'make check' }, 'Save the runner');
    await expect(ui.main).toContainText('make check');
    expect(runners()).toMatchObject([
      {
        id: 'docs',
        command: ['sh', 'my agent', '{packet_file}'],
        gate: 'make check',
        workspace_allowlist: [join(dir, 'my projects')],
      },
    ]);
    await ui.press('Remove docs');
    await ui.press('Remove', ui.dialog);
    await expect(ui.main).toContainText('No runners yet');
    expect(runners()).toEqual([]);
  });
});
