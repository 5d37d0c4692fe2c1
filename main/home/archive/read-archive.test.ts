import { createHash } from 'node:crypto';
import { readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { Header } from 'tar';
import { expect, test } from 'vitest';
import { testKey } from '../../../e2e/support/practice.ts';
import { tempDir } from '../../../e2e/support/temp.ts';
import { PlainBytes } from './decrypt.ts';
import { keyFileText } from './layout.ts';
import { LIMITS } from './manifest.ts';
import { codeOf, newFile, passphrase } from '../../../e2e/fixtures/move.fixture.ts';
import { readArchive, readTar } from './read-archive.ts';
import { textEntry } from './write-archive.ts';

const { secretKey, pubkey } = testKey();
const FILES = { key: keyFileText(secretKey), 'boxseat.sqlite': 'store', 'missions/m/log': 'log' };

function header(data) {
  const block = new Uint8Array(512);
  new Header({ size: 0, ...data }).encode(block);
  return block;
}

function tar({ format = 1, extra = [], listed = FILES, version = 1, owner = pubkey } = {}) {
  const files = Object.entries(listed).map(([path, text]) => {
    const sha256 = createHash('sha256').update(text).digest('hex');
    return { path, version, bytes: text.length, sha256 };
  });
  const about = { purpose: 'backup', app_version: '1', created_at: 1, protected: false };
  return Buffer.concat([
    ...textEntry('format', `boxseat ${format}\n`),
    ...Object.entries(FILES).flatMap(([path, text]) => [...textEntry(path, text)]),
    ...extra,
    ...textEntry('manifest.json', JSON.stringify({ ...about, pubkey: owner, files })),
  ]);
}

const read = (bytes, into?) => codeOf(readTar(new PlainBytes(Readable.from([bytes])), into));

test.each([
  ['no error', {}],
  ['archive_too_new', { format: 2 }],
  ['archive_too_new', { version: 99 }],
  ['archive_damaged', { owner: testKey().pubkey }],
  ['archive_damaged', { listed: { ...FILES, 'missions/m/log': 'gol' } }],
  ['archive_damaged', { listed: { ...FILES, 'config.toml': '' } }],
  ['archive_damaged', { extra: [...textEntry('config.toml', 'unlisted')] }],
  ['archive_too_large', { extra: [header({ path: 'missions/a', type: 'File', size: 2 ** 34 })] }],
])('gives %s for case %#', async (code, changes) => {
  expect(await read(tar(changes))).toBe(code);
});

test.each([
  { path: '../outside' },
  { path: '/outside' },
  { path: 'missions/../../outside' },
  { path: 'missions/..\\..\\outside' },
  { path: 'missions/m/log' },
  { path: 'adapters/claude/index.js' },
  { path: 'vault.json' },
  { path: 'config.toml', type: 'Directory' },
  { path: 'missions/m/link', type: 'SymbolicLink', linkpath: '../..' },
  { path: 'missions/m/link', type: 'Link', linkpath: 'git/../../outside' },
  { path: 'missions/m/link', type: 'Link', linkpath: 'boxseat.sqlite' },
  { path: 'missions/m/pipe', type: 'FIFO' },
])('refuses the entry %j', async (entry) => {
  const parent = tempDir();
  const bytes = tar({ extra: [header({ type: 'File', ...entry })] });
  expect(await read(bytes, join(parent, 'into'))).toBe('archive_unsafe');
  expect(readdirSync(parent)).toEqual(['into']);
});

test('refuses an entry below a file', async () => {
  const bytes = tar({ extra: [...textEntry('missions/m/log/inner', '')] });
  expect(await read(bytes, tempDir())).toBe('archive_damaged');
});

test('an oversize file is refused before the passphrase is asked for', async () => {
  const file = newFile();
  writeFileSync(file, '');
  truncateSync(file, LIMITS.archiveBytes + 1);
  expect(await codeOf(readArchive(file, expect.unreachable))).toBe('archive_too_large');
});

test('malformed contents give one of our own refusals', async () => {
  const good = tar();
  const edits = fc.array(fc.tuple(fc.nat(good.length - 1), fc.nat(255)), { maxLength: 6 });
  const end = fc.option(fc.nat(good.length), { nil: undefined, freq: 2 });
  const refuses = fc.asyncProperty(edits, end, async (changes, length) => {
    const bytes = Buffer.from(good);
    for (const [at, byte] of changes) bytes[at] = byte;
    expect(await read(bytes.subarray(0, length))).toMatch(/^(archive_|not_an_archive|no error)/);
  });
  await fc.assert(refuses, { seed: 6, numRuns: 500 });
});

test('so does a malformed file', async () => {
  const file = newFile();
  const start = `age-encryption.org/v1\n-> scrypt ${'A'.repeat(22)} 2\n${'A'.repeat(43)}\n--- ${'A'.repeat(43)}\n`;
  const refuses = fc.asyncProperty(
    fc.nat(start.length * 2),
    fc.uint8Array(),
    async (kept, rest) => {
      writeFileSync(file, Buffer.concat([Buffer.from(start.slice(0, kept)), rest]));
      expect(await codeOf(readArchive(file, passphrase))).toMatch(
        /^(not_an_archive|wrong_passphrase)$/,
      );
    },
  );
  await fc.assert(refuses, { seed: 6, numRuns: 100 });
});
