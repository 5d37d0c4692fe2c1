import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tempDir } from '../../e2e/support/temp.ts';
import { writeFiles } from '../../e2e/fixtures/delivery.fixture.ts';
import { runProgramSync } from '../platform/process.ts';
import { explainFailure } from './git-failure.ts';
import { git, gitStream, gitText } from './git.ts';

const shell = (script, options) =>
  gitText(['run'], { ...options, config: { 'alias.run': `!${script}` } });

test("git gets neither the operator's variables nor their config", async () => {
  const home = tempDir();
  writeFiles(home, { '.gitconfig': '[user]\nname = planted' });
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('HOME', home);
  vi.stubEnv('GIT_CONFIG_GLOBAL', join(home, '.gitconfig'));
  vi.stubEnv('MODEL_KEY', 'planted');
  const seen = await shell('env; git config --list');
  expect(seen).toContain('core.hookspath');
  expect(seen).not.toContain('planted');
});

test('the deadline ends git', async () => {
  await expect(shell('sleep 600 & wait', { timeoutMs: 100 })).rejects.toMatchObject({
    code: 'git_timeout',
  });
});

test('ending git ends its children', async () => {
  const stop = new AbortController();
  const config = { 'alias.run': '!sleep 600 & echo $!; wait' };
  const output = gitStream(['run'], { config, signal: stop.signal });
  const pid = Number((await output.next()).value);
  stop.abort(new Error('Stopped'));
  await expect(output.next()).rejects.toThrow('Stopped');
  const state = () => runProgramSync('ps', ['-o', 'stat=', '-p', `${pid}`], { reject: false });
  await expect.poll(() => state().stdout).toMatch(/^(Z.*)?$/);
});

test('endless output is cut or refused', async () => {
  expect(await shell('yes', { maxBytes: 4, truncate: true })).toBe('y\ny');
  await expect(shell('yes', { maxBytes: 4 })).rejects.toMatchObject({ code: 'git_output_limit' });
});

test("git's own words are kept for the operator, and name no folder of this computer", async () => {
  await expect(git(['log'], { gitDir: tempDir() })).rejects.toMatchObject({
    message: "Git could not read or write the job's files.",
    fix: "git log said: fatal: not a git repository: '…'",
  });
});

test.each([
  ['fatal: write error: No space left on device\n', 'disk_full'],
  ["error: couldn't write 'refs/heads/a.lock'\n", 'disk_full'],
  ['error: unable to write file a: Permission denied\n', 'git_failed'],
  ['remote: fatal: No space left on device\n', 'git_failed'],
])('%j means %s', (stderr, code) => {
  expect(explainFailure(['fetch'], stderr).code).toBe(code);
});
