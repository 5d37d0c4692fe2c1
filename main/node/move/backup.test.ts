import { createHash, randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { saveConfig } from '../../home/config/save.ts';
import { BACKED_UP_AT } from '../../home/archive/last-backup.ts';
import { holdsSeat } from '../../home/keys.ts';
import { testMint } from '../../../e2e/fixtures/wallet.fixture.ts';
import { backUp } from './backup.ts';
import { importSeat } from './import.ts';
import * as bench from '../../../e2e/fixtures/move.fixture.ts';
import { readArchive } from '../../home/archive/read-archive.ts';

const { backupOf, codeOf, earn, emptyHome, imported, LOCK, newFile, passphrase, seatWith } = bench;

function put({ dir }, path, bytes = path) {
  fs.mkdirSync(dirname(join(dir, path)), { recursive: true });
  fs.writeFileSync(join(dir, path), bytes);
}

test('the manifest has a version and a digest for each file, linked ones too', async () => {
  const seat = await seatWith(21, await testMint());
  const { dir } = seat.home;
  const kept = ['runners.toml', 'missions/m1/gate.log', 'git/missions/m1/objects/a.pack'];
  const left = ['git/mirrors/x/HEAD', 'adapters/claude/a.js', 'work/m1/file'];
  for (const path of [...kept, ...left]) put(seat.home, path, randomBytes(70_000));
  fs.mkdirSync(join(dir, 'git/missions/m2/refs'), { recursive: true });
  fs.linkSync(join(dir, kept[2]), join(dir, 'git/missions/m2/a.pack'));
  fs.symlinkSync(seat.home.keyFile, join(dir, 'missions/m1/link'));
  const file = await backupOf(seat);
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  expect(seat.node.store.fact(BACKED_UP_AT)).toBeTypeOf('number');

  const { manifest } = await readArchive(file, passphrase);
  const copied = [...kept, 'git/missions/m2/a.pack', 'config.toml', 'key'];
  expect(manifest.files.map(({ path }) => path).sort()).toEqual(
    [...copied, 'boxseat.sqlite'].sort(),
  );
  const { home, sats, report } = await imported(file);
  for (const path of copied) {
    const bytes = fs.readFileSync(join(dir, path));
    const sha256 = createHash('sha256').update(bytes).digest('hex');
    expect(manifest.files).toContainEqual({ path, version: 1, bytes: bytes.length, sha256 });
    expect(fs.readFileSync(join(home.dir, path)).equals(bytes)).toBe(true);
  }
  expect(fs.statSync(join(home.dir, kept[2])).nlink).toBe(2);
  expect(fs.existsSync(join(home.dir, 'git/missions/m2/refs'))).toBe(true);
  expect([sats(), report.totalSats, report.from]).toEqual([21, 21, 'backup']);
});

test('a cut, changed or lengthened archive is refused and leaves nothing', async () => {
  const good = fs.readFileSync(await backupOf(await seatWith(21, await testMint())));
  const flipped = (at) => good.map((byte, index) => (index === at ? byte ^ 1 : byte));
  const firstChunkEnd = good.indexOf('\n', good.indexOf('--- ')) + 1 + 16 + 65_552;
  const bad = [
    ...[good.length - 1, firstChunkEnd, 160].map((length) => good.subarray(0, length)),
    ...[200, 70_000, good.length - 1].map(flipped),
    Buffer.concat([good, Buffer.from([0])]),
  ];
  for (const bytes of bad) {
    const [home, file] = [emptyHome(), newFile()];
    fs.writeFileSync(file, bytes);
    expect(await codeOf(importSeat(home, file, { passphrase }))).toBe('archive_damaged');
    expect(fs.readdirSync(home.dir)).toEqual(['boxseat.lock']);
  }
});

test('a seat that is there is left as it is, and settings alone are set aside', async () => {
  const mint = await testMint();
  const [file, present] = [await backupOf(await seatWith(21, mint)), await seatWith(5, mint)];
  await present.node.stop();
  const bytes = ({ dir }) =>
    fs.readdirSync(dir).map((name) => fs.readFileSync(join(dir, name), 'hex'));
  const before = bytes(present.home);
  expect(await codeOf(importSeat(present.home, file, { passphrase }))).toBe('seat_exists');
  expect(bytes(present.home)).toEqual(before);

  const home = emptyHome();
  saveConfig(home, { seller: { rate_sats: 77 } });
  const wrong = async () => 'another passphrase';
  expect(await codeOf(importSeat(home, file, { passphrase: wrong }))).toBe('wrong_passphrase');
  expect(holdsSeat(home)).toBe(false);
  await importSeat(home, file, { passphrase: async () => bench.PASSPHRASE.normalize('NFD') });
  expect(fs.readFileSync(`${home.configFile}.before-import`, 'utf8')).toContain('77');
});

test.runIf(process.platform === 'linux')('failing early leaks no handle or file', async () => {
  const file = await backupOf(await seatWith(0, await testMint()));
  fs.writeFileSync(
    file,
    fs.readFileSync(file).map((byte, index) => (index === 300 ? byte ^ 1 : byte)),
  );
  const home = emptyHome();
  const handles = () => fs.readdirSync('/proc/self/fd').length;
  const before = handles();
  for (let round = 0; round < 100; round++) {
    expect(await codeOf(importSeat(home, file, { passphrase }))).toBe('archive_damaged');
  }
  expect(handles()).toBeLessThan(before + 5);
  expect(fs.readdirSync(home.dir)).toEqual(['boxseat.lock']);
});

test('an export is refused where it would do harm, and then records no backup', async () => {
  const { node, keys, home } = await seatWith(0, await testMint());
  const [taken, link] = [newFile(), newFile()];
  fs.writeFileSync(taken, 'mine');
  fs.symlinkSync(taken, link);
  const tries = (file, more = {}) => codeOf(backUp(node, keys, { file, ...LOCK, ...more }));
  expect(await tries(taken)).toBe('file_exists');
  for (const file of [link, dirname(taken), home.keyFile, join(newFile(), 'deeper')]) {
    expect(await tries(file, { replace: true })).toBe('bad_destination');
  }
  expect(await tries(newFile(), { passphrase: 'short' })).toBe('weak_passphrase');
  expect([fs.readFileSync(taken, 'utf8'), node.store.fact(BACKED_UP_AT)]).toEqual([
    'mine',
    undefined,
  ]);
  expect(await tries(taken, { replace: true })).toBe('no error');
  fs.appendFileSync(home.configFile, '[[');
  expect(await tries(newFile())).toBe('bad_config');
});

async function olderBackup() {
  const mint = await testMint();
  const seat = await seatWith(100, mint);
  const file = await backupOf(seat);
  const { token } = await seat.node.wallet.send({ sats: 70 });
  await (await seatWith(0, mint)).node.wallet.receive(token);
  await earn(seat, mint, 12);
  return { mint, file };
}

test("an older backup ends with the mint's balance", async () => {
  const { report, node } = await imported((await olderBackup()).file);
  expect(report.totalSats).toBe(42);
  expect(await codeOf(node.wallet.send({ sats: 42 }))).toBe('no error');
});

test('a swap that was open at the backup does not bring back money spent since', async () => {
  const mint = await testMint();
  const seat = await seatWith(0, mint);
  mint.proxy.fail(/swap/, 'lose-reply');
  await earn(seat, mint, 64);
  const file = await backupOf(seat);
  await seat.node.wallet.reconcile();
  const { token } = await seat.node.wallet.send({ sats: 60 });
  await (await seatWith(0, mint)).node.wallet.receive(token);
  const { node, sats } = await imported(file);
  await node.wallet.reconcile();
  expect([sats(), node.wallet.ledger().length]).toEqual([4, 1]);
});

test("the log that a deleted seat's store left behind is not replayed into an import", async () => {
  const mint = await testMint();
  const [file, deleted] = [await backupOf(await seatWith(21, mint)), await seatWith(5, mint)];
  const home = emptyHome();
  put(home, 'boxseat.sqlite-wal', fs.readFileSync(`${deleted.home.storeFile}-wal`));
  await importSeat(home, file, { passphrase });
  expect((await bench.opened(home)).node.wallet.ledger()).toMatchObject([{ priceSats: 21 }]);
});

test('a mint that is down at the import is asked at the next start', async () => {
  const { mint, file } = await olderBackup();
  mint.proxy.fail(/./, { status: 503 }, Infinity);
  const { report, node, sats } = await imported(file);
  expect(report.mints).toMatchObject([{ error: { code: 'mint_unreachable' } }]);
  expect(report.notes[0]).toContain('asked again at the next start');
  mint.proxy.heal();
  node.wallet.start();
  await expect.poll(sats).toBe(42);
});
