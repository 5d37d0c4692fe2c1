import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempDir } from '../../e2e/support/temp.ts';
import { findOnPath } from './programs.ts';

test('on Windows npm is npm.cmd, and not the shell script beside it', () => {
  const bin = tempDir();
  for (const file of ['npm', 'npm.cmd', 'node.cmd', 'node.exe'])
    writeFileSync(join(bin, file), '', { mode: 0o755 });
  expect(findOnPath('npm', bin, 'win32')).toBe(join(bin, 'npm.cmd'));
  expect(findOnPath('node', bin, 'win32')).toBe(join(bin, 'node.exe'));
  expect(findOnPath('npm', bin, 'linux')).toBe(join(bin, 'npm'));
});
