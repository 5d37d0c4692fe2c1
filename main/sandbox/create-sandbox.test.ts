import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lacks } from '../../e2e/support/needs.ts';
import { confinementFor } from './create-sandbox.ts';
import { run, testSeat } from './sandbox.fixture.ts';
import { seatbeltSettings } from './seatbelt.ts';

test('R6: a limit out of range or an oversize command starts nothing', async () => {
  const seat = testSeat({ mode: 'none' });
  const { ending } = await run(await seat.open(), ['echo', 'x'.repeat(2 ** 21)]);
  expect(ending).toEqual({ cause: 'launch_failed', sentence: 'The command is over 1 MB long.' });
  seat.config.sandbox.limits.memory_mb = -1;
  await expect(seat.open()).rejects.toMatchObject({ code: 'bad_limit' });
});

test('Windows is pointed to docker', async () => {
  const { fix } = await confinementFor('builtin', testSeat().context, 'win32').catch((e) => e);
  expect(fix).toContain('mode = "docker"');
});

test("Seatbelt closes the homes, opens the box, and keeps the job's words out of the shell", () => {
  const { context, home, user, hostDir } = testSeat();
  const visible = { paths: ['/agent'], links: new Map(), argv: ['agent', '$(x)'], path: '' };
  const box = { workDir: hostDir, scratchDir: '/scratch', tempDir: '/scratch/tmp' };
  const settings = seatbeltSettings(visible, box, [4100], context);
  expect(settings.readConfig.literalDenyOnly).toEqual(expect.arrayContaining([user, home.dir]));
  expect(settings.readConfig.literalAllowWithinDeny).toEqual([hostDir, '/scratch', '/agent']);
  expect(settings.writeConfig.literalAllowOnly).toEqual([hostDir, '/scratch']);
  expect(settings).toMatchObject({ needsNetworkRestriction: true, allowLocalPorts: [4100] });
  expect(settings.command).not.toContain('$(x)');
});

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('builtin', () => {
  test('M12: a self-test that passed fails once bubblewrap is gone', async () => {
    const { sandbox, context, user } = testSeat();
    expect((await sandbox.selfTest()).confined).toBe(true);
    context.env.PATH = user;
    expect((await sandbox.selfTest()).reason.fix).toContain('apt-get install bubblewrap');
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
