import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { KIND } from '../../main/protocol/kinds.ts';
import { eventOfKind, holdFrames } from '../support/faults.ts';
import { script } from '../support/test-agent.ts';
import { commandIn } from './app.fixture.ts';
import { test } from './market.fixture.ts';
import { windowOf } from './pages.ts';

test('the seat sells from the tray, with its window closed', async ({
  liveSeat,
  market,
  session,
  launch,
  dir,
}) => {
  const { app, ui, system } = await launch();
  await expect(ui.statusBar).toContainText('Connected');

  await test.step('the tray pauses and resumes', async () => {
    await ui.press('Pause');
    await expect.poll(system.tray).toMatch(/^paused \| The seat is paused/);
    await system.pressInTray('Resume');
    await expect
      .poll(system.tray)
      .toMatch(/^idle \| The seat is open for work.* \| Balance: 0 sats/);
    await system.pressInTray('Pause');
    await expect(ui.main).toContainText('The seat is paused.');
    await system.pressInTray('Resume');
  });

  await test.step('start at login is an autostart entry', async () => {
    const entry = join(dir, '.config/autostart/boxseat.desktop');
    await ui.openSettings('This computer');
    const atLogin = ui.main.getByRole('switch', { name: 'Start at login' });
    await atLogin.click();
    await expect(atLogin).toBeChecked();
    expect(readFileSync(entry, 'utf8')).toContain(`"--hidden" "--home" "${liveSeat.home.dir}"`);
    await atLogin.click();
    await expect.poll(() => existsSync(entry)).toBe(false);
  });

  await test.step('a private job is paid with no window, and its task is not shown', async () => {
    await system.closeWindow();
    await expect.poll(system.windows).toBe(0);
    const order = { task: 'Keep the merger quiet', sats: 100, seller: liveSeat.pubkey };
    await market.buyer.post({ ...order, lane: 'v2-private-targeted' });
    await expect.poll(system.tray).toContain('Balance: 100 sats');
    await expect
      .poll(() => session.notifications())
      .toEqual([
        expect.stringMatching(/^Boxseat is still running/),
        'Job awarded: Hired for 100 sats: a private job',
        'Payment received: Paid 100 sats.',
      ]);
  });

  await test.step('a second launch ends, and the first opens its window', async () => {
    const opened = app.waitForEvent('window');
    const { executablePath, args, env } = commandIn(session);
    const [status] = await once(spawn(executablePath, args, { env, stdio: 'ignore' }), 'exit');
    expect(status).toBe(0);
    await expect(windowOf(await opened).statusBar).toContainText('100 sats');
    await system.closeWindow();
  });

  await test.step('the tray opens the doctor and the wallet', async () => {
    const opened = app.waitForEvent('window');
    await system.pressInTray('Doctor');
    const { page, main } = windowOf(await opened);
    await expect(main.getByRole('heading', { name: /^0 faults/ })).toBeVisible();
    await system.pressInTray('Balance');
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Wallet');
  });

  await test.step('Settings says so when the system refuses a notification', async () => {
    // As macOS does for an app that is not signed.
    await app.evaluate(({ Notification }) => {
      Notification.prototype.show = function () {
        this.emit('failed', {}, 'Not allowed');
      };
    });
    const shown = windowOf(app.windows()[0]);
    await shown.openSettings('This computer');
    await expect(shown.main).toContainText('Appearance');
    await expect(shown.main).not.toContainText('The system refused');
    await market.buyer.post({ task: 'Say hello', sats: 100, seller: liveSeat.pubkey });
    await expect(shown.main).toContainText('The system refused the last notification.');
    await expect(shown.statusBar).toContainText('200 sats');
  });

  await test.step('a computer that wakes signs in to the relay anew', async () => {
    const signIns = [];
    market.server.relay.intercept((frame, pass) => {
      if (frame.message[0] === 'AUTH') signIns.push(frame);
      pass();
    });
    await app.evaluate(({ powerMonitor }) => powerMonitor.emit('resume'));
    await expect.poll(() => signIns.length).toBeGreaterThan(0);
    await expect.poll(system.tray).toContain('open for work');
  });

  await test.step('at logout the seat tells the market that it is leaving', async () => {
    const ended = once(app.process(), 'exit');
    process.kill(await app.evaluate(() => process.pid), 'SIGTERM');
    expect(await ended).toEqual([0, null]);
    const [last] = market.server.relay.events({ kinds: [KIND.heartbeat] });
    expect(last.tags).toContainEqual(['accepting', 'n']);
  });
});

test('quitting offers to finish an open claim, and the job that is running', async ({
  liveSeat,
  market,
  start,
}) => {
  const { app, system } = await start(['--hidden']);
  const task = script({ write: 'begun' }, { waitForFile: 'go' });
  const award = holdFrames(market.server.relay, eventOfKind(KIND.award));
  const offerId = await market.buyer.post({ task, sats: 100, seller: liveSeat.pubkey });
  await expect.poll(() => award.held.length).toBeGreaterThan(0);
  await system.answerNext('Cancel');
  await system.pressInTray('Quit');
  await expect.poll(system.questions).toEqual(['Boxseat has claimed 1 job.']);

  award();
  const begun = () => globSync(join(liveSeat.home.workDir, '**/begun'));
  await expect.poll(begun).toHaveLength(1);
  await expect.poll(system.tray).toMatch(/^working \| Working on 1 job/);
  expect(await system.windows()).toBe(0);
  // Electron numbers its blockers from 0.
  expect(await app.evaluate(({ powerSaveBlocker }) => powerSaveBlocker.isStarted(0))).toBe(true);

  await system.answerNext('Cancel');
  await system.pressInTray('Quit');
  await expect
    .poll(system.questions)
    .toEqual(['Boxseat has claimed 1 job.', 'Boxseat is working on 1 job.']);

  await system.answerNext('Finish, then quit');
  await system.pressInTray('Quit');
  await expect.poll(system.tray).toContain('Finishing 1 job');
  const ended = app.waitForEvent('close', { timeout: 0 });
  writeFileSync(join(dirname(begun()[0]), 'go'), '');
  await ended;
  expect(await market.buyer.outcome(offerId)).toMatchObject({ state: 'paid' });
});
