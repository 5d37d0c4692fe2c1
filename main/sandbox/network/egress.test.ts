import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { duplexPair, PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startModelServer } from '../../../e2e/support/model-server.ts';
import { createEgressProxy } from './egress.ts';
import { isHostAllowed, whyUnreachable } from './rules.ts';

const under = (rules = {}) => ({ rules: () => ({ private_hosts: [], mirrors: {}, ...rules }) });

/** Nothing here touches a real network: names and connections are both made up. */
async function connectTo(target, addresses, policy = {}) {
  const dialled = [];
  const [client, served] = duplexPair();
  createEgressProxy(under(policy), {
    resolve: async () => addresses,
    dial: async (address, port) => dialled.push(`${address}:${port}`) && new PassThrough(),
    ownRanges: () => [],
  })(served);
  client.write(`CONNECT ${target} HTTP/1.1\r\nHost: ${target}\r\n\r\n`);
  const [reply] = await once(client, 'data');
  return { status: String(reply).split(' ')[1], dialled };
}

test('dials the address that it checked', async () => {
  const reached = await connectTo('site.test:443', ['93.184.216.34']);
  expect(reached).toEqual({ status: '200', dialled: ['93.184.216.34:443'] });
});

test("a job's slow names take up one of the app's few lookup threads, and no more", async () => {
  const answers = [];
  const serve = createEgressProxy(under(), {
    resolve: () => new Promise((done) => answers.push(done)),
  });
  const clients = ['a', 'b', 'c'].map((name) => {
    const [client, served] = duplexPair();
    serve(served);
    client.write(`CONNECT ${name}.test:443 HTTP/1.1\r\nHost: a\r\n\r\n`);
    return client;
  });
  await expect.poll(() => answers.length).toBe(1);
  answers[0]([]);
  await once(clients[0], 'data');
  expect(answers).toHaveLength(2);
});

test.for([
  ['site.test:443', ['93.184.216.34', '10.0.0.1'], {}],
  ['0x7f.1:443', [], {}],
  ['[::ffff:169.254.0.9]:80', [], {}],
  ['site.test:443', ['93.184.216.34'], { allowed_hosts: ['other.test'] }],
])('refuses %s at %j', async ([target, addresses, policy]) => {
  expect(await connectTo(target, addresses, policy)).toEqual({ status: '403', dialled: [] });
});

test.for([
  ['nexus.test:8081', ['10.0.0.1'], '200'],
  ['mirror.test:443', ['127.0.0.1'], '200'],
  ['nexus.test:22', ['10.0.0.1'], '403'],
  ['other.test:8081', ['10.0.0.1'], '403'],
  ['10.0.0.1:8081', [], '403'],
  ['nexus.test:8081', ['169.254.0.9'], '403'],
])('with two private hosts named, %s at %j gets %s', async ([target, addresses, status]) => {
  const rules = { private_hosts: ['nexus.test:8081'], mirrors: { npm: 'https://mirror.test/npm' } };
  const reached = await connectTo(target, addresses, rules);
  expect([reached.status, reached.dialled.length]).toEqual([status, status === '200' ? 1 : 0]);
});

describe("the operator's HTTPS_PROXY", () => {
  /** The proxy is the test's own server, which connects to nothing and sends back what it is sent. */
  async function connectThrough(target, addresses, { rules, more, status = 200 } = {}) {
    const asked = [];
    const proxy = createServer().on('connect', ({ url, headers }, socket) => {
      asked.push([url, atob(headers['proxy-authorization'].slice('Basic '.length))]);
      socket.write(`HTTP/1.1 ${status} Said\r\n\r\n`);
      socket.on('error', () => {}).pipe(socket);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const [client, served] = duplexPair();
    onTestFinished(() => void (served.destroy(), proxy.close()));
    const env = { HTTPS_PROXY: `http://me:p%40ss@127.0.0.1:${proxy.address().port}`, ...more };
    const resolve = async () => addresses ?? Promise.reject(new Error('No such name.'));
    const network = { resolve, dial: async () => new PassThrough(), ownRanges: () => [] };
    createEgressProxy({ ...under(rules), env }, network)(served);
    client.write(`CONNECT ${target} HTTP/1.1\r\nHost: ${target}\r\n\r\n`);
    const reply = String(await once(client, 'data'));
    return { status: reply.split(' ')[1], reply, asked: asked.flat(), client };
  }
  const PUBLIC = ['93.184.216.34'];

  test('carries a job to the address that was checked', async () => {
    const { asked, client } = await connectThrough('site.test:443', PUBLIC);
    expect(asked).toEqual(['93.184.216.34:443', 'me:p@ss']);
    client.write('hello');
    expect(String(await once(client, 'data'))).toBe('hello');
  });

  test.for([
    [
      'a listed name that only it can look up',
      undefined,
      { rules: { allowed_hosts: ['*.test'] } },
      '200',
      'site.test:443',
    ],
    ['any other such name', undefined, {}, '502', undefined],
    ['a private address', ['10.0.0.1'], {}, '403', undefined],
    [
      'a mirror on the LAN',
      ['10.0.0.1'],
      { rules: { private_hosts: ['site.test:443'] } },
      '200',
      undefined,
    ],
    ['a host in NO_PROXY', PUBLIC, { more: { NO_PROXY: 'a.example, .Test' } }, '200', undefined],
    ['its own refusal', PUBLIC, { status: 407 }, '502', '93.184.216.34:443'],
  ])('with %s', async ([, addresses, options, status, asked]) => {
    const reached = await connectThrough('site.test:443', addresses, options);
    expect([reached.status, reached.asked[0]]).toEqual([status, asked]);
    expect(reached.reply).not.toMatch(/ss@|127\.0/);
  });
});

describe('plain HTTP', () => {
  /** Whatever address is dialled, the connection goes to the test's own server. */
  async function send(url, address, policy = {}) {
    const server = await startModelServer((reply) =>
      reply.writeHead(302, { location: 'http://inner.test/' }).end('moved'),
    );
    const [client, served] = duplexPair();
    createEgressProxy(under(policy), {
      resolve: async () => [address],
      dial: async () => connect(new URL(server.url).port, '127.0.0.1'),
      ownRanges: () => [],
    })(served);
    const headers = { host: 'other.test', 'proxy-authorization': 'secret', 'x-kept': 'yes' };
    const options = { method: 'POST', path: url, headers, createConnection: () => client };
    const [reply] = await once(request(options).end('body'), 'response');
    return { status: reply.statusCode, body: await text(reply), requests: server.requests };
  }

  test('goes to the host that was checked, whatever Host says, and follows no redirect', async () => {
    const { requests, ...reply } = await send('http://site.test/a?b', '93.184.216.34');
    expect(reply).toEqual({ status: 302, body: 'moved' });
    const headers = { host: 'site.test', 'x-kept': 'yes' };
    expect(requests).toMatchObject([{ url: '/a?b', body: 'body', headers }]);
    expect(requests[0].headers).not.toHaveProperty('proxy-authorization');
  });

  test.for([
    ['http://site.test/', '192.168.0.9', {}, 'a private address'],
    ['http://site.test/', '93.184.216.34', { allowed_hosts: [] }, 'allowed hosts'],
    ['ftp://site.test/', '93.184.216.34', {}, 'takes CONNECT'],
    ['/no-host', '93.184.216.34', {}, 'takes CONNECT'],
  ])('refuses %s at %s with %j', async ([url, address, policy, why]) => {
    const body = expect.stringContaining(why);
    expect(await send(url, address, policy)).toEqual({ status: 403, body, requests: [] });
  });
});

test("this computer's own network is out of reach, even with public addresses", () => {
  expect(whyUnreachable('2a01:4f8::7', ['10.0.0.2/8', '2a01:4f8::1/64'])).toMatch(/own network/);
  expect(whyUnreachable('2a01:4f9::7', ['2a01:4f8::1/64'])).toBeUndefined();
});

test.for([
  ['a.site.test', '*.site.test', true],
  ['badsite.test', '*.site.test', false],
  ['site.test', 'https://site.test/path', true],
  ['site.test', 'site.test:22', false],
])('%s against the entry %s', ([host, entry, allowed]) => {
  expect(isHostAllowed(host, 443, [entry])).toBe(allowed);
});
