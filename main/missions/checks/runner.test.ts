import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fakeClock } from '../../../e2e/support/fake-clock.ts';
import { lacks } from '../../../e2e/support/needs.ts';
import { tempDir } from '../../../e2e/support/temp.ts';
import { ATTESTATION_PATH, SENTINEL_PATH } from '../../protocol/sentinel.ts';
import {
  declare,
  filesOf,
  flakeFiles,
  JOB_HASH,
  testChecks,
  TREE,
} from '../../../e2e/fixtures/checks.fixture.ts';
import { DECLARATION_PATH } from '../../protocol/declaration.ts';
import { readPinnedChecks } from './pinned.ts';
import { createSuite } from './suite.ts';

const NIX = { kind: 'nix-flake' };
const checked = (checks = { commands: ['true'] }) => ({ ...flakeFiles(), ...declare(NIX, checks) });
const read = (files) => readPinnedChecks(filesOf(files));

describe('the base', () => {
  test('[12 reserved-base accepts] reserved names elsewhere, or in a base with no checks', async () => {
    expect(await read({ [SENTINEL_PATH]: 'x' })).toBeUndefined();
    const pinned = await read({ ...checked(), [`docs/${ATTESTATION_PATH}`]: 'x' });
    expect(pinned.commands).toEqual([['sh', '-c', 'true']]);
  });

  test.each([SENTINEL_PATH, ATTESTATION_PATH, `${SENTINEL_PATH}/inside`])(
    '[12 reserved-base refuses] declared checks beside %s',
    (path) =>
      expect(read({ ...checked(), [path]: '' })).rejects.toMatchObject({ code: 'reserved_path' }),
  );

  test('[9.1 declaration refuses] a declaration that is no plain file', () =>
    expect(read({ [`${DECLARATION_PATH}/inside`]: '' })).rejects.toMatchObject({
      code: 'declaration_invalid',
    }));

  test.each(['flake.nix', 'flake.lock'])('[9.1 declaration refuses] a flake with no %s', (name) =>
    expect(read({ ...checked(), [name]: undefined })).rejects.toMatchObject({
      code: 'env_unresolvable',
      message: expect.stringContaining(name),
    }),
  );
});

describe('a run', () => {
  /** Each step takes `stepMs` on a fake clock, and ends in the next of `endings`, or else well. */
  async function runWith(checks, { endings = [], stepMs = 0, leftMs = 1e9 }) {
    const clock = fakeClock();
    const steps = [];
    const run = async ({ posture, timeoutMs }) => {
      steps.push([posture, timeoutMs]);
      clock.suspend(Math.min(stepMs, timeoutMs));
      const ending = stepMs > timeoutMs ? { cause: 'timeout' } : endings.shift();
      return { ending: ending ?? { cause: 'exit', code: 0 }, tail: '' };
    };
    const environment = { stage: async () => ({ net: 'denied', run, close() {} }) };
    const parts = { ...testChecks().context, clock };
    const suite = createSuite(await read(checked(checks)), environment, parts);
    const context = {
      deadline: clock.now() + leftMs,
      signal: new AbortController().signal,
      onOutput() {},
    };
    const outcome = suite.run({ tree: TREE, jobHash: JOB_HASH }, context);
    await clock.advance(60_000);
    return { outcome: await outcome, steps };
  }
  const threeSteps = { prepare: ['a'], commands: ['b', 'c'] };

  test('[9.1 one-timeout accepts] each step gets what is left of the one timeout', async () => {
    const { outcome, steps } = await runWith({ ...threeSteps, timeout_secs: 10 }, { stepMs: 3000 });
    expect(outcome.verdict).toBe('pass');
    expect(steps).toEqual([
      ['provision', 10_000],
      ['checks', 7000],
      ['checks', 4000],
    ]);
  });

  test('[9.1 one-timeout refuses] steps that fit only one by one', async () => {
    const { outcome } = await runWith({ ...threeSteps, timeout_secs: 8 }, { stepMs: 3000 });
    expect(outcome).toMatchObject({ verdict: 'indeterminate', reason: { code: 'check_timeout' } });
  });

  test("the job's deadline shortens the timeout, and ends the retries", async () => {
    const { steps } = await runWith(threeSteps, { stepMs: 3000, leftMs: 2000 });
    expect(steps).toEqual([['provision', 2000]]);
  });

  test('[9.3 outcome accepts] a run that was indeterminate passes or fails on a later try', async () => {
    const troubles = [
      { cause: 'limit', limit: 'memory_mb' },
      { cause: 'launch_failed', sentence: 'No.' },
    ];
    const verdictAfter = async (endings) =>
      (await runWith(threeSteps, { endings })).outcome.verdict;
    expect(await verdictAfter([...troubles])).toBe('pass');
    expect(await verdictAfter([...troubles, { cause: 'exit', code: 137 }])).toBe('fail');
  });
});

test('a computer with no backend offers none, says why, and fails a job that declares one', async () => {
  const { checks, open } = testChecks(
    { engine: 'no-such-engine' },
    { env: { PATH: tempDir(), HOME: undefined } },
  );
  await checks.start();
  expect(checks.environments()).toEqual([]);
  expect(checks.whyUnavailable('nix-flake').fix).toContain('nix-bin');
  expect(checks.whyUnavailable('container-image').sentence).toContain('no-such-engine');
  expect(checks.whyUnavailable('constructor').sentence).toContain('no check environment named');
  expect(await open({ 'README.md': '' })).toBeUndefined();
  await expect(open(checked())).rejects.toMatchObject({ code: 'backend_unavailable' });
});

describe.skipIf(lacks({ nix: 'nix-bin', bwrap: 'bubblewrap' }))('Nix', () => {
  const NO_ENGINE = { engine: 'no-such-engine' };

  test('runs the named shell of a flake in a folder, under the lock file of the base', async () => {
    const { checks, open } = testChecks(NO_ENGINE);
    await checks.start();
    expect(checks.environments()).toEqual(['nix-flake']);
    const suite = await open({
      ...flakeFiles({ dir: 'tools/ci', shell: 'lint', more: 'GREETING = "hi";' }),
      ...declare(
        { ...NIX, flake_path: 'tools/ci', devshell: 'lint' },
        { commands: ['test "$GREETING" = hi -a -d tools'] },
      ),
    });
    expect((await suite.run()).verdict).toBe('pass');
    expect(await suite.run({ 'tools/ci/flake.lock': '{}' })).toMatchObject({
      verdict: 'fail',
      outputTail: expect.stringContaining('flake.lock'),
    });
  });

  test('a shell that does not build is tried three times, and has its own class', async () => {
    const { open, output } = testChecks();
    await expect(open({ ...checked(), 'flake.nix': '{ outputs = 1 +' })).rejects.toMatchObject({
      code: 'provision_command_failed',
      message: expect.stringContaining('status 1'),
    });
    expect(output().match(/^provision: /gm)).toHaveLength(3);
  });

  test("with no sandbox for jobs, a flake still gets one, and a store that is not the host's", async () => {
    const { open, output, user } = testChecks({ mode: 'none' });
    const name = `planted-${crypto.randomUUID()}`;
    const hook = `touch /nix/store/${name} && echo wrote-its-own-store; touch ${user}/${name}`;
    await open({ ...checked(), ...flakeFiles({ more: `shellHook = "${hook}";` }) });
    expect(output()).toContain('wrote-its-own-store');
    expect([`/nix/store/${name}`, join(user, name)].filter(existsSync)).toEqual([]);
  });

  test("runs under the operator's launcher, and attests that the network was open", async () => {
    const launcher = ['bwrap', '--dev-bind', '/', '/', '--unshare-user'];
    const marked = join(tempDir(), 'marked');
    writeFileSync(marked, 'outside');
    const { open } = testChecks({
      mode: 'launcher',
      launcher: [...launcher, '--ro-bind', '/dev/null', marked],
    });
    const suite = await open(checked({ commands: [`test ! -f ${marked}`] }));
    expect((await suite.run()).attestation).toContain('\nnet: open\n');
    expect(readFileSync(marked, 'utf8')).toBe('outside');
  });
});
