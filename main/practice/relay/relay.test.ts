import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { fakeClock } from '../../../e2e/support/fake-clock.ts';
import { eventOfKind, holdFrames, repeatFrames } from '../../../e2e/support/faults.ts';
import { testKey, testServer } from '../../../e2e/support/practice.ts';
import { tempDir } from '../../../e2e/support/temp.ts';

const now = () => Math.floor(Date.now() / 1000);
const P_GATED = 'restricted: p-gated events require #p matching your pubkey';

async function connect(server, { signer, pubkey } = testKey()) {
  const socket = new WebSocket(server.relayUrl);
  onTestFinished(() => socket.terminate());
  const frames = [];
  socket.on('message', (data: Buffer) => frames.push(JSON.parse(data.toString())));
  const next = async () => {
    while (frames.length === 0) await once(socket, 'message');
    return frames.shift();
  };
  const ask = (...message) => {
    socket.send(JSON.stringify(message));
    return next();
  };
  const sign = (event) => signer.sign({ created_at: now(), tags: [], content: '', ...event });
  const [, challenge] = await next();
  const tags = [
    ['relay', server.relayUrl],
    ['challenge', challenge],
  ];
  return {
    pubkey,
    socket,
    next,
    ask,
    sign,
    signIn: async (changes?) =>
      (await ask('AUTH', sign({ kind: 22242, tags, ...changes }))).slice(2),
    publish: async (event) => (await ask('EVENT', event.sig ? event : sign(event))).slice(2),
  };
}

async function signedIn(server) {
  const client = await connect(server);
  await client.signIn();
  return client;
}

test('takes no event before sign-in, and no sign-in after a failed one', async () => {
  const client = await connect(await testServer());
  expect(await client.publish({ kind: 3401 })).toEqual([false, 'auth-required: not authenticated']);
  const failed = [false, 'auth-required: verification failed'];
  expect(await client.signIn({ created_at: now() - 120 })).toEqual(failed);
  expect(await client.signIn()).toEqual(failed);
});

test('a request made before sign-in gets stored events and never a live one', async () => {
  const server = await testServer();
  const [writer, reader] = [await signedIn(server), await connect(server)];
  const [stored, live] = ['stored', 'live'].map((content) => writer.sign({ kind: 3401, content }));
  await writer.publish(stored);
  expect((await reader.ask('REQ', 'early', { kinds: [3401] }))[2].id).toBe(stored.id);
  expect(await reader.next()).toEqual(['EOSE', 'early']);
  await reader.signIn();
  expect(await reader.ask('REQ', 'late', { kinds: [3401], limit: 0 })).toEqual(['EOSE', 'late']);
  await writer.publish(live);
  expect(await reader.next()).toMatchObject(['EVENT', 'late', { id: live.id }]);
});

test('takes a wrap from any author and shows it only to its recipient', async () => {
  const server = await testServer();
  const [sender, recipient] = [await signedIn(server), await signedIn(server)];
  const tags = [['p', recipient.pubkey]];
  const wrap = testKey().signer.sign({ kind: 1059, created_at: now(), tags, content: '' });
  expect(await sender.publish(wrap)).toEqual([true, '']);
  const theirs = { kinds: [1059], '#p': [recipient.pubkey] };
  for (const filter of [theirs, {}, { kinds: [1059] }]) {
    expect(await sender.ask('REQ', 'a', { kinds: [0] }, filter)).toEqual(['CLOSED', 'a', P_GATED]);
  }
  expect(await (await connect(server)).ask('REQ', 'a', theirs)).toEqual(['CLOSED', 'a', P_GATED]);
  expect((await recipient.ask('REQ', 'a', theirs))[2].id).toBe(wrap.id);
});

test('refuses what the production relay refuses, and stores none of it', async () => {
  const server = await testServer();
  const [client, other] = [await signedIn(server), await signedIn(server)];
  const refusals = [
    [{ kind: 3401, created_at: now() - 1000 }, 'invalid: event timestamp too far from server time'],
    [{ kind: 3401, created_at: now() + 1200 }, 'invalid: event timestamp too far from server time'],
    [{ kind: 1 }, 'restricted: unknown event kind'],
    [{ kind: 3401, content: 'x'.repeat(256 * 1024 + 1) }, 'invalid: content too large'],
    [{ kind: 1059, content: 'x'.repeat(128 * 1024 + 1) }, 'invalid: content too large'],
    [{ ...client.sign({ kind: 3401 }), content: 'changed' }, 'invalid: bad signature'],
    [other.sign({ kind: 3401 }), 'invalid: event pubkey does not match authenticated identity'],
  ];
  for (const [event, text] of refusals) expect(await client.publish(event)).toEqual([false, text]);
  expect(server.relay.events()).toEqual([]);
  const eleven = Array.from({ length: 11 }, () => ({ kinds: [0] }));
  expect((await client.ask('REQ', 'a', ...eleven))[2]).toBe('invalid: too many filters');
  expect((await client.ask('REQ', 'a', { kinds: 'all' }))[2]).toBe('invalid: malformed filter');
  client.socket.send('x'.repeat(512 * 1024 + 1));
  expect((await once(client.socket, 'close'))[0]).toBe(1009);
});

test('a failure or a malformed message gets a notice, and the relay goes on', async () => {
  const server = await testServer();
  const client = await signedIn(server);
  server.relay.onEvent(() => {
    throw new Error('disk full');
  });
  expect(await client.ask('EVENT', client.sign({ kind: 3401 }))).toEqual([
    'NOTICE',
    'error: disk full',
  ]);
  client.socket.send('{');
  expect(await client.next()).toEqual(['NOTICE', 'invalid: not a JSON array']);
  expect(await client.ask('EVENT', null)).toEqual(['NOTICE', 'invalid: malformed event']);
  expect(await client.ask('REQ', 'a', { kinds: [0] })).toEqual(['EOSE', 'a']);
});

test('keeps one copy of an event, and the newest of a replaceable one, over a restart', async () => {
  const dir = tempDir();
  const server = await testServer({ dir });
  const client = await signedIn(server);
  const beat = (age, d) => client.sign({ kind: 30340, created_at: now() - age, tags: [['d', d]] });
  const [old, older, newest, apart] = [beat(20, 'a'), beat(30, 'a'), beat(10, 'a'), beat(40, 'b')];
  for (const event of [old, older, newest, apart]) await client.publish(event);
  expect(await client.publish(newest)).toEqual([true, 'duplicate:']);
  await server.close();
  const restarted = await testServer({ dir });
  expect(restarted.relay.events().map(({ id }) => id)).toEqual([newest.id, apart.id]);
});

test('over the quota, an event gets a notice with no OK, and a request is closed', async () => {
  const clock = fakeClock();
  const client = await signedIn(await testServer({ clock, rateLimits: true }));
  const event = client.sign({ kind: 3401 });
  for (let sent = 0; sent < 50; sent++) expect((await client.publish(event))[0]).toBe(true);
  const slowDown = (secs) => `rate-limited: quota exceeded; retry in ${secs}s`;
  expect(await client.ask('REQ', 'a', { kinds: [0] })).toEqual(['CLOSED', 'a', slowDown(5)]);
  await clock.advance(5000);
  for (let sent = 0; sent < 10; sent++) expect((await client.publish(event))[0]).toBe(true);
  expect(await client.ask('EVENT', event)).toEqual(['NOTICE', slowDown(55)]);
});

test('with membership on, a stranger is told so and dropped', async () => {
  const member = testKey();
  const server = await testServer({ isMember: (pubkey) => pubkey === member.pubkey });
  expect(await (await connect(server, member)).signIn()).toEqual([true, '']);
  const stranger = await connect(server);
  const closed = once(stranger.socket, 'close');
  expect(await stranger.signIn()).toEqual([false, 'restricted: not a relay member']);
  await closed;
  expect(server.relay.signedIn()).toEqual([member.pubkey]);
});

test('frames can be held, reordered and repeated', async () => {
  const server = await testServer();
  const client = await signedIn(server);
  await client.ask('REQ', 'a', { kinds: [3401] });
  const release = holdFrames(server.relay, eventOfKind(3401));
  repeatFrames(server.relay, eventOfKind(3401));
  server.relay.inject(...['1', '2'].map((content) => client.sign({ kind: 3401, content })));
  release({ reversed: true });
  for (const content of '2211') expect((await client.next())[2].content).toBe(content);
});

test('finds a few events among 100,000, and sends at most 2,000 for a filter', async () => {
  const server = await testServer();
  const client = await signedIn(server);
  const model = client.sign({ kind: 3401 });
  const hex = (number) => number.toString(16).padStart(64, '0');
  const numbered = (_, n) => ({
    ...model,
    id: hex(n),
    created_at: n,
    tags: [['p', hex(n % 50_000)]],
  });
  server.relay.injectAll(Array.from({ length: 100_000 }, numbered));
  const times = (filter) => server.relay.events(filter).map((event) => event.created_at);
  expect(times({ kinds: [3401], '#p': [hex(7)] })).toEqual([50_007, 7]);
  expect(times({ kinds: [3401, 3402], since: 10, until: 500, limit: 2 })).toEqual([500, 499]);
  expect(times({ ids: [hex(9)], authors: [client.pubkey] })).toEqual([9]);
  const frames = [await client.ask('REQ', 'a', { kinds: [3401] })];
  while (frames.at(-1)[0] !== 'EOSE') frames.push(await client.next());
  expect([frames.length, frames[0][2].created_at]).toEqual([2001, 99_999]);
});
