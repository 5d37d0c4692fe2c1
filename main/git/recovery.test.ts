import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MOUNT_NEEDS } from '../../e2e/faults/node-process.ts';
import { smallDisk } from '../../e2e/faults/small-disk.ts';
import { commitTo, testDelivery, writeFiles } from '../../e2e/fixtures/delivery.fixture.ts';
import { failRequests } from '../../e2e/support/faults.ts';
import { lacks } from '../../e2e/support/needs.ts';
import { skippingClock } from '../../e2e/support/skipping-clock.ts';
import { createDelivery } from './delivery.ts';
import { packFiles } from './git-dir.ts';

function rewrite(file, change) {
  fs.chmodSync(file, 0o600);
  fs.writeFileSync(file, change(fs.readFileSync(file)));
}

/** Damage that leaves the size and the time as they were. */
function rot(mirror, [pack]) {
  rewrite(pack, (bytes) => bytes.fill(0, 12, bytes.length - 20));
  fs.utimesSync(pack, 1, 1);
  const record = join(mirror, 'packs');
  rewrite(record, (text) => String(text).replace(/(?<=\.pack \d+ ).*/, '1000'));
}

test.each([
  ['a truncated pack', (_mirror, [pack]) => rewrite(pack, (bytes) => bytes.subarray(0, 200))],
  ['an empty index', (_mirror, [, index]) => rewrite(index, () => '')],
  ['a missing pack', (_mirror, files) => files.forEach((file) => fs.rmSync(file))],
  ['rotten bytes', rot],
  ['no objects', (mirror) => fs.rmSync(join(mirror, 'objects'), { recursive: true })],
])('a mirror with %s is made again', async (_damage, spoil) => {
  const seat = await testDelivery();
  const base = await seat.publish({ a: randomBytes(2000).toString('hex') });
  await (await seat.open({ base })).workspace.close();
  const mirrors = join(seat.home.gitDir, 'mirrors');
  const mirror = join(mirrors, fs.readdirSync(mirrors)[0]);
  spoil(
    mirror,
    packFiles(mirror).map((file) => join(mirror, file)),
  );
  const job = await seat.open({ base });
  const commit = await job.finish({ b: '2' });
  await job.workspace.push(commit, job.to);
  expect(await seat.remoteRefs()).toContain(commit);
});

test('a lock that a killed fetch left in a mirror fails no job', async () => {
  const seat = await testDelivery();
  const { dir: repoDir, oid } = await seat.publish({ a: '1' });
  await seat.open({ base: { kind: 'local', repoDir, oid } });
  const mirrors = join(seat.home.gitDir, 'mirrors');
  writeFiles(join(mirrors, fs.readdirSync(mirrors)[0]), { 'refs/fetched.lock': '' });
  const next = await commitTo(repoDir, { b: '2' }, { parent: oid });
  const job = await seat.open({ base: { kind: 'local', repoDir, oid: next } });
  expect(fs.readdirSync(job.dir)).toContain('b');
});

test("an awarded job waits for its base until the deadline, and then gives the host's answer", async () => {
  const clock = skippingClock();
  const seat = await testDelivery({ clock });
  let asked = 0;
  failRequests(seat.server, () => ++asked > 0);
  const base = await seat.publish({ a: '1' });
  const failure = seat.open({ base }, { deadline: clock.now() + 864e6 }).catch((error) => error);
  await expect.poll(() => (clock.skip(60_000), asked)).toBeGreaterThan(11);
  clock.skip(864e6);
  expect(await failure).toMatchObject({ code: 'remote_busy' });
});

test.skipIf(lacks(MOUNT_NEEDS))(
  "a disk that is full during the snapshot or the commit is waited out, and git's words stay here",
  async () => {
    const clock = skippingClock();
    const seat = await testDelivery({ clock });
    const job = await seat.open({}, { deadline: clock.now() + 3_600_000 });
    const { disk, fill, free } = await smallDisk();
    const packs = join(job.repo.gitDir, 'objects', 'pack');
    fs.rmdirSync(packs);
    fs.symlinkSync(disk, packs);
    writeFiles(job.dir, { work: randomBytes(100_000) });

    async function despiteFullDisk(step) {
      fill();
      seat.logged.length = 0;
      const done = step();
      await expect.poll(() => seat.logged).toEqual([expect.stringContaining('disk is full')]);
      clock.skip(10_000);
      free();
      return done;
    }
    const snapshot = await despiteFullDisk(() => job.workspace.snapshot());
    const commit = await despiteFullDisk(() => job.workspace.commit(snapshot, seat.plan));
    expect(await job.paths(commit)).toContain('work');

    writeFiles(job.dir, { more: randomBytes(100_000) });
    fill();
    clock.skip(3_600_000);
    await expect(job.workspace.snapshot()).rejects.toThrow(/^The seat's disk is full\.$/);
  },
);

test('the folder that a killed seat left is recorded, also as an earlier release left it, but not half a checkout', async () => {
  const seat = await testDelivery();
  const base = await seat.publish({ a: '1', b: '2' });
  const job = await seat.open({ base });
  writeFiles(job.dir, { a: 'edited' });
  const restarted = createDelivery(seat.context);
  for (const origin of [await job.repo.origin(), { base: base.oid }]) {
    job.repo.recordOrigin(origin);
    const { tree } = await restarted.snapshotLeftWork(job.id);
    expect(await job.repo.changes(tree)).toMatchObject([{ path: 'a', status: 'modified' }]);
  }
  job.repo.recordOrigin({ base: base.oid, isOpening: true });
  expect(await restarted.snapshotLeftWork(job.id)).toBeUndefined();
  expect(await restarted.snapshotLeftWork('msn_other')).toBeUndefined();
});
