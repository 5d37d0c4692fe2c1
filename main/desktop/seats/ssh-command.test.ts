import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sshArguments, whySshFailed } from './ssh-command.ts';

const loginOf = (host: string) => {
  const words = sshArguments({ host });
  return words.slice(words.lastIndexOf('-o') + 2, -1).join(' ');
};

test.each([
  ['attic', '-- attic'],
  [' me@example.com\n', '-- me@example.com'],
  ['ssh me@example.com', '-- me@example.com'],
  ['ssh://me@example.com:2222', '-p 2222 -- me@example.com'],
  ['first.last@corp@[::1]:22', '-p 22 -- first.last@corp@::1'],
])('%j is a login', (host, login) => expect(loginOf(host)).toBe(login));

test.each([
  '',
  '-oProxyCommand=id',
  'me@-oProxyCommand=id',
  '-me@attic',
  'attic -v',
  'attic;id',
  '$(id)@attic',
  '`id`',
  'attic\nid',
  'attic:0',
  'attic:65536',
])('%j is refused', (host) => {
  expect(() => sshArguments({ host })).toThrow('is not the name of a computer');
});

test('the remote shell reads a typed folder as that one word, or it is refused', async () => {
  const unit = fc.constantFrom(...'a $`"\';&|*(){}<>#~/\\!\né-'.split(''));
  const homes = await fc.sample(fc.string({ unit, minLength: 1, maxLength: 8 }), {
    seed: 1,
    numRuns: 300,
  });
  const sent = homes.flatMap((home) => {
    try {
      return [{ home, command: sshArguments({ host: 'attic', home, program: 'show' }).at(-1) }];
    } catch {
      return [];
    }
  });
  const script = ['show() { echo "$# $2"; }', ...sent.map(({ command }) => command)].join('\n');
  const read = execFileSync('/bin/sh', { input: script, env: { HOME: '/h' }, encoding: 'utf8' });
  expect(sent.length).toBeGreaterThan(100);
  expect(read).toBe(sent.map(({ home }) => `3 ${home.replace(/^~\//, '/h/')}\n`).join(''));
});

test.each([
  [{ code: 'ENOENT', stderr: '' }, 'no_ssh'],
  [{ exitCode: 1, stderr: "error: unknown command 'bridge'" }, 'version_mismatch'],
  [{ exitCode: 126, stderr: 'sh: boxseat: Permission denied' }, 'no_boxseat'],
  [{ exitCode: 255, stderr: 'ssh: Could not resolve hostname attic' }, 'unreachable'],
])('%j is %s', (ending, code) => expect(whySshFailed({ host: 'attic' }, ending).code).toBe(code));
