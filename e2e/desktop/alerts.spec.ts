import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect } from '@playwright/test';
import { test } from './market.fixture.ts';

test('Settings saves a webhook and sends a test alert to it', async ({
  liveSeat: { home },
  launch,
}) => {
  const titles = [];
  const webhook = createServer((request, response) => {
    titles.push(request.headers.title);
    response.end();
  }).unref();
  await once(webhook.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${webhook.address().port}/topic`;

  const { ui } = await launch();
  await ui.openSettings('Alerts');
  await ui.main.getByLabel('Webhook').fill(url);
  await ui.press('Send a test');
  await expect(ui.page.getByText('The webhook took a test alert.')).toBeVisible();
  await ui.expectAccessible('settings-alerts');
  expect(titles).toContain('Boxseat');
  expect(readFileSync(home.configFile, 'utf8')).toContain(url);
  webhook.close().closeAllConnections();
});
