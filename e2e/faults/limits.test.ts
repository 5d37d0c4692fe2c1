import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createLog, logFile } from '../../main/platform/log.ts';
import { isGenuine } from '../../main/protocol/events.ts';
import { readDestination, tidyToken } from '../../main/wallet/pasted.ts';
import { testKey } from '../support/practice.ts';
import { tempDir } from '../support/temp.ts';

test('an event counts up to 512 KiB, and not beyond', () => {
  const { signer } = testKey();
  const of = (kib) =>
    signer.sign({ kind: 1, tags: [], created_at: 1, content: 'x'.repeat(kib * 1024) });
  expect([511, 512].map(of).map(isGenuine)).toEqual([true, false]);
});

test('a paste past its limit is refused, and the limit is named', () => {
  expect(() => tidyToken(`cashuB${'a'.repeat(500_000)}`)).toThrow('over 500,000 characters');
  expect(() => readDestination(`lnbc1${'a'.repeat(8000)}`)).toThrow('over 8,000 characters');
});

test('the log keeps two files of about 5 MiB, however much is written', () => {
  const dir = tempDir();
  const log = createLog(String, [logFile(join(dir, 'log'))]);
  for (let line = 0; line < 3000; line++) log.info('語'.repeat(2100));
  expect(readdirSync(dir)).toEqual(['log', 'log.1']);
  for (const name of readdirSync(dir)) {
    expect(statSync(join(dir, name)).size).toBeLessThan(5.1 * 2 ** 20);
  }
});

test('a log file that cannot be written costs the other outputs no line', () => {
  const path = join(tempDir(), 'boxseat.log');
  // Unlike a file's mode, a folder in its place also stops root.
  mkdirSync(path);
  const lines = [];
  createLog(String, [logFile(path), (line) => lines.push(line)]).warn('The disk is full.');
  expect(lines).toEqual([expect.stringMatching(/ warn The disk is full\.\n$/)]);
});
