import { once } from 'node:events';
import { mkdirSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { tempDir } from '../../e2e/support/temp.ts';
import { Listeners } from '../platform/listeners.ts';
import { Problem } from '../platform/problem.ts';
import { connectToHome, listenOnHome, openSocket, socketFileOf } from './socket.ts';
import { connectOver } from './stream-client.ts';
import { serveOver } from './stream-server.ts';
import { API_VERSION, asLine } from './wire.ts';

const HELLO = asLine({ type: 'hello', api: API_VERSION, version: '0' });

/** A node that gives back its input, refuses `fail` and never answers `hang`. */
async function echoNode(homeDir = tempDir()) {
  const events = new Listeners();
  const closed = Promise.withResolvers();
  const served = [];
  const session = {
    node: { version: '1.0.0', holder: 'seller', homeDir },
    onEvent: events.add,
    closed: closed.promise,
    async request(name, input) {
      if (name === 'fail') throw new Problem('busy', 'It is busy.', { fix: 'Wait.' });
      return name === 'hang' ? new Promise(() => {}) : input;
    },
  };
  const stop = await listenOnHome(homeDir, (socket) => {
    served.push(socket);
    void serveOver({ input: socket, output: socket }, session);
  });
  onTestFinished(() => [stop(), ...served.map((socket) => socket.destroy())]);
  return { homeDir, session, events, closed, served, stop };
}

test('answers, refusals and events cross the socket, also from a home with a very long path', async () => {
  const homeDir = join(tempDir(), 'é'.repeat(100));
  mkdirSync(homeDir);
  const { events } = await echoNode(homeDir);
  const client = await connectToHome(homeDir);
  const heard = [];
  client.onEvent((event) => heard.push(event));
  events.emit({ type: 'log', line: 'a\n' });
  expect(await client.request('echo', { text: 'a\nb\u2028' })).toEqual({ text: 'a\nb\u2028' });
  await expect(client.request('fail')).rejects.toMatchObject({ code: 'busy', fix: 'Wait.' });
  expect(heard).toEqual([{ type: 'log', line: 'a\n' }]);
  expect(statSync(socketFileOf(homeDir)).isSocket()).toBe(true);
  expect(statSync(dirname(socketFileOf(homeDir))).mode & 0o777).toBe(0o700);
});

test('nobody serves a home that has no socket, or whose holder has let go', async () => {
  const { homeDir, stop } = await echoNode();
  stop();
  expect([await connectToHome(tempDir()), await connectToHome(homeDir)]).toEqual([
    undefined,
    undefined,
  ]);
});

test('a client that has not read the secret is told nothing', async () => {
  const { homeDir, served } = await echoNode();
  const socket = connect(socketFileOf(homeDir));
  socket.write(`${'0'.repeat(64)}\n${HELLO}`);
  expect([await text(socket).catch(() => ''), served]).toEqual(['', []]);
});

test('another version of the API gets a plain message, and no answer', async () => {
  const socket = await openSocket((await echoNode()).homeDir);
  socket.write(asLine({ type: 'hello', api: API_VERSION + 1, version: '9.0.0' }));
  socket.write(asLine({ type: 'request', id: 1, name: 'echo' }));
  expect(JSON.parse(await text(socket))).toMatchObject({
    type: 'goodbye',
    reason: {
      code: 'version_mismatch',
      sentence: expect.stringContaining('this is Boxseat 9.0.0'),
    },
  });
});

test('what a login shell prints first is passed over, and a stop ends what still waits', async () => {
  const { session, closed } = await echoNode();
  const [up, down] = [new PassThrough(), new PassThrough()];
  down.write('Welcome back\n42\n');
  void serveOver({ input: up, output: down }, session);
  const client = await connectOver({ input: down, output: up });
  const waiting = client.request('hang');
  closed.resolve({ code: 'stopped', sentence: 'The seat has stopped.' });
  await expect(waiting).rejects.toMatchObject({ code: 'disconnected' });
  expect(await client.closed).toMatchObject({ code: 'stopped' });
});

test('a client that stops reading is dropped before its events fill the memory', async () => {
  const { homeDir, events, served } = await echoNode();
  const socket = await openSocket(homeDir);
  onTestFinished(() => void socket.destroy());
  socket.write(HELLO);
  await once(socket, 'readable');
  for (let times = 0; times < 100; times++) events.emit({ type: 'log', line: 'x'.repeat(100_000) });
  expect(served[0].destroyed).toBe(true);
});
