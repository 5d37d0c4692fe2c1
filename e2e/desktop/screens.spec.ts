import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from './app.fixture.ts';

test('every screen shows the real seat, and axe finds nothing serious', async ({ launch, dir }) => {
  const { app, ui } = await launch();
  await expect(ui.statusBar).toContainText('100 play sats');
  await ui.expectAccessible('home');

  await ui.open('Offers');
  await ui.page.getByRole('option').click();
  await expect(ui.offer).toContainText('Paid');
  await ui.expectAccessible('offers');
  await ui.press('Open the mission');
  await ui.tab('Diff');
  await expect(ui.panel).toContainText('changed');
  await ui.expectAccessible('missions');

  await ui.open('Wallet');
  await expect(ui.main.getByRole('table', { name: 'Ledger' })).toContainText('100');
  await expect(ui.main.getByLabel('Sats kept each day')).toBeVisible();
  await ui.expectAccessible('wallet');
  const csv = join(dir, 'ledger.csv');
  await app.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, csv);
  await ui.press('Export CSV');
  await expect(ui.page.getByText('Saved to')).toBeVisible();
  expect(readFileSync(csv, 'utf8')).toContain(',100,');

  await ui.open('Drift');
  await ui.main.getByRole('switch', { name: 'Show all' }).check();
  await expect(ui.main.getByRole('rowheader', { name: /^8\.1 / })).toBeVisible();
  await ui.expectAccessible('drift');

  await ui.open('Doctor');
  await ui.press('Run the checks');
  await expect(ui.main.getByRole('heading', { name: /^0 faults/ })).toBeVisible();
  await ui.expectAccessible('doctor');

  for (const section of ['Price and listing', 'Agents', 'Sandbox and limits', 'This computer']) {
    await ui.openSettings(section);
    await ui.expectAccessible(`settings-${section.split(' ')[0]}`);
  }

  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.setSize(900, 600));
  for (const screen of ['Home', 'Wallet']) {
    await ui.open(screen);
    await ui.expectAccessible(`small-${screen}`);
  }
});
