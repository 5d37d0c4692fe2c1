import { expect, test } from 'vitest';
import { createRedactor } from '../platform/redact.ts';
import { createScrub } from './scrub.ts';

const scrub = createScrub(createRedactor({ secrets: ['hunter2-hunter2'] }), ['/srv/My Code/app']);

test.each([
  ["fatal: '/var/lib/x/repo' does not exist", "fatal: '[path]' does not exist"],
  ['at run (/opt/app/a.js:1:2)', 'at run ([path]'],
  ['/srv/My Code/app/src/a.ts failed', '[path]/src/a.ts failed'],
  ['cwd=/tmp/x PATH:/usr/bin cc -I/usr/include', 'cwd=[path] PATH:[path] cc -I[path]'],
  ['file:///home/ada/a.js ~/a ~ada/b', '[path] [path] [path]'],
  ['C:\\Users\\ada\\a d:/work \\\\nas\\share', '[path] [path] [path]'],
  ['\u001b[31m/etc/passwd\u001b[0m', '[path]'],
  ['key hunter2-hunter2 sk-0123456789abcdef0123', 'key [secret] [api key]'],
])('%j is scrubbed', (text, clean) => {
  expect(scrub(text)).toBe(clean);
});

test.each([
  'src/a.ts ./run ../lib café/menü.txt',
  'gate://msn_00000000abcd https://example.test/a/b',
  '3/4 passed, 1 / 2, </div> **/*.ts',
])('%j is left as it is', (text) => {
  expect(scrub(text)).toBe(text);
});
