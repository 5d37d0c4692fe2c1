import { expect, test } from 'vitest';
import { classifyAddress, isProtectedUrl } from './addresses.ts';

test.each([
  ['93.184.216.34', 'public'],
  ['2606:4700::1111', 'public'],
  ['127.9.9.9', 'loopback'],
  ['0.0.0.0', 'loopback'],
  ['[::1]', 'loopback'],
  ['::ffff:127.0.0.1', 'loopback'],
  ['2130706433', 'loopback'],
  ['10.1.2.3', 'private'],
  ['172.31.0.1', 'private'],
  ['::ffff:c0a8:1', 'private'],
  ['100.64.0.1', 'private'],
  ['fd00::1', 'private'],
  ['169.254.1.1', 'link-local'],
  ['fe80::1', 'link-local'],
  ['224.0.0.1', 'reserved'],
  ['64:ff9b::a00:1', 'reserved'],
  ['2002:a00:1::', 'reserved'],
  ['fec0::1', 'reserved'],
  ['example.org', 'reserved'],
])('%s is %s', (address, expected) => {
  expect(classifyAddress(address)).toBe(expected);
});

test.each([
  ['wss://relay.example', true],
  ['ws://localhost:7000', true],
  ['http://[::1]:7000/mint', true],
  ['ws://relay.example', false],
  ['http://localhost.example', false],
  ['http://192.168.1.2', false],
  ['ftp://127.0.0.1', false],
])('plain transports are for loopback only: %s', (url, expected) => {
  expect(isProtectedUrl(url)).toBe(expected);
});
