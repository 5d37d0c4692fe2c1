import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { run, testSeat } from '../../../e2e/fixtures/sandbox.fixture.ts';
import { findProgram, lacks } from '../../../e2e/support/needs.ts';
import { tempDir } from '../../../e2e/support/temp.ts';
import { testImage } from '../../../e2e/support/test-image.ts';
import { FOLDER_ENTRIES } from '../../home/archive/manifest.ts';
import { createSandbox } from '../create-sandbox.ts';

const missing = { builtin: lacks({ bwrap: 'bubblewrap' }), docker: lacks({ podman: 'podman' }) };
const megabytes = (amount, file) => `head -c ${amount * 2 ** 20} /dev/zero > ${file}`;

/** Podman, without the options that version 3 lacks. */
function podman3() {
  const path = join(tempDir(), 'podman');
  const script = `#!/bin/sh
    for word; do case $word in --time | --time=* | --volume=*nocopy*) exit 125;; esac; done
    exec ${findProgram('podman')} "$@"`;
  writeFileSync(path, script, { mode: 0o755 });
  return path;
}

/** In `docker` mode its boxes mount no host folder, as on the container path. */
async function seatIn(mode, keys = {}) {
  const container = mode === 'docker' && { engine: podman3(), image: await testImage() };
  const seat = testSeat(
    { mode, ...container, ...keys },
    { env: container ? { HOME: process.env.HOME } : {} },
  );
  onTestFinished(() => seat.sandbox.caches.clear());
  let folders = 0;
  function workFolder() {
    const hostDir = join(seat.home.workDir, String(++folders));
    mkdirSync(hostDir);
    return hostDir;
  }
  const open = (cacheOwner, hostDir = container ? undefined : workFolder()) =>
    seat.open({ cacheOwner, hostDir });
  async function job(cacheOwner, script, hostDir) {
    const box = await open(cacheOwner, hostDir);
    const { stdout } = await run(box, script);
    await box.close();
    return stdout;
  }
  return { ...seat, workFolder, open, job };
}

const WRITE =
  'echo download > $XDG_CACHE_HOME/a; echo build > ~/.m2/repository/b; echo login > ~/.m2/c';
const READ = 'cat $XDG_CACHE_HOME/a ~/.m2/repository/b ~/.m2/c';

for (const mode of ['builtin', 'docker']) {
  describe.skipIf(missing[mode])(mode, () => {
    test("what a job cached is seen by its owner's jobs, two at once, and by nobody else's", async () => {
      const { job, open, sandbox } = await seatIn(mode);
      await job('buyer:a', WRITE);
      const [one, other] = [await open('buyer:a'), await open('buyer:a')];
      expect((await run(one, `${READ}; echo more >> $XDG_CACHE_HOME/a`)).stdout).toBe(
        'download\nbuild\n',
      );
      expect((await run(other, READ)).stdout).toBe('download\nmore\n');
      expect(await job('buyer:b', `${READ}; ls /box/*/a`)).toBe('');

      await sandbox.caches.clear();
      expect((await run(one, READ)).stdout).toBe('download\nmore\nbuild\n');
      if (mode === 'builtin') expect(await job('buyer:a', READ)).toBe('');
      await Promise.all([one.close(), other.close()]);
      await sandbox.caches.trim();
      expect(await sandbox.caches.usage()).toEqual({ bytes: 0, owners: 0, inUse: false });
    }, 180_000);

    test('a job that fills its cache past the budget and its own limit is ended, and the cache goes', async () => {
      const { open, sandbox } = await seatIn(mode, { cache_mb: 2, limits: { disk_mb: 4 } });
      const box = await open('buyer:a');
      // It goes on writing, since other programs may free space on the same disk meanwhile.
      const script = `for n in $(seq 100); do ${megabytes(3, '$XDG_CACHE_HOME/$n')}; sleep 0.5; done`;
      expect((await run(box, script)).ending).toEqual({ cause: 'limit', limit: 'disk_mb' });
      await box.close();
      await sandbox.caches.trim();
      expect((await sandbox.caches.usage()).bytes).toBeLessThan(2 ** 20);
    });
  });
}

describe.skipIf(missing.builtin)('caches', () => {
  test('last through a restart, are no part of a backup, and need an owner and a budget', async () => {
    const { job, context, config, workFolder, home } = await seatIn('builtin');
    await job(undefined, WRITE);
    expect(await job(undefined, READ)).toBe('');
    await job('repo:/a', WRITE);
    const restarted = createSandbox(context);
    const box = await restarted.open({ id: 'next', hostDir: workFolder(), cacheOwner: 'repo:/a' });
    expect((await run(box, READ)).stdout).toBe('download\nbuild\n');
    await box.close();
    await restarted.caches.trim();
    expect(FOLDER_ENTRIES.map((name) => join(home.dir, name))).not.toContain(home.cachesDir);
    config.sandbox.cache_mb = 0;
    expect(await job('repo:/a', READ)).toBe('');
  });

  test('over the budget, those used longest ago go first', async () => {
    const { job, sandbox } = await seatIn('builtin', { cache_mb: 5 });
    const fill = `${megabytes(2, '$XDG_CACHE_HOME/big')}; echo kept > $XDG_CACHE_HOME/a`;
    for (const [owner, script] of [
      ['a', fill],
      ['b', fill],
      ['a', 'true'],
      ['c', fill],
    ])
      await job(owner, script);
    await sandbox.caches.trim();
    expect([await job('a', READ), await job('b', READ), await job('c', READ)]).toEqual([
      'kept\n',
      '',
      'kept\n',
    ]);
  });

  test('a checkout is never given a build that another job made after it', async () => {
    const { job, workFolder } = await seatIn('builtin');
    const [earlier, own] = [workFolder(), workFolder()];
    await job('buyer:a', `${WRITE}; sleep 0.1`, own);
    expect(await job('buyer:a', READ, own)).toBe('download\nbuild\n');
    expect(await job('buyer:a', READ, earlier)).toBe('download\n');
  });

  test('a link that a job leaves in its cache is followed neither to fill nor to clear', async () => {
    const { job, sandbox } = await seatIn('builtin');
    const outside = tempDir();
    mkdirSync(join(outside, 'kept'));
    await job(
      'buyer:a',
      `cd $XDG_CACHE_HOME; rmdir cargo-*; ln -s ${outside}/made cargo-git; ln -s ${outside} all; mkdir -m 0 shut`,
    );
    expect(await job('buyer:a', 'echo started')).toBe('started\n');
    await sandbox.caches.clear();
    expect(readdirSync(outside)).toEqual(['kept']);
  });
});
