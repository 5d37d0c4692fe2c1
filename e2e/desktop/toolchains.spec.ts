import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { parse } from 'smol-toml';
import { plant, says } from '../fixtures/operator-home.fixture.ts';
import { test } from './market.fixture.ts';

test('Settings lists toolchains with versions, switches one off and adds a folder', async ({
  liveSeat: { home },
  launch,
  dir,
}) => {
  const folder = join(dir, 'my sdk');
  plant(folder, { 'bin/deno': says('deno 2.5.1') });
  const { ui } = await launch();
  await ui.openSettings('Toolchains');
  const python = ui.main.getByRole('switch', { name: 'Python (system)' });
  await expect(python).toHaveAccessibleDescription(/^Python 3\.\d+\.\d+ · \/usr/);
  await python.uncheck();
  await ui.main.getByLabel('Further folders').fill(`${folder}\n${home.dir}`);
  await ui.press('Save');

  const added = ui.main.getByRole('switch', { name: 'my sdk' });
  await expect(added).toHaveAccessibleDescription(/^Deno 2\.5\.1/);
  await expect(ui.main).toContainText('It holds private files, so a job may not read it.');
  await expect(python).not.toBeChecked();
  expect(parse(readFileSync(home.configFile, 'utf8')).toolchains).toEqual({
    off: ['system-python'],
    folders: [folder, home.dir],
  });
  await ui.expectAccessible('settings-toolchains');
});
