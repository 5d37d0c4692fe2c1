// The readers of what comes out of a job's sandbox, given spoiled bytes in pieces of any size.
import { once } from 'node:events';
import { Duplex, PassThrough, Readable } from 'node:stream';
import { buffer, text as textOf } from 'node:stream/consumers';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { AcpSession } from '../../../main/agents/acp-session.ts';
import { linesOf } from '../../../main/platform/lines.ts';
import { Transcript } from '../../../main/agents/transcript.ts';
import { answer } from '../../../main/platform/calls.ts';
import { createEgressProxy } from '../../../main/sandbox/network/egress.ts';
import { Link } from '../../../main/platform/link.ts';
import { spoiledJson, spoiledText } from '../../support/spoiled.ts';

const pieceSize = fc.integer({ min: 1, max: 40 });
const holds = (property, numRuns = 200) => fc.assert(property, { seed: 6, numRuns });

function inPieces(bytes, size) {
  const count = Math.ceil(bytes.length / size);
  return Readable.from(
    Array.from({ length: count }, (_, n) => bytes.subarray(n * size, (n + 1) * size)),
  );
}

test('lines come out the same however they are cut, and a long one is dropped', async () => {
  const line = fc
    .uint8Array({ maxLength: 20 })
    .map((bytes) => Buffer.from(bytes.filter((byte) => byte !== 10)));
  await holds(
    fc.asyncProperty(fc.array(line), pieceSize, async (lines, size) => {
      const bytes = Buffer.concat(lines.flatMap((one) => [one, Buffer.from('\n')]));
      expect(await Array.fromAsync(linesOf(inPieces(bytes, size), 8))).toEqual(
        lines.map((one) => (one.length > 8 ? undefined : one.toString())),
      );
    }),
  );
});

test('a spoiled call is refused, or read as an object with the bytes behind it', async () => {
  const sound = '{"problem":{"code":"a","sentence":"B."}}';
  const line = fc
    .oneof(spoiledText(sound), spoiledJson(sound))
    .filter((one) => !one.includes('\n'));
  await holds(
    fc.asyncProperty(line, pieceSize, async (spoiled, size) => {
      const [readable, writable] = [
        inPieces(Buffer.from(`${spoiled}\npack`), size),
        new PassThrough(),
      ];
      const replied = textOf(writable);
      await answer(Duplex.from({ readable, writable }), async (request, bytes) => ({
        value: [request instanceof Object, await textOf(bytes)],
      }));
      expect([
        { value: [true, 'pack'] },
        { problem: { code: 'unexpected', sentence: 'The request cannot be read.' } },
      ]).toContainEqual(JSON.parse(await replied));
    }),
  );
});

test('spoiled frames end every channel of a link, and invent no bytes', async () => {
  const length = fc.oneof(fc.constant(undefined), fc.constant(undefined), fc.nat());
  const frame = fc
    .tuple(fc.nat(6), fc.nat(4), fc.uint8Array(), length)
    .map(([type, id, payload, stated]) => {
      const header = Buffer.from([type, 0, 0, 0, id, 0, 0, 0, 0]);
      header.writeUInt32BE(stated ?? payload.length, 5);
      return Buffer.concat([header, payload]);
    });
  await holds(
    fc.asyncProperty(
      fc.array(frame, { maxLength: 30, size: 'max' }),
      pieceSize,
      async (frames, size) => {
        const bytes = Buffer.concat(frames);
        const input = inPieces(bytes, size);
        const reads = [];
        const link = new Link('host', input, new PassThrough(), (_, far) =>
          reads.push(buffer(far)),
        );
        reads.push(buffer(link.open('ours')));
        await once(input, 'close');
        expect(Buffer.concat(await Promise.all(reads)).length).toBeLessThanOrEqual(bytes.length);
      },
    ),
  );
});

test("an agent's spoiled messages end the conversation with an answer or an error", async () => {
  const update = (more) => ({ method: 'session/update', params: { sessionId: 's', update: more } });
  const content = { type: 'text', text: 'Hi' };
  const turns = [
    [{ id: 0, result: { protocolVersion: 1 } }],
    [{ id: 1, result: { sessionId: 's', models: { currentModelId: 'm' } } }],
    [
      update({ sessionUpdate: 'agent_message_chunk', content }),
      update({
        sessionUpdate: 'tool_call',
        toolCallId: 't',
        title: 'T',
        content: [{ type: 'content', content }],
      }),
      { id: 2, result: { stopReason: 'end_turn', usage: { inputTokens: 3 } } },
    ],
  ].map((messages) => messages.map((one) => JSON.stringify({ jsonrpc: '2.0', ...one })));

  async function outcome(sound = '', spoiled = '') {
    const [stdin, stdout] = [new PassThrough(), new PassThrough()];
    const left = turns.map((lines) => lines.map((line) => (line === sound ? spoiled : line)));
    // It exits after the spoiled turn, as no request follows a reply that was not understood.
    stdin.on('data', () => {
      const lines = left.shift();
      if (!lines || stdout.writableEnded) return;
      stdout.write(`${lines.join('\n')}\n`);
      if (lines.includes(spoiled)) stdout.end();
    });
    const transcript = new Transcript(() => {}, []);
    const session = new AcpSession({ stdin, stdout }, transcript);
    return session
      .initialize()
      .then(() => session.open('/work', []))
      .then(() => session.prompt('Go'))
      .then((answer) => ({ ...answer, model: session.options.model?.current }))
      .catch((error) => error)
      .finally(() => session.close());
  }
  expect(await outcome()).toMatchObject({ model: 'm', tokens: { inputTokens: 3 } });
  const spoil = (line) =>
    fc.tuple(fc.constant(line), fc.oneof(spoiledJson(line), spoiledText(line)));
  await holds(
    fc.asyncProperty(fc.oneof(...turns.flat().map(spoil)), async (change) => {
      const ending = await outcome(...change);
      expect(ending instanceof Error || (ending.tokens.inputTokens ?? 0) >= 0).toBe(true);
    }),
  );
});

test("a job's spoiled request to its proxy is refused or dropped, and nothing is dialled", async () => {
  const dialled = [];
  const network = { resolve: async () => [], ownRanges: () => [], dial: (to) => dialled.push(to) };
  const rules = { allowed_hosts: [], private_hosts: [], mirrors: {} };
  const serve = createEgressProxy({ rules: () => rules }, network);
  const requests = ['CONNECT a.invalid:443', 'GET http://a.invalid/b'].map((start) =>
    spoiledText(`${start} HTTP/1.1\r\nHost: a.invalid\r\n\r\n`),
  );
  await holds(
    fc.asyncProperty(fc.oneof(...requests), async (request) => {
      let reply = '';
      const socket = new Duplex({
        read() {},
        write(chunk, _encoding, done) {
          reply += chunk;
          done();
        },
      });
      const ended = new Promise((end) => socket.on('finish', end).on('close', end));
      serve(socket);
      socket.push(request);
      socket.push(null);
      await ended;
      expect(reply).toMatch(/^$|^HTTP\/1.1 4/);
    }),
  );
  expect(dialled).toEqual([]);
});
