import { rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readKey } from '../../main/config/key.ts';
import { createSigner } from '../../main/protocol/events.ts';
import { KIND } from '../../main/protocol/kinds.ts';
import { eventOfKind, holdFrames } from '../support/faults.ts';
import { lacks } from '../support/needs.ts';
import { testMarket } from '../support/practice.ts';
import { homeOn } from '../support/selling.ts';
import { afterMounting, MOUNT_NEEDS, startNodeProcess } from './node-process.ts';

describe.skipIf(lacks(MOUNT_NEEDS))('a whole node', { timeout: 300_000 }, () => {
  test('M4: on a full disk it takes no work, and the payment and the offer that came meanwhile are not lost', async () => {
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

    const ballast = `/proc/${node.child.pid}/root${home.dir}/ballast`;
    expect(() => writeFileSync(ballast, Buffer.alloc(97 * 1024 * 1024))).toThrow('ENOSPC');
    await expect.poll(node.ask).toMatchObject({ earning: { code: 'disk_unwritable' } });
    release();
    const second = await market.buyer.post({ task: 'Second', seller });
    const saysClosed = () =>
      market.server.relay.events({ kinds: [KIND.heartbeat], authors: [seller] })[0].tags;
    await expect.poll(saysClosed).toContainEqual(['accepting', 'n']);
    expect(market.buyer.purchase(second).state).toBe('posted');

    rmSync(ballast);
    await expect.poll(node.ask).toMatchObject({ sats: 200, earning: { code: 'earning' } });
  });
});
