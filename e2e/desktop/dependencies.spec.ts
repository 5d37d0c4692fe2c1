import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { parse } from 'smol-toml';
import { test } from './market.fixture.ts';

test('Settings clears the caches and saves a mirror', async ({ liveSeat: { home }, launch }) => {
  const cache = join(home.cachesDir, 'owner-shared');
  mkdirSync(cache, { recursive: true });
  writeFileSync(join(cache, 'download'), Buffer.alloc(2_500_000, 1));
  const { ui } = await launch();
  await ui.openSettings('Mirrors and caches');
  await expect(ui.main).toContainText('3 MB, for 1 buyer or repository.');
  await ui.expectAccessible('settings-dependencies');
  await ui.press('Clear');
  await expect(ui.main).toContainText('Nothing is cached.');
  expect(readdirSync(home.cachesDir)).toEqual([]);

  await ui.main.getByLabel('Other private hosts').fill('nexus.lan');
  await ui.press('Save');
  await expect(ui.main).toContainText('must be a host with its port');
  await ui.main.getByLabel('Other private hosts').fill('nexus.lan:8081');
  await ui.main.getByLabel('npm and pnpm').fill('http://localhost:4873');
  await ui.press('Save');
  await expect
    .poll(() => parse(readFileSync(home.configFile, 'utf8')).sandbox)
    .toMatchObject({
      private_hosts: ['nexus.lan:8081'],
      mirrors: { npm: 'http://localhost:4873' },
    });
});
