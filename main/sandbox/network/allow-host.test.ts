import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { describe, expect, test } from 'vitest';
import { run, start, testSeat } from '../../../e2e/fixtures/sandbox.fixture.ts';
import { testConfig } from '../../../e2e/support/config.ts';
import { startModelServer } from '../../../e2e/support/model-server.ts';
import { lacks } from '../../../e2e/support/needs.ts';
import { testImage } from '../../../e2e/support/test-image.ts';
import { configSchema } from '../../home/config/schema.ts';
import { settingsThatAllow } from './allow-host.ts';

/** Asks its proxy for each address that it reads, and prints the status. */
const ASK = `require('readline').createInterface(process.stdin).on('line', (path) =>
  require('http').get(process.env.http_proxy, { path, agent: new (require('http').Agent)() }, (reply) => console.log(reply.resume().statusCode)))`;

test.skipIf(lacks({ bwrap: 'bubblewrap' }))(
  'a refused host is reported once, and allowing it holds for the running job',
  async () => {
    const server = await startModelServer((reply) => reply.end());
    const network = {
      resolve: async () => ['192.168.0.9'],
      dial: async () => connect(new URL(server.url).port, '127.0.0.1'),
      ownRanges: () => [],
    };
    const { open, hostDir, config } = testSeat({ allowed_hosts: [] }, { network });
    const refused = [];
    const box = await open({
      hostDir,
      onRefused: (host, port, why) => refused.push({ host, port, why }),
    });
    const job = await start(box, ['node', '-e', ASK], { network: 'policy' });
    const lines = createInterface(job.stdout)[Symbol.asyncIterator]();
    async function ask(address = 'http://nexus.test:8081/') {
      job.stdin.write(`${address}\n`);
      return (await lines.next()).value;
    }
    const allowLatest = () =>
      Object.assign(config.sandbox, settingsThatAllow(refused.at(-1), config.sandbox));

    expect([await ask(), await ask(), await ask('http://*.test/')]).toEqual(['403', '403', '403']);
    allowLatest();
    expect(await ask()).toBe('403');
    const nexus = { host: 'nexus.test', port: 8081 };
    expect(refused).toEqual([
      { ...nexus, why: 'not_listed' },
      { ...nexus, why: 'private' },
    ]);
    allowLatest();
    expect([await ask(), await ask('http://nexus.test:22/')]).toEqual(['200', '403']);
    expect(server.requests).toHaveLength(1);
  },
);

describe.for([
  ['builtin', { bwrap: 'bubblewrap' }],
  ['docker', { podman: 'podman' }],
])('%s', ([mode, needs]) => {
  test.skipIf(lacks(needs))(
    'of two servers on loopback, a job with the network reaches the named one',
    async () => {
      const [named, other] = [
        await startModelServer((reply) => reply.end()),
        await startModelServer((reply) => reply.end()),
      ];
      const container = mode === 'docker' && { engine: 'podman', image: await testImage() };
      const keys = { mode, ...container, private_hosts: [new URL(named.url).host] };
      const box = await testSeat(keys, { env: container ? { HOME: process.env.HOME } : {} }).open();
      const script = `for (const url of process.argv.slice(1)) console.log(await fetch(url).then((reply) => reply.status, (error) => error.cause.code))`;
      const argv = ['node', '--input-type=module', '-e', script, named.url, other.url];
      expect((await run(box, argv, { network: 'policy' })).stdout).toBe('200\nECONNREFUSED\n');
      expect((await run(box, argv)).stdout).toBe('ECONNREFUSED\nECONNREFUSED\n');
    },
  );
});

test('allowing a host never turns the open internet into a list, and takes no pattern', () => {
  const rules = testConfig().sandbox;
  expect(settingsThatAllow({ host: 'a.test', port: 443, why: 'not_listed' }, rules)).toEqual({});
  expect(settingsThatAllow({ host: '::1', port: 80, why: 'private' }, rules)).toEqual({
    private_hosts: ['[::1]:80'],
  });
  expect(() => settingsThatAllow({ host: '*.test', port: 443, why: 'private' }, rules)).toThrow(
    /not a host/,
  );
});

test('mirrors and private hosts are read as people type them, and never with a password', () => {
  const read = (sandbox) => configSchema.safeParse({ sandbox });
  const typed = {
    private_hosts: [' Nexus.LAN:8081 ', 'https://nexus.lan/repository/', 'a.lan:80', '[::1]:4873'],
    mirrors: { cargo: 'sparse+https://Nexus.lan/cargo/' },
  };
  expect(read(typed).data.sandbox).toMatchObject({
    private_hosts: ['nexus.lan:8081', 'nexus.lan:443', 'a.lan:80', '[::1]:4873'],
    mirrors: { cargo: 'https://nexus.lan/cargo' },
  });
  const hosts = ['nexus.lan', '*.lan:80', 'a.lan:99999', 'me:secret@a.lan:80'];
  const mirrors = [
    'nexus.lan',
    'https://me:secret@a.lan/',
    "https://a.lan/'x",
    'https://a.lan/${HOME}&',
  ];
  const faulty = [
    ...hosts.map((host) => ({ private_hosts: [host] })),
    ...mirrors.map((maven) => ({ mirrors: { maven } })),
  ];
  expect(faulty.filter((sandbox) => read(sandbox).success)).toEqual([]);
});
