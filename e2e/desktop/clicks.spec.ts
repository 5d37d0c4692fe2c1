import { join } from 'node:path';
import { expect } from '@playwright/test';
import { loadConfig } from '../../main/home/config/load.ts';
import { playInvoice } from '../../main/practice/mint/invoice.ts';
import { watchRequests } from './requests.ts';
import { test } from './selling.fixture.ts';

test('a click does what was meant', async ({ sell, dir }) => {
  const { app, ui, home, hire } = await sell();
  const { keyboard, mouse } = ui.page;
  const requests = await watchRequests(app);
  const button = (name: string) => ui.page.getByRole('button', { name, exact: true });
  await hire('Earn something to spend', { sats: 2048 });
  await expect(ui.statusBar).toContainText('2,047 sats');

  await test.step('a double click on Skip does not press what takes its place', async () => {
    await ui.open('Offers');
    await ui.main.getByRole('switch', { name: 'Ask me first' }).click();
    await expect(ui.main.getByRole('switch')).toBeChecked();
    await hire('Not this one', { sats: 500 });
    await ui.page.getByRole('option', { name: 'Not this one' }).click();
    await ui.press('Skip');
    await button('Claim anyway').hover();
    await mouse.down({ clickCount: 2 });
    await mouse.up({ clickCount: 2 });
    await ui.open('Wallet');
    expect((await requests.take()).map(({ name }) => name)).not.toContain('claimOffer');
  });

  await test.step('a claim that the paused seat refuses says so', async () => {
    await ui.open('Home');
    await ui.press('Pause');
    await expect(button('Resume')).toBeVisible();
    await ui.open('Offers');
    await ui.page.getByRole('option', { name: 'Not this one' }).click();
    await ui.press('Claim anyway');
    await expect(ui.page.getByLabel('Messages')).toContainText('Nothing was claimed.');
    await ui.page.getByLabel('Dismiss the message').click();
    await ui.open('Wallet');
  });

  await test.step('Escape keeps typed text, in each step of a dialog', async () => {
    await ui.press('Withdraw');
    await keyboard.press('Escape');
    await expect(ui.dialog).toBeHidden();
    await ui.press('Withdraw');
    await ui.dialog.getByLabel('Lightning address').fill(playInvoice({ sats: 100 }));
    await keyboard.press('Escape');
    await expect(ui.dialog).toContainText('What you typed is still here');
    await ui.press('Get a quote', ui.dialog);
    await expect(button('Pay 100 sats')).toBeVisible();
    await keyboard.press('Escape');
    await expect(ui.dialog).toContainText('What you typed is still here');
  });

  await test.step('a payment under way cannot be cancelled, and its outcome shows', async () => {
    const answer = await requests.hold('withdraw');
    await button('Pay 100 sats').dblclick();
    await button('Cancel').click({ force: true });
    await button('Back').click({ force: true });
    await keyboard.press('Escape');
    await expect(ui.dialog).toHaveText(/Confirm the withdrawal.*can no longer be cancelled/);
    await answer();
    await expect(ui.page.getByLabel('Messages')).toContainText('Withdrew 100 sats');
    expect((await requests.take()).filter(({ name }) => name === 'withdraw')).toHaveLength(1);
  });

  await test.step('a failure shows even when its dialog has gone', async () => {
    const answer = await requests.hold('sendToken');
    await ui.press('Send');
    await ui.submit({ Amount: '90000' }, 'Make the token');
    await app.evaluate(({ BrowserWindow }) => {
      const signal = { type: 'go', route: { screen: 'home' } };
      BrowserWindow.getAllWindows()[0].webContents.send('boxseat:signal', signal);
    });
    await expect(ui.dialog).toBeHidden();
    await answer();
    await expect(ui.page.getByLabel('Messages')).toContainText('90,000');
  });

  await test.step('a mission that is starting cannot be cancelled either', async () => {
    await ui.open('Missions');
    await button('New mission').first().click();
    const answer = await requests.hold('inspectRepository');
    await ui.submit({ Task: 'Tidy up', Repository: join(dir, 'nowhere') }, 'Start the mission');
    await button('Cancel').click({ force: true });
    await expect(ui.dialog).toContainText('can no longer be cancelled');
    await answer();
    await expect(ui.dialog.getByRole('alert')).toContainText('That folder does not exist.');
    await ui.press('Cancel', ui.dialog);
  });

  await test.step('a cleared price is not saved as the default', async () => {
    await ui.openSettings('Price and listing');
    const price = ui.main.getByLabel('Lowest price for a job');
    await price.fill('900');
    await ui.press('Save');
    await expect(button('Save')).toBeHidden();
    await price.fill('');
    await ui.press('Save');
    await expect(ui.main.getByRole('alert')).toContainText('cannot be left blank');
    expect(loadConfig(home).config.seller.rate_sats).toBe(900);
    await ui.press('Discard');
    await expect(ui.main.getByRole('alert')).toBeHidden();
  });

  await test.step('the test of one sandbox is not shown for another', async () => {
    await ui.press('Sandbox and limits');
    await ui.press('Save and test');
    await expect(ui.main.locator('.callout.good')).toBeVisible();
    await ui.main.getByLabel('Kind').selectOption('none');
    await expect(ui.main.locator('.callout.good')).toBeHidden();
    await ui.press('Save');
    await expect(button('Save')).toBeHidden();
    await expect(ui.main.locator('.callout.good')).toBeHidden();
  });
});
