import { join } from 'node:path';
import { expect, test } from 'vitest';
import { managers, plant } from '../../../e2e/fixtures/operator-home.fixture.ts';
import { testSeat } from '../../../e2e/fixtures/sandbox.fixture.ts';
import { lacks } from '../../../e2e/support/needs.ts';
import { runCheck } from './run.ts';
import { toolchainChecks } from './toolchain-checks.ts';

const withoutNix = {
  start: async () => {},
  whyUnavailable: (kind) =>
    kind === 'nix-flake' ? { sentence: 'Nix is not installed.', fix: 'Install it.' } : undefined,
};

test.skipIf(lacks({ bwrap: 'bubblewrap', python3: 'python3' }))(
  'each toolchain builds a program, and one that works only on the host is named with its fix',
  async () => {
    const { sandbox, context, user, config } = testSeat();
    plant(user, {
      ...managers(user).rustup.files,
      '.rustup/toolchains/stable/bin/cargo': `#!/bin/sh\nexec ${user}/elsewhere/cargo "$@"\n`,
      'elsewhere/cargo': '#!/bin/sh\n[ "$1" = run ] && echo 42 || echo cargo 1.2.3\n',
    });
    context.env.PATH = `${join(user, '.cargo/bin')}:/usr/bin:/bin`;
    async function row(wanted) {
      const checks = await toolchainChecks(sandbox.toolchains, withoutNix);
      const check = checks.find(({ id }) => id === wanted);
      return check && runCheck(check, (text) => text);
    }

    expect((await row('toolchain system-python')).detail).toMatch(
      /^Python 3\.\d+\.\d+ built and ran/,
    );
    expect(await row('toolchain rustup')).toMatchObject({
      status: 'warn',
      detail: expect.stringMatching(/^Rust does not work in the sandbox: .*elsewhere\/cargo/),
      fix: expect.stringContaining('add the folder that it needs'),
      remedy: 'edit_toolchains',
    });
    expect(await row('capabilities')).toMatchObject({
      status: 'warn',
      detail: 'The seat advertises node and python. Offers that ask for rust are skipped.',
    });
    expect((await row('check environments')).detail).toBe(
      'Offers with checks in Nix flakes are skipped: Nix is not installed. Install it. Checks declared in container images can run.',
    );

    config.toolchains.folders = ['~/elsewhere'];
    expect((await row('toolchain rustup')).detail).toMatch(/^Rust 1\.2\.3 built and ran/);
    expect((await row('capabilities')).detail).toBe('The seat advertises node, python, and rust.');
    config.toolchains.off = ['rustup'];
    expect(await row('toolchain rustup')).toBeUndefined();
  },
);
