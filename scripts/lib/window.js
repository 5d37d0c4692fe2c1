import { spawnSync } from 'node:child_process';

/**
 * Says why no window can open here, or undefined when one can.
 * @param {string | undefined} electron
 */
export function whyNoWindow(electron) {
  if (!electron) return 'Electron could not be downloaded';
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    return 'there is no display (DISPLAY and WAYLAND_DISPLAY are unset)';
  }
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const launch = spawnSync(electron, ['--version'], { env, encoding: 'utf8' });
  if (launch.status === 0) return undefined;
  return `Electron does not start: ${launch.error?.message ?? launch.stderr.trim()}`;
}

/** Chromium refuses to run as root with its sandbox on; everyone else keeps it. */
export const electronFlags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
