import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { readArchive } from '../../main/home/archive/read-archive.ts';
import { playInvoice } from '../../main/practice/mint/invoice.ts';
import { seatOn } from '../support/live-home.ts';
import { lacks, PLAIN_PATH } from '../support/needs.ts';
import { test } from './market.fixture.ts';
import { startSshServer } from './ssh-server.ts';

const BOXSEAT = join(import.meta.dirname, '../../bin/boxseat');
const PASSPHRASE = 'plum ladder quiet harbour';
const twice = { Passphrase: PASSPHRASE, 'Once more': PASSPHRASE };

async function startSeller(homeDir: string, HOME: string) {
  const child = spawn(
    BOXSEAT,
    ['--home', homeDir, 'seller', '--non-interactive', '--skip-doctor'],
    {
      env: { PATH: PLAIN_PATH, HOME },
      stdio: ['ignore', 'ignore', 'pipe'],
    },
  );
  const exited = once(child, 'exit').then(([code]) => code);
  // It logs only once it holds and serves the home.
  await once(child.stderr, 'data');
  child.stderr.resume();
  return {
    exited,
    isRunning: () => child.exitCode === null,
    async [Symbol.asyncDispose]() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}

test('the window operates a seat over ssh, and outlives the ssh server’s restart', async ({
  dir,
  market,
  session,
  launch,
}) => {
  test.skip(lacks({ sshd: 'openssh-server', ssh: 'openssh-client' }));
  test.slow();
  const there = join(dir, 'server');
  mkdirSync(join(there, 'bin'), { recursive: true });
  writeFileSync(join(there, '.bashrc'), 'echo Welcome to the server\n');
  // Only quoting keeps this name one word, and its command from running.
  const folder = 'my seat $(touch ran)';
  const { pubkey } = seatOn(market, join(there, folder));
  await using seller = await startSeller(join(there, folder), there);
  await using ssh = await startSshServer(join(dir, 'ssh'), {
    HOME: there,
    PATH: `${join(there, 'bin')}:/usr/bin:/bin`,
  });
  session.env.PATH = `${ssh.bin}:${session.env.PATH}`;
  mkdirSync(join(dir, 'seat'), { mode: 0o700 });
  writeFileSync(join(dir, 'seat/desktop.json'), '{ "market": "live" }');
  const { ui, system } = await launch();
  const hire = (task: string, sats: number) => market.buyer.post({ task, sats, seller: pubkey });
  const seatButton = ui.page.getByRole('button', { name: /^Seat: / });
  const form = ui.page.getByRole('dialog', { name: 'A seat on another computer' });
  const trouble = ui.main.getByRole('alert');

  await test.step('a typed host is never an option', async () => {
    await seatButton.click();
    await ui.press('Add a seat on another computer', ui.dialog);
    await form.getByLabel('Host').fill(`-oProxyCommand=touch ${join(dir, 'ran')}`);
    await ui.press('Save and connect', form);
    await expect(form.getByRole('alert')).toContainText('is not the name of a computer');
    await form.getByLabel('Host').fill(ssh.host);
    await form.getByLabel('Name').fill('Attic');
    await form.getByLabel('Seat’s folder there').fill(`~/${folder}`);
    await ui.expectAccessible('remote-add');
    await ui.press('Save and connect', form);
  });

  await test.step('each obstacle is named, with what mends it', async () => {
    await expect(trouble).toContainText('does not know the host key');
    await ui.expectAccessible('remote-unknown-key');
    ssh.knowHostKey('other');
    await ui.press('Try again');
    await expect(trouble).toContainText('Another computer may be posing as it');
    ssh.knowHostKey('host');
    await ui.press('Try again');
    await expect(trouble).toContainText('refused the login');
    ssh.allowLogin();
    await ui.press('Try again');
    await expect(trouble).toContainText('could not run boxseat');

    const oldClient = `sed -u '1s/"api":[0-9]*/"api":0/' | ${BOXSEAT} "$@"`;
    writeFileSync(join(there, 'bin/boxseat'), `#!/bin/sh\n${oldClient}\n`, { mode: 0o755 });
    await ui.press('Try again');
    await expect(trouble).toContainText(/API 0.*Update the older one/);

    symlinkSync(BOXSEAT, join(there, 'current'));
    await ui.press('Edit this seat…');
    await ui.submit({ 'Path of boxseat there': '~/current' }, 'Save and connect');
    await expect(ui.main).toContainText('The seat is open for work');
    await expect(ui.statusBar).toContainText('On Attic');
    await expect(seatButton).toHaveText('Attic');
    await expect.poll(system.tray).toContain('Attic: The seat is open');
    expect([there, dir].filter((place) => existsSync(join(place, 'ran')))).toEqual([]);
  });

  await test.step('a trade shows as it happens', async () => {
    await hire('Speed up the thumbnail cache', 2000);
    await expect(ui.main.getByRole('row', { name: 'thumbnail' })).toContainText('Paid');
    await expect(ui.statusBar).toContainText('2,000 sats');
    await expect.poll(() => session.notifications().then(String)).toContain('(Attic)');
    await ui.expectAccessible('remote-home');
    await ui.open('Missions');
    await expect(ui.main).toContainText('Speed up the thumbnail cache');
  });

  await test.step('the connection comes back by itself, and typed text is still there', async () => {
    await ui.open('Offers');
    await ui.main.getByRole('switch', { name: 'Ask me first' }).click();
    await expect(ui.main.getByRole('switch')).toBeChecked();
    await ui.main.getByRole('searchbox').fill('parser');
    await ssh.stop();
    await expect(trouble).toContainText('Could not reach the seat');
    await expect(ui.statusBar).toHaveText(/On Attic\s*Not connected$/);
    await expect.poll(system.tray).toContain('attention | Attic: Not connected');
    await hire('Port the date parser', 500);
    await ssh.start();
    await expect(ui.page.getByRole('option')).toHaveText([/date parser.*Needs approval/]);
    await expect(ui.main.getByRole('searchbox')).toHaveValue('parser');
  });

  await test.step('an approval', async () => {
    await ui.page.getByRole('option').click();
    await ui.press('Claim');
    await expect(ui.statusBar).toContainText('2,500 sats');
  });

  await test.step('files are saved on this side, and the seat’s own paths are typed', async () => {
    await ui.open('Wallet');
    await system.choosePath(join(dir, 'ledger.csv'));
    await ui.press('Export CSV');
    await expect(ui.page.getByLabel('Messages')).toContainText('ledger.csv');
    expect(readFileSync(join(dir, 'ledger.csv'), 'utf8')).toContain(',2000,');

    await ui.openSettings('Runners');
    await ui.press('Add a runner');
    await ui.press('Add…', ui.dialog);
    await ui.submit({ Folder: join(there, 'code') }, 'Choose');
    await expect(ui.dialog.getByLabel('Allowed folders')).toHaveValue(join(there, 'code'));
    await ui.press('Cancel', ui.dialog);

    await ui.press('Key and backup');
    await system.choosePath(join(dir, 'backup.age'));
    await ui.press('Back up…');
    await ui.submit(twice, 'Choose where to save…');
    await expect(ui.page.getByLabel('Messages')).toContainText('backup.age');
    const { manifest } = await readArchive(join(dir, 'backup.age'), async () => PASSPHRASE);
    expect(manifest.pubkey).toBe(pubkey);
  });

  await test.step('another seat is shown, and then this one again', async () => {
    await ui.press('Set a passphrase…');
    await ui.submit(twice, 'Save');
    await ui.press('Remove…');
    await ui.press('Remove the file', ui.dialog);
    await expect(ui.main).toContainText('only in encrypted form');
    for (const [name, status] of [
      ['This computer', 'Not joined'],
      ['Attic', '2,500 sats'],
    ]) {
      await seatButton.click();
      await ui.press('Show', ui.dialog.getByRole('listitem', { name }));
      await expect(seatButton).toHaveText(name);
      await expect(ui.statusBar).toContainText(status);
    }
  });

  await test.step('a withdrawal, for which a protected seat wants its passphrase', async () => {
    await ui.open('Wallet');
    await ui.press('Withdraw');
    await ui.submit({ 'Lightning address or invoice': playInvoice({ sats: 1000 }) }, 'Get a quote');
    await ui.press('Pay 1,000 sats', ui.dialog);
    await ui.submit({ Passphrase: 'not the passphrase' }, 'Unlock');
    await expect(ui.dialog.getByRole('alert')).toContainText('passphrase');
    await ui.submit({ Passphrase: PASSPHRASE }, 'Unlock');
    await expect(ui.page.getByLabel('Messages')).toContainText('Withdrew 1,000 sats');
    await expect(ui.statusBar).toContainText(/1,(4\d\d|500) sats/);
  });

  await test.step('a stop', async () => {
    await ui.open('Home');
    await ui.press('Stop…');
    await ui.press('Stop the seat', ui.dialog);
    expect(await seller.exited).toBe(0);
    await expect(trouble).toContainText(/No seat is running/);
  });
});

test('the window opens on a home that `boxseat seller` holds, and leaves it running', async ({
  dir,
  market,
  launch,
}) => {
  const { home, pubkey } = seatOn(market, join(dir, 'seat'));
  await using seller = await startSeller(home.dir, dir);
  const first = await launch();
  await expect(first.ui.statusBar).toHaveText(/Live.*Runs without this window.*Connected/);
  await expect(first.ui.page.getByRole('button', { name: /practice/ })).toBeHidden();
  await first.app.close();

  await market.buyer.post({ task: 'Say hello', sats: 300, seller: pubkey });
  const { ui } = await launch();
  await expect(ui.statusBar).toContainText('300 sats');
  expect(seller.isRunning()).toBe(true);

  await ui.press('Stop…');
  await ui.press('Stop the seat', ui.dialog);
  expect(await seller.exited).toBe(0);
  await expect(ui.main.getByRole('alert')).toContainText(/No seat is running/);
  await using again = await startSeller(home.dir, dir);
  await expect(ui.statusBar).toHaveText(/Runs without this window.*300 sats/);

  await ui.press('Stop…');
  await ui.press('Stop the seat', ui.dialog);
  await again.exited;
  await ui.press('Run the seat in this window');
  await expect(ui.statusBar).toHaveText(/^Live\s*Connected.*300 sats/);
});
