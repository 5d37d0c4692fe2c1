import { once } from 'node:events';
import { duplexPair, PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { createEgressProxy, isHostAllowed, whyUnreachable } from './egress.ts';

/** Nothing here touches a real network: names and connections are both made up. */
async function connectTo(target, addresses, policy = {}) {
  const dialled = [];
  const [client, served] = duplexPair();
  createEgressProxy(policy, {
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

test.for([
  ['site.test:443', ['93.184.216.34', '10.0.0.1'], {}],
  ['0x7f.1:443', [], {}],
  ['[::ffff:169.254.0.9]:80', [], {}],
  ['site.test:443', ['93.184.216.34'], { allowedHosts: ['other.test'] }],
])('refuses %s at %j', async ([target, addresses, policy]) => {
  expect(await connectTo(target, addresses, policy)).toEqual({ status: '403', dialled: [] });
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
