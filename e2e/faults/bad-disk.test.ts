import fs, {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readKey } from '../../main/home/key.ts';
import { saveConfig } from '../../main/home/config/save.ts';
import { backupOf, opened, seatWith } from '../fixtures/move.fixture.ts';
import { filesOf } from '../../main/missions/parts.ts';
import { createSigner } from '../../main/protocol/events.ts';
import { KIND } from '../../main/protocol/kinds.ts';
import { testMint } from '../fixtures/wallet.fixture.ts';
import { eventOfKind, holdFrames } from '../support/faults.ts';
import { lacks } from '../support/needs.ts';
import { testMarket } from '../support/practice.ts';
import { homeOn } from '../support/selling.ts';
import { script } from '../support/test-agent.ts';
import { afterMounting, MOUNT_NEEDS, startNodeProcess } from './node-process.ts';

describe.skipIf(lacks(MOUNT_NEEDS))('a whole node', { timeout: 300_000 }, () => {
  test('on a full disk it takes no work, and loses neither a payment, an offer nor finished work', async () => {
    const market = await testMarket();
    const home = homeOn(market);
    const seller = createSigner(readKey(home)).pubkey;
    const node = await startNodeProcess(home, {
      under: afterMounting(`cd "$SEAT_HOME"; mount -t tmpfs -o size=96m,mode=700 none "$SEAT_HOME"
        cp -a ./. "$SEAT_HOME"; cd /`),
    });
    const release = holdFrames(market.server.relay, eventOfKind(KIND.wrap));
    const first = await market.buyer.post({ task: 'First', seller });
    expect((await market.buyer.outcome(first)).state).toBe('paid');

    const inside = (path) => `/proc/${node.child.pid}/root${path}`;
    const ballast = inside(`${home.dir}/ballast`);
    const fill = () =>
      expect(() => writeFileSync(ballast, Buffer.alloc(97 * 1024 * 1024))).toThrow('ENOSPC');
    fill();
    await expect.poll(node.ask).toMatchObject({ earning: { code: 'disk_unwritable' } });
    release();
    const second = await market.buyer.post({ task: 'Second', seller });
    const saysClosed = () =>
      market.server.relay.events({ kinds: [KIND.heartbeat], authors: [seller] })[0].tags;
    await expect.poll(saysClosed).toContainEqual(['accepting', 'n']);
    expect(market.buyer.purchase(second).state).toBe('posted');

    rmSync(ballast);
    await expect.poll(node.ask).toMatchObject({ sats: 200, earning: { code: 'earning' } });

    const steps = script(
      { write: 'out.txt', text: 'the work' },
      { waitForFile: 'go' },
      { say: 'Done.' },
    );
    const third = await market.buyer.post({ task: `Third\n${steps}`, seller });
    const hasWork = (id) => existsSync(inside(`${home.workDir}/${id}/out.txt`));
    const working = () => readdirSync(inside(home.workDir)).find(hasWork);
    await expect.poll(working).toBeDefined();
    const id = working();
    fill();
    writeFileSync(inside(`${home.workDir}/${id}/go`), '');
    // How long the fault lasts. Nothing is waited for.
    await delay(10_000);
    rmSync(ballast);
    expect((await market.buyer.outcome(third)).state).toBe('paid');
    const transcript = readFileSync(inside(filesOf(home, id).transcript), 'utf8');
    expect(transcript.match(/"kind":"prompt"|"Done\."/g)).toEqual(['"kind":"prompt"', '"Done."']);
  });

  test.for([
    ['mounted read-only', afterMounting('mount -o bind,ro "$SEAT_HOME" "$SEAT_HOME"')],
    // In a user namespace with no mapping, not even root may ignore a file's mode.
    ['forbidden', ['unshare', '--user']],
  ])('in a home that is %s it refuses to start, and the wallet is intact', async ([how, under]) => {
    const { home, node } = await seatWith(21, await testMint());
    await node.stop();
    if (how === 'forbidden') chmodSync(home.dir, 0o500);
    const { refusal } = await startNodeProcess(home, { under });
    chmodSync(home.dir, 0o700);
    expect(refusal).toMatchObject({
      code: 'disk_unwritable',
      fix: 'Make the home folder and its disk writable.',
    });
    expect((await opened(home)).sats()).toBe(21);
  });
});

test.for([
  ['EROFS', 'the disk is read-only'],
  ['EACCES', 'permission was denied'],
  ['EPERM', 'the system does not permit it'],
  ['ENOSPC', 'the disk is full'],
])('%s while saving settings or a backup says that %s', async ([code, cause]) => {
  const seat = await seatWith(0, await testMint());
  const settings = fs.readFileSync(seat.home.configFile, 'utf8');
  vi.spyOn(fs, 'renameSync').mockImplementation(() => {
    throw Object.assign(new Error(code), { code });
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  });
  expect(() => saveConfig(seat.home, { seller: { rate_sats: 7 } })).toThrow(`${cause} (${code})`);
  await expect(backupOf(seat)).rejects.toThrow(`${cause} (${code})`);
  expect(fs.readFileSync(seat.home.configFile, 'utf8')).toBe(settings);
});
