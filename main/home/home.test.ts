import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { nsecEncode } from 'nostr-tools/nip19';
import { expect, test } from 'vitest';
import { tempDir } from '../../e2e/support/temp.ts';
import { homeAt } from './home.ts';
import { createKey, readKey } from './key.ts';
import { lockHome } from './lock.ts';

const KEY = new Uint8Array(32).fill(0xab);
const newHome = () => homeAt(join(tempDir(), 'seat'));

function homeWithKeyFile(text) {
  const home = homeAt(tempDir());
  writeFileSync(home.keyFile, text);
  return home;
}

test.each(['ab'.repeat(32), `\ufeff ${'AB'.repeat(32)}\r\n`, nsecEncode(KEY)])(
  'a key file is read as people save it (%#)',
  (text) => expect(readKey(homeWithKeyFile(text))).toEqual(KEY),
);

test.each(['', '00'.repeat(32), 'ff'.repeat(32), 'ab'.repeat(31), 'nsec1broken'])(
  'a bad key file is refused (%#)',
  (text) =>
    expect(() => readKey(homeWithKeyFile(text))).toThrow('does not hold a valid secret key'),
);

test('a new key is private, and is never replaced', () => {
  const home = newHome();
  const key = createKey(home);
  expect([statSync(home.dir).mode & 0o777, statSync(home.keyFile).mode & 0o777]).toEqual([
    0o700, 0o600,
  ]);
  expect(() => createKey(home)).toThrow('already holds');
  expect(readKey(home)).toEqual(key);
});

test('a second holder is refused and leaves the lock as it was', () => {
  const home = newHome();
  const release = lockHome(home);
  const bytes = readFileSync(home.lockFile);
  expect(() => lockHome(home)).toThrow('Another Boxseat is already running');
  expect(() => lockHome(home)).toThrow('Another Boxseat is already running');
  expect(readFileSync(home.lockFile)).toEqual(bytes);
  release();
  expect(() => lockHome(home)()).not.toThrow();
});
