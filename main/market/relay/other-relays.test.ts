import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { testKey } from '../../../e2e/support/practice.ts';
import { skippingClock } from '../../../e2e/support/skipping-clock.ts';
import { Store } from '../../home/store/store.ts';
import { unixNow } from '../../platform/clock.ts';
import { silentLog } from '../../platform/log.ts';
import { RelayConnection } from './connection.ts';
import { Feed } from './feed.ts';

function connectionTo(url, clock = skippingClock()) {
  const relay = new RelayConnection({ url, signer: testKey().signer, clock, log: silentLog });
  onTestFinished(() => relay.stop());
  relay.start();
  return relay;
}

/** A feed on a relay that holds one event for each content, the first being the newest. */
async function feedOn(contents, { cap = 500, challenge = 'at once', ignoresUntil = false } = {}) {
  const clock = skippingClock();
  const template = testKey().signer.sign({ kind: 1, tags: [], content: '', created_at: 1 });
  const events = contents.map((content, n) => ({
    ...template,
    content,
    created_at: unixNow(clock) - (n >> 1),
  }));
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => server.close());
  await once(server, 'listening');
  let sockets = 0;
  server.on('connection', (socket) => {
    const say = (...frame) => socket.send(JSON.stringify(frame));
    let admitted = challenge === 'never';
    sockets++;
    if (challenge === 'at once') say('AUTH', 'challenge');
    socket.on('message', (data) => {
      const [type, first, { until = Infinity } = {}] = JSON.parse(data);
      if (type === 'AUTH') say('OK', first.id, (admitted = true), '');
      if (type !== 'REQ') return;
      if (!admitted) {
        say('AUTH', 'challenge');
        return say('CLOSED', first, 'auth-required: sign in first');
      }
      const matching = events.filter(({ created_at }) => ignoresUntil || created_at <= until);
      for (const event of matching.slice(0, cap)) say('EVENT', first, event);
      say('EOSE', first);
    });
  });
  const seen = new Set();
  const feed = new Feed({
    name: 'test',
    filter: { kinds: [1] },
    overlapSecs: 1200,
    floor: () => 0,
    onEvent: ({ content }) => seen.add(content),
    recorded: async () => true,
    relay: connectionTo(`ws://127.0.0.1:${server.address().port}`, clock),
    store: new Store(':memory:'),
    clock,
  });
  feed.follow();
  await expect.poll(() => feed.caughtUp).toBe(true);
  return { seen: [...seen], sockets };
}

const numbers = (length) => Array.from({ length }, (_, n) => String(n));

test.each([3, 100, 499])('with pages capped at %i, every stored event is read', async (cap) => {
  const contents = numbers(cap * 2 + 7);
  expect((await feedOn(contents, { cap })).seen).toEqual(contents);
});

test('a relay that ignores "until" is not asked for ever', async () => {
  expect((await feedOn(numbers(6), { ignoresUntil: true })).seen).toEqual(numbers(6));
});

test('a stored event of 1.1 MB is passed over, on the first socket', async () => {
  const contents = ['newer', 'x'.repeat(1_100_000), 'older'];
  expect(await feedOn(contents)).toEqual({ seen: ['newer', 'older'], sockets: 1 });
});

test.each(['never', 'on a request'])('a relay that challenges %s is read', async (challenge) => {
  expect(await feedOn(['a'], { challenge })).toEqual({ seen: ['a'], sockets: 1 });
});

test("the relay is reached through the operator's HTTPS_PROXY", async () => {
  const proxy = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void (proxy.close(), vi.unstubAllEnvs()));
  await once(proxy, 'listening');
  for (const name of ['https_proxy', 'NO_PROXY', 'no_proxy']) vi.stubEnv(name, undefined);
  vi.stubEnv('HTTPS_PROXY', `http://127.0.0.1:${proxy.address().port}`);
  connectionTo('wss://relay.invalid');
  const [request, socket] = await once(proxy, 'connect');
  socket.destroy();
  expect(request.url).toBe('relay.invalid:443');
});
