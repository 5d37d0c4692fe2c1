// The seat talks only to nostr-relay, from PyPI. The practice buyer's events are carried there.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { pubkeyOf } from '../../main/home/keys.ts';
import { saveConfig } from '../../main/home/config/save.ts';
import { openNode } from '../../main/node/node.ts';
import { lacks } from '../support/needs.ts';
import { testMarket } from '../support/practice.ts';
import { installPackages, locatePackages } from '../support/python-packages.ts';
import { REAL_MINT_NEEDS } from '../support/real-mint.ts';
import { homeOn, operatorEnv } from '../support/selling.ts';
import { tempDir } from '../support/temp.ts';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** It sends no challenge, and gives at most five events for a request. */
async function startOtherRelay() {
  const { python, packages } = locatePackages('nostr-relay');
  const [dir, port] = [tempDir(), await freePort()];
  const storage = {
    'sqlalchemy.url': 'sqlite+aiosqlite:///events.sqlite3',
    validators: ['nostr_relay.validators.is_signed'],
  };
  const settings = { storage, gunicorn: { bind: `127.0.0.1:${port}` }, max_limit: 5 };
  writeFileSync(join(dir, 'relay.yaml'), JSON.stringify(settings));
  const args = ['-c', 'relay.yaml', 'serve', '--use-uvicorn'];
  const child = spawn(python, ['-S', '-c', 'from nostr_relay.cli import main; main()', ...args], {
    cwd: dir,
    env: { HOME: dir, PYTHONPATH: packages },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let said = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (said += text));
  const answers = () =>
    fetch(`http://127.0.0.1:${port}`).then(
      () => 'yes',
      () => said,
    );
  await expect.poll(answers, { interval: 200 }).toBe('yes');
  return `ws://127.0.0.1:${port}`;
}

async function carryEvents(practiceRelay, url) {
  const socket = new WebSocket(url).on('error', () => {});
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  const carried = new Set();
  const isNew = ({ id }) => !carried.has(id) && carried.add(id);
  practiceRelay.onEvent((event) => isNew(event) && socket.send(JSON.stringify(['EVENT', event])));
  socket.on('message', (data) => {
    const [type, , event] = JSON.parse(data);
    if (type === 'EVENT' && isNew(event)) practiceRelay.inject(event);
  });
  const kinds = [1059, 30617, ...Array.from({ length: 8 }, (_, n) => 3400 + n)];
  socket.send(JSON.stringify(['REQ', 'all', { kinds }]));
}

describe.skipIf(lacks({ bwrap: 'bubblewrap', ...REAL_MINT_NEEDS }))('another relay', () => {
  beforeAll(() => installPackages('nostr-relay'), 600_000);

  test('a public and a private job are paid through it', async () => {
    const [market, url] = await Promise.all([testMarket(), startOtherRelay()]);
    await carryEvents(market.server.relay, url);
    const home = homeOn(market, { relay_url: url });
    const seller = pubkeyOf(home);
    saveConfig(home, { seller: { git_remote: `${market.server.gitBase}${seller}/work.git` } });
    const node = await openNode({ home, env: operatorEnv(), skipDoctor: true });
    onTestFinished(() => node.stop());
    await node.start();
    await expect.poll(() => node.seat.status().earning.code).toBe('earning');
    for (const lane of ['v1', 'v2-private-targeted']) {
      const offerId = await market.buyer.post({ seller, lane, task: 'Work', sats: 100 });
      await expect.poll(() => node.seat.offer(offerId)?.trade?.state).toBe('paid');
    }
    expect(node.wallet.balance().totalSats).toBe(200);
  });
});
