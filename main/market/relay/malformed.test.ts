import { once } from 'node:events';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { testKey } from '../../../e2e/support/practice.ts';
import { systemClock, unixNow } from '../../platform/clock.ts';
import { silentLog } from '../../platform/log.ts';
import { asEvent } from '../../protocol/events.ts';
import { RelayConnection } from './connection.ts';
import { RateLimited, refusalFrom } from './refusals.ts';

const { signer } = testKey();
const real = signer.sign({ kind: 3401, tags: [], content: '', created_at: unixNow(systemClock) });
const json = fc.jsonValue({ maxDepth: 3 });
const bentEvent = fc
  .tuple(fc.constantFrom(...Object.keys(real)), json)
  .map(([field, value]) => ({ ...real, [field]: value }));
// AUTH and CLOSED come without a name that we know: with one they are orders, and not noise.
const frame = fc
  .oneof(
    fc.tuple(fc.constantFrom('EVENT', 'EOSE', 'OK', 'NOTICE'), fc.constant('r1'), bentEvent, json),
    fc.tuple(fc.constantFrom('EVENT', 'EOSE', 'OK', 'NOTICE', 'CLOSED'), json, json, json),
    fc.tuple(fc.constant('AUTH'), fc.array(json)),
    json,
  )
  .map((value) => JSON.stringify(value));
const noise = fc.oneof(
  frame,
  fc.tuple(frame, fc.nat(200)).map(([text, length]) => text.slice(0, length)),
  fc.uint8Array(),
);

/** Signs anyone in, and answers each request with these frames and then the real event. */
async function connectedTo(framesFor) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const seen = { sockets: 0, events: [] };
  server.on('connection', (socket) => {
    const frames = framesFor(++seen.sockets);
    const send = (...message) => socket.send(JSON.stringify(message));
    socket.on('error', () => {});
    socket.on('message', (data: Buffer) => {
      const [type, subject] = JSON.parse(data.toString());
      if (type === 'AUTH') send('OK', subject.id, true, '');
      if (type !== 'REQ') return;
      for (const each of frames) socket.send(each);
      send('EVENT', subject, { ...real, content: 'last' });
    });
    send('AUTH', 'challenge');
  });
  const url = `ws://127.0.0.1:${server.address().port}`;
  const relay = new RelayConnection({ url, signer, clock: systemClock, log: silentLog });
  onTestFinished(() => relay.stop().then(() => server.close()));
  relay.subscribe({ filters: () => [{}], onEvent: (event) => seen.events.push(event) });
  relay.start();
  await expect.poll(() => seen.events.at(-1)?.content).toBe('last');
  return seen;
}

test('5,000 malformed frames cost not even the socket, and only well-shaped events get through', async () => {
  const deep = `["EVENT","r1",${'['.repeat(200_000)}${']'.repeat(200_000)}]`;
  const frames = [...(await fc.sample(noise, { seed: 6, numRuns: 5000 })), deep];
  const { sockets, events } = await connectedTo(() => frames);
  expect([sockets, events.length > 1]).toEqual([1, true]);
  expect(events.map(asEvent)).toEqual(events);
});

test.for([
  ['frame is passed over', 'x'.repeat(2 * 1024 * 1024), 1],
  [
    'challenge costs the socket, and the next one works',
    JSON.stringify(['AUTH', 'x'.repeat(2000)]),
    2,
  ],
])('an oversized %s', async ([, text, wanted]) => {
  const { sockets } = await connectedTo((nth) => (nth === 1 ? [text] : []));
  expect(sockets).toBe(wanted);
});

test('any refusal becomes one short line, and a wait of two minutes at most', async () => {
  const start = fc.constantFrom('', 'rate-limited: retry in ', 'invalid:', 'error:', 'blocked:');
  const rest = fc.oneof(
    fc.string({ unit: 'binary', size: 'large' }),
    fc.bigInt().map((seconds) => `${seconds}s\n`),
  );
  const property = fc.property(start, rest, (prefix: string, text: string) => {
    const refusal = refusalFrom(prefix + text);
    expect(refusal.message).toMatch(/^[^\r\n]{1,1000}$/u);
    const waitMs = refusal instanceof RateLimited ? refusal.waitMs : 1000;
    expect(waitMs >= 1000 && waitMs <= 120_000).toBe(true);
  });
  await fc.assert(property, { seed: 6, numRuns: 500 });
});
