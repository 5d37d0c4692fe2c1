import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { app, BrowserWindow } from 'electron';
import { explain, messageOf } from '../platform/problem.ts';
import { homeAt } from '../home/home.ts';
import type { Overview } from '../api/views/overview.ts';
import { type DesktopOptions, runDesktop } from './app.ts';

const PATIENCE_MS = 120_000;
const LOOK_EVERY_MS = 100;
// A new practice wallet is empty, and only a redeemed payment fills it.
const PAID = /[1-9][\d,]* play sats?/;
const LOOK = `boxseat.request('overview').then((reply) => ({
  overview: reply.value,
  statusBar: document.querySelector('.status-bar')?.innerText ?? '',
}))`;

interface Sight {
  overview?: Overview;
  statusBar: string;
}

/** Reads the page itself, so that the renderer, the preload and the bridge are all proved. */
async function watchWindow(onSight: (sight: Sight) => void): Promise<string> {
  const [window] = BrowserWindow.getAllWindows();
  for (; window && !window.isDestroyed(); await sleep(LOOK_EVERY_MS)) {
    const sight = (await window.webContents.executeJavaScript(LOOK)) as Sight;
    onSight(sight);
    const { failure, seat } = sight.overview ?? {};
    if (failure) throw new Error(explain(failure));
    const [balance] = PAID.exec(sight.statusBar) ?? [];
    if (!balance || !seat || seat.busy) continue;
    return [`The window shows ${balance} from a practice trade.`, ...seat.warnings].join('\n');
  }
  throw new Error('The window was closed.');
}

function whyStalled({ overview, statusBar }: Sight): string {
  if (!statusBar) return 'The window showed nothing for two minutes.';
  const state = overview?.seat ? explain(overview.seat.status.earning) : 'The seat did not open.';
  return `The window showed no payment for two minutes. ${state}`;
}

/**
 * Runs the real app on a throwaway home until its window shows a paid practice trade. Nothing can
 * attach to a fused build, so it has to watch itself. The process ends with 0 or 2.
 */
export async function runSmokeTest(options: DesktopOptions): Promise<void> {
  const home = homeAt(realpathSync(mkdtempSync(join(tmpdir(), 'boxseat-smoke-'))));
  let lastSight: Sight = { statusBar: '' };
  let passed = false;
  const fail = (why: unknown) => {
    process.stderr.write(`The smoke test failed. ${messageOf(why)}\n`);
    app.exit(2);
  };
  // Chromium writes a few files of its own after this; the seat's key and store are gone.
  process.on('exit', () => rmSync(home.dir, { recursive: true, force: true, maxRetries: 3 }));
  // Electron would show a dialog, and wait for someone to close it.
  process.on('uncaughtException', fail);
  app.on('render-process-gone', (_event, _page, { reason }) => {
    if (!passed) fail(`The window's process ended: ${reason}.`);
  });
  app.on('will-quit', () => passed || fail('It was stopped before the trade was paid.'));
  setTimeout(() => fail(passed ? 'The app did not quit.' : whyStalled(lastSight)), PATIENCE_MS);
  try {
    await runDesktop(options, { home, hidden: false });
    const report = await watchWindow((sight) => (lastSight = sight));
    process.stdout.write(`The smoke test passed. ${report}\n`);
    passed = true;
    app.quit();
  } catch (error) {
    fail(error);
  }
}
