import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { loadConfig } from '../../main/home/config/load.ts';
import { playInvoice } from '../../main/practice/mint/invoice.ts';
import { test } from './selling.fixture.ts';

test('Offers offers only what can still be done, and shows what is so now', async ({ sell }) => {
  const { ui, home, seller, buyer, peer } = await sell({ seller: { approve_first: true } });
  const rows = ui.page.getByRole('option');
  const button = (name: string) => ui.main.getByRole('button', { name, exact: true });
  await ui.open('Offers');

  await test.step('"Claim anyway" goes when the deadline passes', async () => {
    const deadline = Math.floor(Date.now() / 1000) + 600;
    buyer.offer('Too cheap', 1, { target: seller, deadline });
    await rows.click();
    await expect(button('Claim anyway')).toBeVisible();
    await ui.page.evaluate(() => {
      const now = Date.now;
      Date.now = () => now() + 601_000;
    });
    await expect(ui.offer).toContainText('Expired');
    await expect(button('Claim anyway')).toBeHidden();
  });

  await test.step('an allowed buyer is allowed again once unblocked', async () => {
    await ui.press('Block buyer');
    await ui.press('Unblock buyer');
    await expect(rows).toContainText('Allowed');
    expect(loadConfig(home).config.seller.blocked_buyers).toEqual([]);
  });

  await test.step('the banner of unreadable offers is dismissed until the next one', async () => {
    const garble = (content: string) =>
      peer('odd').publish({ draft: { kind: 3401, tags: [], content } });
    garble('1');
    await ui.press('Dismiss until the next one');
    await ui.open('Home');
    await ui.open('Offers');
    await expect(rows).toHaveCount(2);
    await expect(ui.main).not.toContainText('could not read');
    garble('2');
    await expect(ui.main).toContainText('could not read 2 offers');
  });

  await test.step('a skipped offer leaves a Waiting list that is scrolled', async () => {
    for (let n = 1; n <= 25; n++) buyer.offer(`Task ${n}.`, 100, { target: seller });
    await ui.main.getByRole('radio', { name: 'Waiting' }).check();
    await expect(rows.first()).toContainText('Task 25.');
    await ui.main.getByRole('listbox').press('End');
    await rows.filter({ hasText: 'Task 2.' }).click();
    await ui.press('Skip');
    await expect(rows.filter({ hasText: 'Task 2.' })).toBeHidden();
    await expect(rows.filter({ hasText: 'Task 3.' })).toContainText('Needs approval');
  });

  await test.step('so do all the offers of a buyer who is blocked', async () => {
    await rows.filter({ hasText: 'Task 3.' }).click();
    await ui.press('Block buyer');
    await expect(rows).toHaveCount(0);
  });
});

test('a faulty config.toml is never shown as good settings, and Settings can mend it', async ({
  sell,
}) => {
  const { ui, home } = await sell({ seller: { rate_sats: 250 } });
  const good = readFileSync(home.configFile, 'utf8');
  const price = ui.main.getByLabel('Lowest price for a job');
  await ui.openSettings('Price and listing');

  writeFileSync(home.configFile, good.replace('rate_sats = 250', 'rate_sats = = 250'));
  await expect(ui.main.getByRole('alert').last()).toContainText(/config.toml, line \d+/);
  await expect(price).toBeHidden();

  writeFileSync(home.configFile, good.replace('rate_sats = 250', 'rate_sats = "250"'));
  await expect(ui.main.getByRole('alert').last()).toContainText('“Lowest price for a job” must');
  await price.fill('250');
  await ui.press('Save');
  await expect(ui.main.getByRole('alert')).toHaveCount(0);
  expect(loadConfig(home).config.seller.rate_sats).toBe(250);

  await ui.main.getByLabel('Working hours').fill('09:00-24:59');
  await ui.press('Save');
  await expect(ui.main.getByRole('alert')).toContainText('“Working hours” must end at 24:00');
});

test('a payment that failed is not offered again, and shows no signed amount', async ({
  sell,
  services,
}) => {
  const { ui, hire } = await sell();
  await hire('Earn something to spend', { sats: 2048 });
  await expect(ui.statusBar).toContainText('2,047 sats');
  await ui.open('Wallet');
  await ui.press('Withdraw');
  await ui.submit({ 'Lightning address or invoice': playInvoice({ sats: 100 }) }, 'Get a quote');
  services.mint.lightning.outcome = 'UNPAID';
  await ui.press('Pay 100 sats', ui.dialog);
  await expect(ui.dialog.getByRole('alert')).toBeVisible();
  await expect(ui.dialog.getByRole('button', { name: /^Pay/ })).toBeHidden();
  await ui.press('Get a new quote', ui.dialog);
  await expect(ui.dialog.getByRole('button', { name: 'Pay 100 sats' })).toBeVisible();
  await ui.press('Cancel', ui.dialog);
  await ui.tab('Transfers');
  await expect(ui.panel.getByRole('row').nth(1)).toHaveText(/Withdrawal.*Failed\d+$/);
});

test('Home names a trouble of the wallet, and leads to where it is mended', async ({ sell }) => {
  const { ui } = await sell({ wallet: { sweep_to: playInvoice({ sats: 100 }) } });
  await expect(ui.main).toContainText(/The automatic withdrawal failed.*Give a Lightning address/);
  await ui.press('Edit payouts');
  await expect(ui.main.getByLabel('Lightning address')).toBeVisible();
});
