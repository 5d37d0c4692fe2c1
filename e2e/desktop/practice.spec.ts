import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from './app.fixture.ts';

test('a first launch shows a whole practice trade, and notifies of its award', async ({
  launch,
  session,
}) => {
  const { ui } = await launch();
  // The page's clock starts with the window. CI's machines are too uneven to fail on the figure.
  const seconds = await ui.statusBar.evaluate(async (bar) => {
    while (!bar.textContent.includes('100 play sats')) {
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    return performance.now() / 1000;
  });
  process.stdout.write(`The practice trade was paid ${seconds.toFixed(1)} s after the window.\n`);
  await expect(ui.statusBar).toContainText('Practice');
  await expect(ui.statusBar).toContainText(/Delivery: host.*sandbox mode is builtin/);

  await ui.open('Offers');
  await ui.page.getByRole('option').click();
  await expect(ui.offer).toContainText('Paid');

  await session.clickNotification();
  await expect(ui.page.getByRole('heading', { level: 1 })).toHaveText('Missions');
  await ui.tab('Letters');
  const letters = ui.mission.getByRole('list', { name: 'Letter chain' }).getByRole('listitem');
  await expect(letters).toContainText([/Letter 1/, /Letter 2.*follows/, /Letter 3.*follows/]);

  await expect
    .poll(() => session.notifications())
    .toEqual([
      expect.stringMatching(/^Job awarded \(practice\): Hired for 100 sats: \w/),
      'Payment received (practice): Paid 100 sats.',
    ]);
});

test('the window is a page with no way out', async ({ launch }) => {
  const { app, ui, system } = await launch();
  await expect(ui.statusBar).toContainText('Practice');
  const address = ui.page.url();
  expect(address).toMatch(/^boxseat:\/\/app\//);
  const settings = await app.evaluate(({ webContents }) =>
    webContents.getAllWebContents().map((page) => page.getLastWebPreferences()),
  );
  expect(settings).toMatchObject([
    { sandbox: true, contextIsolation: true, nodeIntegration: false, webviewTag: false },
  ]);

  const tried = await ui.page.evaluate(async () => {
    const script = Object.assign(document.createElement('script'), { text: 'window.ran = true' });
    document.body.append(script);
    location.href = 'boxseat://app/elsewhere.html';
    return {
      node: [typeof require, typeof process],
      inlineScriptRan: 'ran' in window,
      opened: window.open('about:blank'),
      fetched: await fetch(location.href).then(Boolean, () => false),
      permission: await Notification.requestPermission(),
      link: await window.boxseat.request('openLink', 'file:///nothing'),
    };
  });
  expect(tried).toMatchObject({
    node: ['undefined', 'undefined'],
    inlineScriptRan: false,
    opened: null,
    fetched: false,
    permission: 'denied',
    link: { ok: false, reason: { code: 'bad_link' } },
  });
  expect(ui.page.url()).toBe(address);
  expect(await system.windows()).toBe(1);

  const preload = join(import.meta.dirname, '../../out/preload/index.cjs');
  const fromAnotherWindow = await app.evaluate(
    async ({ BrowserWindow }, { preload, address }) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload } });
      await other.loadURL(address);
      return other.webContents.executeJavaScript("boxseat.request('overview').catch(String)");
    },
    { preload, address },
  );
  expect(fromAnotherWindow).toContain('This page may not make requests.');
});
