import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { lacks } from '../support/needs.ts';
import { seatOn } from '../support/live-home.ts';
import { test } from './market.fixture.ts';
import { windowOf } from './pages.ts';

const PASSPHRASE = 'plum ladder quiet harbour';
const twice = (passphrase: string) => ({ Passphrase: passphrase, 'Once more': passphrase });
const SAVE_AS = 'Choose where to save…';

async function protectFully({ ui, system }, backup: string) {
  await ui.openSettings('Key and backup');
  await ui.press('Set a passphrase…');
  await ui.submit({ ...twice(PASSPHRASE), 'Once more': 'plum' }, 'Save');
  await expect(ui.dialog.getByRole('alert')).toHaveText(/The two passphrases differ/);
  await ui.submit(twice(PASSPHRASE), 'Save');
  await expect(ui.main).toContainText('It can be removed once you have a backup.');
  await expect(ui.main.getByRole('button', { name: 'Remove…' })).toBeDisabled();
  await system.choosePath(backup);
  await ui.press('Back up…');
  await ui.submit(twice('a passphrase for the file'), SAVE_AS);
  await ui.press('Remove…');
  await ui.press('Remove the file', ui.dialog);
  await expect(ui.main).toContainText('The key is stored only in encrypted form.');
}

test('the keychain opens a protected seat, and without it the passphrase does', async ({
  liveSeat: { home },
  session,
  launch,
  start,
  dir,
}) => {
  test.skip(lacks({ 'gnome-keyring-daemon': 'gnome-keyring' }));
  const withKeychain = await session.startKeychain();
  const first = await launch(withKeychain);
  await expect(first.ui.statusBar).toContainText('Connected');
  await protectFully(first, join(dir, 'backup.age'));
  await expect(first.ui.main).toContainText('This computer’s keychain opens the seat.');
  await first.ui.expectAccessible('settings-key');
  expect(existsSync(home.keyFile)).toBe(false);
  await first.app.close();

  const second = await launch(withKeychain);
  await expect(second.ui.statusBar).toContainText('Connected');
  await second.app.close();

  // As at login, on a desktop that has lost its keychain.
  const { app, system } = await start(['--hidden']);
  const opened = app.waitForEvent('window', { timeout: 0 });
  await session.clickNotification();
  const ui = windowOf(await opened);
  await system.shrinkWindow();
  expect(await session.notifications()).toEqual([expect.stringContaining('The seat is locked.')]);
  await expect(ui.main).toContainText('This computer’s keychain did not open it.');
  await expect(ui.main.getByLabel('Passphrase')).toBeFocused();
  await ui.page.keyboard.type('not the passphrase\n');
  await expect(ui.main.getByRole('alert')).toContainText("That is not this seat's passphrase.");
  await ui.expectAccessible('unlock');
  await ui.open('Doctor');
  await ui.press('Run the checks');
  await expect(ui.main).toContainText(/[1-9] faults?, /);
  await ui.page.keyboard.press('Control+1');
  await ui.main.getByLabel('Passphrase').fill(PASSPHRASE);
  await ui.page.keyboard.press('Enter');
  await expect(ui.statusBar).toContainText('Connected');
  await ui.open('Doctor');
  await expect(ui.main).toContainText('Check the whole seat in one go');
});

test('a seat comes from maxplayer, earns, moves out and is imported again', async ({
  market,
  launch,
  dir,
}) => {
  const { pubkey } = seatOn(market, join(dir, '.maxplayer'));
  mkdirSync(join(dir, 'seat'), { mode: 0o700 });
  writeFileSync(join(dir, 'seat/desktop.json'), '{ "market": "live" }');
  const { ui, system } = await launch();
  await system.shrinkWindow();
  const goLive = async () => {
    await ui.press('Continue');
    for (const title of ['Where you sell', 'Keep strangers', 'Choose the agent']) {
      await expect(ui.main.getByRole('heading', { name: title })).toBeFocused();
      await ui.press('Continue');
    }
    await expect(ui.main.getByRole('heading', { name: 'Your price' })).toBeFocused();
    await ui.press('Continue');
    await ui.press('Continue without a backup');
    await expect(ui.main).toContainText('The seat has no backup.');
    await ui.press('Go live');
  };
  await expect(ui.main).toContainText(`Found in ${join(dir, '.maxplayer')}`);
  await ui.press('Import a folder…');
  await ui.press('Import', ui.dialog);
  await expect(ui.dialog).toContainText('Do not run maxplayer on');
  await ui.expectAccessible('import-report');
  await ui.press('Close', ui.dialog);
  await goLive();
  await market.buyer.post({ task: 'Say hello', sats: 250, seller: pubkey });
  await expect(ui.statusBar).toContainText('250 sats');

  await ui.openSettings('Key and backup');
  await ui.press('Set a passphrase…');
  await ui.submit(twice(PASSPHRASE), 'Save');
  // Chromium's stand-in for a keychain, which this desktop falls back to, is never used.
  await expect(ui.main).toContainText('No keychain holds it');
  expect(readFileSync(join(dir, 'seat/vault.json'), 'utf8')).not.toContain('keychain');

  await system.choosePath(join(dir, 'move.age'));
  await ui.press('Move…');
  await ui.submit(twice('a passphrase for the file'), SAVE_AS);
  await expect(ui.main).toContainText(`The seat is in ${join(dir, 'move.age')}.`);
  await ui.expectAccessible('settings-moved');
  await expect(ui.statusBar).toHaveText(/^Retired[^\d]*$/);
  await ui.open('Wallet');
  await expect(ui.main).toContainText('and its money with it');
  await expect(ui.main.getByRole('button', { name: 'Withdraw' })).toBeHidden();
  await ui.openSettings('Key and backup');

  await ui.press('Set aside…');
  await ui.press('Set it aside', ui.dialog);
  await ui.press('Import a file…');
  await ui.press('Choose…', ui.dialog);
  await ui.submit({ Passphrase: PASSPHRASE }, 'Import');
  await expect(ui.dialog.getByRole('alert')).toContainText('passphrase');
  await ui.expectAccessible('import');
  await ui.submit({ Passphrase: 'a passphrase for the file' }, 'Import');
  await expect(ui.dialog).toContainText('250 sats');
  await ui.press('Close', ui.dialog);
  await expect(ui.statusBar).toContainText('250 sats');
});
