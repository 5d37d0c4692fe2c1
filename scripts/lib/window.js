import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { follow } from './shell.js';

/** An app that fails later than this did open its window. */
const STARTUP_MS = 20_000;
const SETUID = 0o4000;
const asRoot = process.getuid?.() === 0;

/**
 * Says why no window can open here, or undefined when one can.
 * @param {string} electron
 */
export function whyNoWindow(electron) {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    return 'there is no display (DISPLAY and WAYLAND_DISPLAY are unset)';
  }
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const launch = spawnSync(electron, ['--version'], { env, encoding: 'utf8' });
  if (launch.status === 0) return whyNoSandbox(electron);
  return `Electron does not start: ${launch.error?.message ?? launch.stderr.trim()}`;
}

/** Chromium refuses to run as root with its sandbox on; everyone else keeps it. */
export const electronFlags = asRoot ? ['--no-sandbox'] : [];

/**
 * On Linux, Chromium's sandbox needs user namespaces or a setuid program.
 * @param {string} electron
 */
function whyNoSandbox(electron) {
  if (process.platform !== 'linux' || asRoot) return undefined;
  const program = join(dirname(electron), 'chrome-sandbox');
  const { uid, mode } = statSync(program);
  if (uid === 0 && mode & SETUID) return undefined;
  if (!spawnSync('unshare', ['--user', '--map-root-user', 'true']).status) return undefined;
  const fix = `sudo chown root '${program}' && sudo chmod 4755 '${program}'`;
  return `this system forbids the user namespaces that Chromium's sandbox needs. Install the .deb from "npm run package", or run "${fix}"`;
}

/**
 * Runs the app until it ends. Says why, if it failed before it could open a window.
 * @param {string} electron
 * @param {string[]} args
 */
export async function openWindow(electron, args) {
  const started = Date.now();
  const { status, stopped } = await follow([electron, ...electronFlags, '.', ...args]);
  if (status === 0 || stopped) return undefined;
  if (Date.now() - started > STARTUP_MS) throw new Error('Boxseat ended with the error above.');
  return 'Electron ended with the error above';
}
