import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron, test as base, type ElectronApplication } from '@playwright/test';
import { findElectron } from '../../scripts/lib/electron-runtime.js';
import { electronFlags, whyNoWindow } from '../../scripts/lib/window.js';
import { lacks, skipBecause } from '../support/needs.ts';
import { windowOf } from './pages.ts';

const root = join(import.meta.dirname, '../..');
const obstacle = whyNoWindow(findElectron());
const advice =
  'Run "npm test", after: sudo apt-get install xvfb xauth dbus-x11 libgtk-3-0 libnss3 libasound2 libgbm1 libnotify4';
const skipped = obstacle
  ? skipBecause(`No window can open: ${obstacle}. ${advice}`)
  : lacks({ bwrap: 'bubblewrap' });

/** Built from nothing, so that no real key and no real home can reach the app. */
export function commandIn(dir: string) {
  const passed = ['PATH', 'DISPLAY', 'XAUTHORITY', 'DBUS_SESSION_BUS_ADDRESS'];
  const env = Object.fromEntries(passed.map((name) => [name, process.env[name] ?? '']));
  return {
    executablePath: findElectron() ?? '',
    args: [...electronFlags, root, '--home', join(dir, 'seat')],
    env: { ...env, HOME: dir },
  };
}

async function start(dir: string, flags: string[]) {
  const command = commandIn(dir);
  const app = await _electron.launch({ ...command, args: [...command.args, ...flags] });
  await app.evaluate(({ dialog }) => {
    // "Quit now", should a test end with a job running.
    dialog.showMessageBox = async () => ({ response: 1, checkboxChecked: false });
  });
  return { app, ui: windowOf(await app.firstWindow()) };
}

export const test = base.extend<{
  dir: string;
  launch: (...flags: string[]) => ReturnType<typeof start>;
}>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads the pattern
  async dir({}, provide) {
    base.skip(skipped);
    const dir = realpathSync(mkdtempSync(join(tmpdir(), 'bx-')));
    await provide(dir);
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  },
  async launch({ dir }, provide) {
    const apps: ElectronApplication[] = [];
    await provide(async (...flags) => {
      const started = await start(dir, flags);
      apps.push(started.app);
      return started;
    });
    for (const app of apps) await app.close();
  },
});
