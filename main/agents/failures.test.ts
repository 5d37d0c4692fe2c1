import { expect, test } from 'vitest';
import { runProgram } from '../platform/process.ts';
import { causeIn } from './failures.ts';

test.each([
  [
    "import('/gone/part.js')",
    /^Error \[ERR_MODULE_NOT_FOUND\]: Cannot find module '\/gone\/part.js'/,
  ],
  ["require('gone')", /^Error: Cannot find module 'gone'$/],
  ['const = 1', /^SyntaxError: /],
  [
    "console.error('Starting'); throw new Error('Missing optional dependency')",
    /^Error: Missing optional/,
  ],
])('the cause of a real crash by %s is found', async (code, cause) => {
  const { stderr } = await runProgram(process.execPath, ['-e', code], { reject: false });
  expect(causeIn(stderr)).toMatch(cause);
});

test.each([
  [
    'Traceback (most recent call last):\n  File "a.py", line 1\n    import b\nModuleNotFoundError: No module named b\n',
    'ModuleNotFoundError: No module named b',
  ],
  [
    'agent: error while loading shared libraries: libx.so\nBye\n',
    'agent: error while loading shared libraries: libx.so',
  ],
  ['Starting\nIt broke.\n', 'It broke.'],
  ['', ''],
])('the cause in %j is %j', (output, cause) => expect(causeIn(output)).toBe(cause));
