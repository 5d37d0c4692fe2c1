import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { SIGNAL_CHANNEL } from '../../preload/channels.ts';
import { inspecting, test } from './selling.fixture.ts';

test('Home says whether the seat is earning, and mends it', async ({ launch, dir }) => {
  const { app, ui } = await launch();
  const { look, clipboard } = inspecting({ app, ui }, dir);
  const earning = ui.main.getByRole('region', { name: 'Earning' });
  await expect(ui.main.getByRole('table')).toHaveText(/slugify.*Practice buyer.*100 sats.*Paid/);
  await expect(ui.main).toHaveText(/after fees100 .*Jobs today1 .*heartbeat\d/);
  await expect(ui.statusBar).toHaveText(/Practice.*Connected.*slots.*100 play.*Delivery: host\w+/);
  await ui.press('Copy your npub');
  await expect.poll(clipboard).toMatch(/^npub1\w{58}$/);
  await look('home');

  await ui.press('Pause');
  await expect(earning).toContainText(/paused/i);
  await expect(ui.main).toContainText('Not accepting');
  await ui.press('Show the missions', ui.page);
  await expect(ui.page.getByRole('complementary')).toContainText('Gate green, not landed');
  await look('home-paused');
  await ui.press('Resume');
  await expect(earning).toContainText('open for work');
});

test('a trade goes from posting to landing by keyboard alone', async ({ launch, dir }) => {
  const { app, ui } = await launch();
  const { keyboard } = ui.page;
  const enter = async (name: string) => {
    await ui.tabTo(name);
    await keyboard.press('Enter');
  };
  // The hardest case: here an open item takes its list's place.
  await inspecting({ app, ui }, dir).resize(900, 600);
  await expect(ui.statusBar).toContainText('100 play sats');

  await keyboard.press('Control+2');
  await enter('Post a task');
  await expect(ui.dialog.getByLabel('Task')).toBeFocused();
  await keyboard.type('Tidy the notes');
  await keyboard.press('Tab');
  await keyboard.type('250');
  await keyboard.press('Enter');
  await expect(ui.offer).toContainText('Paid 250 sats');

  await keyboard.press('Escape');
  await keyboard.press('Control+f');
  for (const key of ['Tab', 'Tab', 'End', 'Enter']) await keyboard.press(key);
  await expect(ui.offer).toContainText('slugify');
  await expect(ui.offer).toBeFocused();
  await keyboard.press('Escape');
  await expect(ui.main.getByRole('listbox')).toBeFocused();
  for (const key of ['ArrowUp', 'Enter']) await keyboard.press(key);
  await expect(ui.offer).toContainText('Tidy the notes');

  await enter('Open the mission');
  await ui.tabTo('Archive…');
  await keyboard.press('Tab');
  for (const name of ['Letters', 'Transcript', 'Gate log', 'Diff']) {
    await keyboard.press('ArrowRight');
    await expect(ui.page.getByRole('tab', { name })).toBeFocused();
  }
  await expect(ui.panel).toContainText('NOTES.md');
  await enter('Land…');
  await expect(ui.dialog).toContainText('exit 0');
  await keyboard.press('Escape');
  await expect(ui.mission.getByRole('button', { name: 'Land…' })).toBeFocused();
  await keyboard.press('Enter');
  await enter('Land');
  await expect(ui.mission).toContainText('Landed');
  await keyboard.press('Control+4');
  await expect(ui.panel).toHaveText(/Tidy the notes.*250/);
});

test('a seat that cannot start says why on each screen, and recovers', async ({ launch, dir }) => {
  const config = join(dir, 'seat/practice/config.toml');
  mkdirSync(join(config, '..'), { recursive: true, mode: 0o700 });
  writeFileSync(config, 'relay_url = ');
  const { app, ui } = await launch();
  for (const screen of ['Home', 'Offers', 'Missions', 'Wallet']) {
    await ui.open(screen);
    await expect(ui.main.getByRole('alert')).toHaveText(/could not start.*config\.toml/);
  }
  await inspecting({ app, ui }, dir).look('failed');
  await ui.open('Doctor');
  await ui.press('Run the checks');
  await expect(ui.main).toContainText('Checked at');
  await expect(ui.main.getByRole('list', { name: 'Checks' })).toContainText('config.toml');
  await ui.open('Wallet');
  rmSync(config);
  await ui.press('Try again');
  await expect(ui.main).toContainText('Kept in the last 30 days');
  await ui.open('Doctor');
  await expect(ui.main).toContainText('Check the whole seat in one go');
  await expect(ui.main).not.toContainText('config.toml');

  // As an old notification would ask for it.
  const signal = { type: 'go', route: { screen: 'missions', item: 'msn_000000000000' } };
  await app.evaluate(
    ({ BrowserWindow }, sent) => BrowserWindow.getAllWindows()[0].webContents.send(...sent),
    [SIGNAL_CHANNEL, signal],
  );
  await expect(ui.mission.getByRole('alert')).toContainText('msn_000000000000');
  await ui.press('Close the mission');
  await expect(ui.mission).toBeHidden();
});
