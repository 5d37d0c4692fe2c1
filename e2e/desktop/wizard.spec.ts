import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { npubEncode } from 'nostr-tools/nip19';
import { homeAt } from '../../main/home/home.ts';
import { pubkeyOf } from '../../main/home/keys.ts';
import { startAccountServer } from '../support/account-server.ts';
import { onLoopback, withWindow } from './app.fixture.ts';
import { test } from './market.fixture.ts';
import { startRegistry } from './registry.ts';

const EMAIL = 'seller@example.com';
const PASSPHRASE = 'plum ladder quiet harbour';

test('set-up takes a new seller from practice to a paid job, across a restart', async ({
  dir,
  market,
  session,
  start,
}) => {
  test.slow();
  await using accounts = await startAccountServer().then((server) => ({
    ...server,
    [Symbol.asyncDispose]: () => server.close(),
  }));
  const hosted = { ...accounts.hosted, relayUrl: market.addresses.relay_url };
  const launch = async () => withWindow(await start(...onLoopback(hosted)));
  await using _registry = await startRegistry(dir);
  // A desktop session's PATH, and an adapter that it does not lead to.
  session.env.PATH = '/usr/bin:/bin';
  mkdirSync(join(dir, '.npm-global/bin'), { recursive: true });
  writeFileSync(join(dir, '.npm-global/bin/codex-acp'), '', { mode: 0o755 });
  let { app, ui, system } = await launch();
  const step = async (title: string, picture: string) => {
    await expect(ui.main.getByRole('heading', { name: title, exact: true })).toBeFocused();
    await ui.expectAccessible(`setup-${picture}`);
  };

  await expect(ui.statusBar).toContainText('100 play sats');
  await ui.press('Sell for real');
  await step('Your seat', 'seat');
  await ui.press('Create a seat');

  await step('Where you sell', 'market');
  await ui.main.getByLabel('Relay').fill('http://127.0.0.1');
  await ui.press('Continue');
  await expect(ui.main.getByRole('alert')).toContainText(/^“Relay” must be a wss:/);
  await ui.main.getByLabel('Relay').fill(` ${hosted.relayUrl}/ `);
  await ui.main.getByLabel('Mints that buyers may pay at').fill(market.mint.url);
  await ui.main.getByLabel('Name').fill('Night shift');
  await ui.press('Continue');

  await expect(ui.main).toContainText("could reach neither the seat's key");
  await expect(
    ui.main.getByRole('switch', { name: 'Python (system)' }),
  ).toHaveAccessibleDescription(/^Python 3\.\d+\.\d+ · \/usr/);
  await step('Keep strangers’ tasks in a sandbox', 'sandbox');
  await ui.main.getByLabel('Further folders').scrollIntoViewIfNeeded();
  await ui.expectAccessible('setup-toolchains');
  await ui.press('Continue');

  await expect(ui.main).toContainText('A model plan may forbid resale.');
  await ui.press('Continue');
  await expect(ui.main.getByRole('alert')).toContainText('No agent works yet.');
  const claude = ui.main.getByRole('region', { name: 'Claude Code' });
  const codex = ui.main.getByRole('region', { name: 'Codex' });
  await expect(codex).toContainText('.npm-global/bin/codex-acp');
  await expect(claude).toContainText(/Not found. Boxseat can install .*@\d/);
  await ui.press('Install', claude);
  await ui.press('Use', claude);
  await expect(claude).toContainText('Working');
  await expect(ui.main.getByRole('alert')).toHaveCount(0);
  await system.shrinkWindow();
  await ui.expectAccessible('setup-agent');
  await ui.press('Continue');

  await step('Your price, and who may hire you', 'terms');
  await ui.main.getByLabel('Lowest price for a job').fill('1,000');
  await ui.main.getByLabel('Buyers I allow').fill(npubEncode(market.buyer.pubkey));
  await expect(ui.main).toContainText(/costs with claude \(test-model\).*With no exchange rate/);
  await ui.main.getByLabel('One bitcoin is worth').fill('100,000');
  await expect(ui.main.getByLabel('Stop a job that has cost')).toHaveValue('2');
  await ui.expectAccessible('setup-guards');
  await ui.press('Continue');
  await expect(ui.main).toContainText('None yet');
  expect(readFileSync(homeAt(join(dir, 'seat')).configFile, 'utf8')).toMatch(
    /usd_per_btc = 100000\nstop_loss = 2\ndaily_loss_limit_usd = 10\nmin_margin_percent = 0/,
  );

  await app.close();
  ({ app, ui, system } = await launch());
  await step('Back up your key', 'backup');
  await system.choosePath(join(dir, 'seat.age'));
  await ui.press('Back up…');
  await ui.submit({ Passphrase: PASSPHRASE, 'Once more': PASSPHRASE }, 'Choose where to save…');
  await expect(ui.main).toContainText('Verified');
  expect(existsSync(join(dir, 'seat.age'))).toBe(true);
  await ui.press('Continue');

  await ui.press('Link the account…');
  await ui.submit({ Email: EMAIL }, 'Email me a code');
  await ui.dialog.getByLabel('Code').waitFor();
  await ui.press('Cancel', ui.dialog);
  await ui.press('Link the account…');
  await ui.press('I have a code', ui.dialog);
  await expect(ui.dialog.getByLabel('Code')).toBeFocused();
  await expect(ui.dialog.getByRole('listitem')).toContainText([/Terms/, /10%/, /product news/]);
  await ui.expectAccessible('setup-link');
  const code = accounts.codeFor(EMAIL);
  await ui.submit({ Code: code === '000000' ? '111111' : '000000' }, 'Accept the Terms and link');
  await expect(ui.dialog.getByRole('alert')).toContainText('4');
  await ui.submit({ Code: code }, 'Accept the Terms and link');
  await expect(ui.main).toContainText('Admitted');
  await ui.press('Unsubscribe');
  await expect(ui.main).toContainText('Not subscribed');
  const seller = pubkeyOf(homeAt(join(dir, 'seat')));
  expect(accounts.links.get(seller)).toMatchObject({ email: EMAIL, code_entered_by: 'human' });
  await ui.press('Continue');

  await expect(ui.main).toContainText(/Night shift.*From 1,000 sats a job/);
  await step('Ready to go live', 'live');
  await ui.open('Doctor');
  await ui.press('Run the checks');
  await expect(ui.main).toHaveText(/Nothing is written before you go live.*Checked at/);
  await ui.press('Set-up', ui.page.getByRole('navigation', { name: 'Screens' }));
  expect(market.server.relay.events({ authors: [seller] })).toEqual([]);
  await ui.press('Go live');
  await expect(ui.main).toContainText('open for work at 1,000 sats');
  await market.buyer.post({ task: 'Say hello', sats: 1000, seller });
  await expect(ui.statusBar).toContainText('1,000 sats');
});
