import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';

// A notification stays until the test has looked at it, however slow the machine is.
const DUNST_SETTINGS = ['low', 'normal'].map((urgency) => `[urgency_${urgency}]\ntimeout = 0\n`);

async function end(child: ChildProcess) {
  if (child.exitCode === null && child.kill()) await once(child, 'exit');
}

/**
 * A desktop session of the test's own: a home folder and a bus, which starts dunst on demand.
 * Its environment is built from nothing, so no real key, keychain or home can reach the app.
 */
export async function startSession(dir: string) {
  mkdirSync(join(dir, '.config/dunst'), { recursive: true });
  writeFileSync(join(dir, '.config/dunst/dunstrc'), DUNST_SETTINGS.join(''));
  const { PATH = '', DISPLAY = '', XAUTHORITY = '' } = process.env;
  const env = {
    PATH,
    DISPLAY,
    XAUTHORITY,
    HOME: dir,
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(dir, 'bus')}`,
    NO_AT_BRIDGE: '1',
  };
  const address = `--address=${env.DBUS_SESSION_BUS_ADDRESS}`;
  const bus = spawn('dbus-daemon', ['--session', '--nofork', '--print-address', address], {
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const daemons: ChildProcess[] = [bus];
  await once(bus.stdout, 'data');
  const run = async (program: string, ...args: string[]) =>
    (await promisify(execFile)(program, args, { env })).stdout;

  return {
    env,

    /** What dunst has received, oldest first. Reading them closes them. */
    async notifications(): Promise<string[]> {
      await run('dunstctl', 'close-all');
      const [received] = JSON.parse(await run('dunstctl', 'history')).data;
      return received
        .toSorted((a, b) => a.id.data - b.id.data)
        .map(({ summary, body }) => `${summary.data}: ${body.data}`);
    },

    /** Waits for a notification to be on the screen, and clicks the oldest. */
    async clickNotification() {
      await expect
        .poll(() => run('dunstctl', 'count', 'displayed').then(Number))
        .toBeGreaterThan(0);
      await run('dunstctl', 'action', '0');
    },

    /** GNOME's real keyring, unlocked. Gives the flag that makes Chromium use it. */
    async startKeychain() {
      const flags = ['--foreground', '--components=secrets', '--unlock'];
      const keyring = spawn('gnome-keyring-daemon', flags, {
        env,
        stdio: ['pipe', 'ignore', 'ignore'],
      });
      daemons.unshift(keyring);
      keyring.stdin.end('login password');
      const call = ['--session', '--print-reply', '--dest=org.freedesktop.DBus', '/'];
      const names = () => run('dbus-send', ...call, 'org.freedesktop.DBus.ListNames');
      await expect.poll(names).toContain('org.freedesktop.secrets');
      return '--password-store=gnome-libsecret';
    },

    async close() {
      for (const daemon of daemons) await end(daemon);
    },
  };
}

export type Session = Awaited<ReturnType<typeof startSession>>;
