import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findProgram, lacks } from '../../e2e/support/needs.ts';
import { tempDir } from '../../e2e/support/temp.ts';
import { testImage } from '../../e2e/support/test-image.ts';
import { engineEnvironment } from './backends/container/engine.ts';
import { confinementFor } from './backends/host/host-backend.ts';
import { run, testSeat } from '../../e2e/fixtures/sandbox.fixture.ts';
import { seatbelt, seatbeltSettings } from './backends/host/seatbelt.ts';
import { homeId, newMark } from './job-environment.ts';

test('a limit out of range or an oversize command starts nothing', async () => {
  const seat = testSeat({ mode: 'none' });
  const { ending } = await run(await seat.open(), ['echo', 'x'.repeat(2 ** 21)]);
  expect(ending).toEqual({ cause: 'launch_failed', sentence: 'The command is over 1 MB long.' });
  seat.config.sandbox.limits.memory_mb = -1;
  await expect(seat.open()).rejects.toMatchObject({ code: 'bad_limit' });
});

test("a start ends the processes and folders that this home's last run left, and no others", async () => {
  const { sandbox, home } = testSeat({ mode: 'none' });
  const marks = [`boxseat-${homeId(home)}-00000000-1`, newMark(home), 'boxseat-0-00000000-1'];
  const [leftOver, ...others] = marks.map((mark) => {
    mkdirSync(join(home.workDir, mark));
    const child = spawn('sleep', ['60'], { env: { PATH: process.env.PATH, BOXSEAT_JOB: mark } });
    onTestFinished(() => void child.kill());
    return child;
  });
  await sandbox.reap();
  await expect.poll(() => leftOver.signalCode).toBe('SIGKILL');
  expect(others.map((child) => child.signalCode)).toEqual([null, null]);
  expect(readdirSync(home.workDir)).toEqual([...marks.slice(1), 'job'].sort());
});

test.skipIf(lacks({ podman: 'podman' }))('and so with its containers', async () => {
  const image = await testImage();
  const keys = { mode: 'docker', engine: 'podman', image };
  const { sandbox, home } = testSeat(keys, { env: { HOME: process.env.HOME } });
  const podman = (...args) => execFileSync('podman', args, { encoding: 'utf8' }).trim();
  const label = `boxseat.home=${homeId(home)}`;
  const ids = [`boxseat-${homeId(home)}-00000000-1`, newMark(home)].map((mark) =>
    podman(
      'create',
      `--label=${label}`,
      `--label=boxseat.mark=${mark}`,
      '--network=none',
      image,
      'true',
    ),
  );
  onTestFinished(() => void podman('rm', '--ignore', ...ids));
  await sandbox.reap();
  expect(podman('ps', '--all', '--quiet', '--no-trunc', `--filter=label=${label}`)).toBe(ids[1]);
});

test("an engine is looked for beyond the Dock's PATH, and starts no D-Bus daemon", () => {
  const onMac = engineEnvironment({ PATH: '/usr/bin:/bin', HOME: '/Users/me' }, 'darwin');
  expect(onMac.PATH).toMatch(/^\/usr\/bin:\/bin:.*Docker\.app.*:\/Users\/me\/\.docker\/bin/);
  const { DBUS_SESSION_BUS_ADDRESS } = engineEnvironment({ XDG_RUNTIME_DIR: '/run/me' }, 'linux');
  expect(DBUS_SESSION_BUS_ADDRESS).toBe('unix:path=/run/me/bus');
});

test('Windows is pointed to docker', async () => {
  const { fix } = await confinementFor('builtin', testSeat().context, 'win32').catch((e) => e);
  expect(fix).toContain('mode = "docker"');
});

test("Seatbelt closes the homes, opens the box, and keeps the job's words out of the shell", () => {
  const { context, home, user, hostDir } = testSeat();
  const visible = {
    paths: ['/agent'],
    links: new Map(),
    hidden: [],
    argv: ['agent', '$(x)'],
    path: '',
  };
  const box = { workDir: hostDir, scratchDir: '/scratch', tempDir: '/scratch/tmp' };
  const settings = seatbeltSettings(visible, box, [4100], context);
  expect(settings.readConfig.literalDenyOnly).toEqual(expect.arrayContaining([user, home.dir]));
  expect(settings.readConfig.literalAllowWithinDeny).toEqual([hostDir, '/scratch', '/agent']);
  expect(settings.writeConfig.literalAllowOnly).toEqual([hostDir, '/scratch']);
  expect(settings).toMatchObject({ needsNetworkRestriction: true, allowLocalPorts: [4100] });
  expect(settings.command).not.toContain('$(x)');
});

test("the Seatbelt profile that its library writes has a pty, trustd, the caches and a mirror's port", async () => {
  const { context, hostDir, user } = testSeat();
  const caches = { shared: join(user, 'shared'), exclusive: join(user, 'exclusive') };
  const box = { workDir: hostDir, scratchDir: user, tempDir: user, homeDir: user, caches };
  const mirror = { variables: [], at: { host: '127.0.0.1', port: 4873 } };
  const { argv } = await (await seatbelt(context)).plan({ argv: ['true'] }, box, 'mark', [mirror]);
  for (const words of [
    'pseudo-tty',
    'com.apple.trustd.agent',
    'localhost:4873',
    caches.exclusive,
  ]) {
    expect(argv[2]).toContain(words);
  }
  expect(argv[2]).not.toContain('localhost:*');
});

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('builtin', () => {
  test('works with a bubblewrap that has only the options of 0.4, and makes no link twice', async () => {
    const later =
      '--size|--perms|--chmod|--clearenv|--add-seccomp-fd|--*-userns*|--argv0|--*overlay*|--*bind-fd|--level-prefix';
    const bin = tempDir();
    const script = `#!/bin/sh
      [ "$1" = --help ] && exit
      for word; do case $word in --) break;; ${later}) echo "bwrap: Unknown option $word" >&2; exit 1;; esac; done
      case "$*" in *--symlink\\ /usr/*\\ /etc/alternatives/*) echo "bwrap: File exists" >&2; exit 1;; esac
      touch "$0.ran"; exec ${findProgram('bwrap')} "$@"`;
    writeFileSync(join(bin, 'bwrap'), script, { mode: 0o755 });
    const { sandbox, open } = testSeat({}, { env: { PATH: `${bin}:/usr/bin:/bin` } });
    expect((await sandbox.selfTest()).reason.code).toBe('confined');
    expect((await run(await open(), 'unshare --user true')).stderr).toContain('not permitted');
    expect(readdirSync(bin)).toContain('bwrap.ran');
  });

  test('a self-test that passed fails once bubblewrap is gone', async () => {
    const { sandbox, context, user } = testSeat();
    expect((await sandbox.selfTest()).confined).toBe(true);
    context.env.PATH = user;
    expect((await sandbox.selfTest()).reason.fix).toContain('apt-get install bubblewrap');
  });

  test("the kernel's keyring, vsock and user namespaces are closed, and its devices read-only", async () => {
    const keyctl = { x64: 250, arm64: 219 }[process.arch];
    // It asks for the id of its own thread's keyring, and makes sockets that it never connects.
    const calls = `syscall(${keyctl}, 0, -1, 0); print $! + 0;
      print socket(S, $_, 1, 0) ? " made" : " refused" for 2, 40`;
    const box = await testSeat().open();
    expect((await run(box, ['perl', '-e', calls])).stdout).toBe('1 made refused');
    expect((await run(box, 'unshare --user true')).stderr).toContain('not permitted');
    const { stdout: mounts } = await run(box, 'echo > /dev/null && cat /proc/self/mounts');
    const access = process.getuid() === 0 ? 'ro' : 'rw';
    expect(mounts).toMatch(new RegExp(` /proc proc ${access}[^]* /dev/null \\S+ ${access}`));
  });

  test('an agent that is a symlink in the temp folder starts in every box, and twice in one', async () => {
    const { open, user } = testSeat();
    const link = join(tempDir(), 'agent');
    writeFileSync(join(user, 'agent.sh'), '#!/bin/sh\necho started', { mode: 0o755 });
    symlinkSync(join(user, 'agent.sh'), link);
    const [probe, job] = [await open(), await open()];
    for (const box of [probe, job, job]) {
      expect((await run(box, [link], { trusted: true, services: {} })).stdout).toBe('started\n');
    }
  });

  test("an adapter in the seat's home runs with its hoisted dependencies, and no more", async () => {
    const { home, open } = testSeat();
    const place = (path) => {
      const file = join(home.adaptersDir, 'a/node_modules', path);
      mkdirSync(dirname(file), { recursive: true });
      return file;
    };
    const script = `#!/usr/bin/env node\nconsole.log(require('dep'), require('fs').readdirSync('${home.dir}').join())`;
    writeFileSync(place('dep/index.js'), 'module.exports = process.version');
    writeFileSync(place('agent/cli.js'), script, { mode: 0o755 });
    symlinkSync('../agent/cli.js', place('.bin/agent'));
    const { stdout } = await run(await open(), [place('.bin/agent')], { trusted: true });
    expect(stdout).toBe(`${process.version} adapters\n`);
  });
});
