import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron, test as base, type ElectronApplication } from '@playwright/test';
import { findElectron } from '../../scripts/lib/electron-runtime.js';
import { electronFlags, whyNoWindow } from '../../scripts/lib/window.js';
import { lacks, skipBecause } from '../support/needs.ts';
import { windowOf } from './pages.ts';
import { type Session, startSession } from './session.ts';
import { systemOf } from './system.ts';

const root = join(import.meta.dirname, '../..');
const electron = findElectron();
const obstacle = electron ? whyNoWindow(electron) : 'Electron is not installed';
const advice =
  'Run "npm test", after: sudo apt-get install xvfb xauth libgtk-3-0 libnss3 libasound2 libgbm1 libnotify4';
const skipped = obstacle
  ? skipBecause(`No window can open: ${obstacle}. ${advice}`)
  : lacks({ bwrap: 'bubblewrap', 'dbus-daemon': 'dbus', dunst: 'dunst' });

/** `entry` is the built app, unless a test brings its own. */
export function commandIn({ env }: Session, flags: string[] = [], entry = root) {
  const args = [...electronFlags, entry, '--home', join(env.HOME, 'seat'), ...flags];
  return { executablePath: electron ?? '', args, env };
}

/** What `start` takes for an app whose hosted market has these addresses. */
export const onLoopback = (hosted: object): [string[], string] => [
  [`--hosted=${JSON.stringify(hosted)}`],
  join(import.meta.dirname, 'loopback-app.fixture.ts'),
];

type Start = (flags: string[], entry?: string) => Promise<Started>;
type Started = { app: ElectronApplication; system: Awaited<ReturnType<typeof systemOf>> };

export async function withWindow(started: Started) {
  return { ...started, ui: windowOf(await started.app.firstWindow()) };
}

export const test = base.extend<{
  /** The operator's home folder. The seat is in `seat`. */
  dir: string;
  session: Session;
  /** Starts the app, and does not wait for a window. */
  start: Start;
  launch: (...flags: string[]) => ReturnType<typeof withWindow>;
}>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads the pattern
  async dir({}, provide) {
    base.skip(skipped);
    const dir = realpathSync(mkdtempSync(join(tmpdir(), 'bx-')));
    await provide(dir);
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  },
  async session({ dir }, provide) {
    const session = await startSession(dir);
    await provide(session);
    await session.close();
  },
  async start({ session }, provide) {
    const apps: ElectronApplication[] = [];
    await provide(async (flags, entry) => {
      const app = await _electron.launch(commandIn(session, flags, entry));
      apps.push(app);
      return { app, system: await systemOf(app) };
    });
    for (const app of apps) await app.close();
  },
  async launch({ start }, provide) {
    await provide(async (...flags) => withWindow(await start(flags)));
  },
});
