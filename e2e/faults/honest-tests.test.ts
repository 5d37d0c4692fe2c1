import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '../..');
const SOURCES = ['main', 'preload', 'renderer', 'e2e', 'scripts', 'bin', 'resources'];
const inCheckout = test.runIf(existsSync(join(ROOT, '.git')));

function git(...args) {
  const { stdout, stderr } = spawnSync('git', args, { cwd: ROOT, encoding: 'utf8' });
  return stderr + stdout;
}

inCheckout('no source or fixture is ignored by git, so a clean checkout has them all', () => {
  const ignored = git('ls-files', '--others', '--ignored', '--exclude-standard', '--', ...SOURCES);
  expect(ignored.split('\n').filter((path) => !/^$|\.DS_Store$|__pycache__/.test(path))).toEqual(
    [],
  );
});

inCheckout('no test is content with just any error', () => {
  // Those files are what other projects' test runners printed.
  const paths = [...SOURCES, ':!e2e/fixtures/test-output'];
  const found = git('grep', '--untracked', '-nE', 'toThrow(Error)?\\(\\)', '--', ...paths);
  expect(found.split('\n').filter((line) => line && !line.includes('.not.toThrow'))).toEqual([]);
});
