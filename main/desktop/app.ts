import { mkdirSync, mkdtempSync } from 'node:fs';
import { enableCompileCache } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { app, ipcMain, nativeTheme } from 'electron';
import { REQUEST_CHANNEL } from '../../preload/channels.ts';
import { chooseHome, type Home } from '../home/home.ts';
import type { OpenLocalSeat } from '../api/local-seat.ts';
import { Preferences } from './preferences.ts';
import { declareAppScheme, serveApp } from './app-protocol.ts';
import { harden } from './hardening.ts';
import { installMenu } from './menu.ts';
import { readSeatList } from './seats/saved-seats.ts';
import { AppWindow } from './window.ts';

export interface DesktopOptions {
  openLocalSeat: OpenLocalSeat;
  /** Holds the built `preload` and `renderer`. */
  outDir: string;
}

const LONGEST_WAIT_FOR_PAGE_MS = 2000;

function readFlags() {
  // Chromium's own switches share this command line.
  const { values } = parseArgs({
    args: process.argv.slice(1),
    options: { home: { type: 'string' }, hidden: { type: 'boolean' } },
    strict: false,
  });
  const home = chooseHome(typeof values.home === 'string' ? values.home : undefined);
  return { home, hidden: values.hidden === true };
}

/** Inside the home, so that the single-instance lock is per home too. */
function userDataFolder(home: Home): string {
  try {
    const folder = join(home.dir, 'desktop');
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folder;
  } catch {
    // The window must still open, to say what is wrong with the home.
    return mkdtempSync(join(tmpdir(), 'boxseat-'));
  }
}

export async function runDesktop(
  { outDir, openLocalSeat }: DesktopOptions,
  { home, hidden } = readFlags(),
): Promise<void> {
  app.setPath('userData', userDataFolder(home));
  if (!app.requestSingleInstanceLock()) return app.exit(0);
  enableCompileCache(join(app.getPath('userData'), 'compiled'));
  declareAppScheme();
  harden();
  installMenu();
  const preferences = new Preferences(home);
  // Closing the window keeps selling; without a listener Electron would quit.
  app.on('window-all-closed', () => {});

  await app.whenReady();
  const applyTheme = () => void (nativeTheme.themeSource = preferences.values.theme);
  preferences.onChange(applyTheme);
  applyTheme();
  serveApp(join(outDir, 'renderer'));
  const window = new AppWindow(join(outDir, 'preload', 'index.cjs'), readSeatList(home.dir).shown);
  app.on('second-instance', () => window.show());
  app.on('activate', () => window.show());
  // macOS passes no flags to a login item.
  const atLogin = process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin;
  if (!hidden && !atLogin) window.show();

  // The seat's code is most of the app, and this process also serves the page's files. So it loads
  // once the page has them, which its first request shows, while the page draws itself.
  const asked = Promise.withResolvers<void>();
  setTimeout(asked.resolve, window.current ? LONGEST_WAIT_FOR_PAGE_MS : 0);
  const attached = asked.promise
    .then(() => import('./attach.ts'))
    .then(({ attachSeats }) => attachSeats({ window, home, preferences }, openLocalSeat));
  ipcMain.handle(REQUEST_CHANNEL, async ({ senderFrame }, name: unknown, input: unknown) => {
    const seatId = window.seatOf(senderFrame);
    if (!seatId) throw new Error('This page may not make requests.');
    asked.resolve();
    return (await attached)({ seatId, name: String(name), input });
  });
  await attached;
}
