import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { nsecEncode } from 'nostr-tools/nip19';
import { expect, onTestFinished, test, vi } from 'vitest';
import { testMarket } from '../../../e2e/support/practice.ts';
import { homeOn } from '../../../e2e/support/selling.ts';
import { readKey } from '../../home/key.ts';
import { draftOf } from '../../home/archive/destination.ts';
import { MOVE } from '../../home/archive/move-record.ts';
import { emptyHome, IN_SETUP, operatorOn } from '../../../e2e/fixtures/operator.fixture.ts';

const PASSPHRASE = 'plum ladder quiet harbour';

test('a protected seat asks once in each run, and the window is told no secret', async () => {
  const home = homeOn(await testMarket());
  const secretKey = readKey(home);
  const first = await operatorOn(home, IN_SETUP);
  expect(await first.refusal('protectKey', 'short')).toBe('weak_passphrase');
  await first.ask('protectKey', PASSPHRASE);
  expect(await first.refusal('removePlainKey')).toBe('no_backup');
  await first.ask('backUp', { file: first.archiveFile, passphrase: PASSPHRASE });
  await first.ask('removePlainKey');
  await first.ask('restart');
  expect(first.state()).toBe('setup');
  await first.ask('changePassphrase', 'another long passphrase');
  await first.operator.close();

  const second = await operatorOn(home);
  expect(second.state()).toBe('locked');
  expect(await second.refusal('sendToken', { sats: 1 })).toBe('locked');
  expect(await second.refusal('unprotectKey')).toBe('locked');
  expect(await second.refusal('unlock', PASSPHRASE)).toBe('wrong_passphrase');
  await second.ask('unlock', 'another long passphrase');
  expect(second.state()).toBe('setup');
  expect(await second.ask('keyStatus')).toMatchObject({ passphrase: true, plainKeyFile: false });
  await second.ask('overview');
  await second.ask('unprotectKey');
  expect(readKey(home)).toEqual(secretKey);

  const told = JSON.stringify([first.replies, second.replies]);
  for (const secret of [
    Buffer.from(secretKey).toString('hex'),
    nsecEncode(secretKey),
    PASSPHRASE,
  ]) {
    expect(told).not.toContain(secret);
  }
});

test('an archive in a folder that does not exist begins neither a backup nor a move', async () => {
  const app = await operatorOn(homeOn(await testMarket()), IN_SETUP);
  const archive = { file: `${app.archiveFile}/missing/seat.age`, passphrase: PASSPHRASE };
  expect(await app.refusal('backUp', archive)).toBeDefined();
  expect(await app.refusal('moveSeat', archive)).toBeDefined();
  expect(app.seat()).toMatchObject({ backedUpAt: undefined, move: undefined });
});

test('an archive that a crash left under its draft name is named at the next start', async () => {
  const home = homeOn(await testMarket());
  const app = await operatorOn(home, IN_SETUP);
  await app.ask('moveSeat', { file: app.archiveFile, passphrase: PASSPHRASE });
  await expect.poll(() => app.seat().move).toEqual({ phase: 'retired', file: app.archiveFile });
  const { destination, id } = app.operator.node.store.fact(MOVE);
  await app.operator.close();
  renameSync(app.archiveFile, draftOf(destination, id));

  await operatorOn(home);
  await expect.poll(() => existsSync(app.archiveFile)).toBe(true);
});

test('a seat that is set aside comes back whole, and joins no market unasked', async () => {
  const home = homeOn(await testMarket());
  const settings = readFileSync(home.configFile, 'utf8');
  const app = await operatorOn(home, { ...IN_SETUP, setupStep: 'live' });
  const { npub } = app.seat().status;
  app.operator.node.store.setFact('mark', 1);
  app.preferences.update({ joined: true });
  await app.ask('setSeatAside');
  expect(app.preferences.values).toMatchObject({ joined: false, setupStep: '' });
  const [earlier] = (await app.ask('seatSources')).earlier;
  expect(earlier.npub).toBe(npub);

  await app.ask('createSeat');
  const other = app.seat().status.npub;
  expect(await app.refusal('bringSeatBack', earlier.name)).toBe('seat_exists');
  expect(app.seat().status.npub).toBe(other);
  await app.ask('setSeatAside');
  expect(await app.refusal('bringSeatBack', '..')).toBe('unknown_seat');
  await app.ask('bringSeatBack', earlier.name);
  expect(app.seat().status.npub).toBe(npub);
  expect(app.operator.node.store.fact('mark')).toBe(1);
  expect(readFileSync(home.configFile, 'utf8')).toBe(settings);
  expect((await app.ask('seatSources')).earlier).toMatchObject([{ npub: other }]);
});

test('setting aside goes on after a crash that left the key and the records apart', async () => {
  const home = homeOn(await testMarket());
  const first = await operatorOn(home, IN_SETUP);
  const { npub } = first.seat().status;
  await first.operator.close();
  mkdirSync(join(home.dir, 'leaving'));
  renameSync(home.keyFile, join(home.dir, 'leaving/key'));

  const app = await operatorOn(home);
  expect(await app.ask('keyStatus')).toMatchObject({ hasSeat: false });
  expect((await app.ask('seatSources')).earlier).toMatchObject([{ npub }]);
});

test('the folder to import is taken as people type and paste it', async () => {
  const source = homeOn(await testMarket());
  vi.stubEnv('HOME', dirname(source.dir));
  onTestFinished(() => void vi.unstubAllEnvs());
  const app = await operatorOn(emptyHome(), IN_SETUP);
  expect(await app.refusal('importSeat', { source: '~/nothing' })).toBe('source_unreadable');
  const report = await app.ask('importSeat', { source: ` "~/${basename(source.dir)}/" ` });
  expect(app.seat().status.npub).toBe(report.npub);
  expect(await app.refusal('importSeat', { source: source.dir })).toBe('seat_exists');
});
