import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'smol-toml';
import { onTestFinished } from 'vitest';
import { testImage } from '../../e2e/support/test-image.ts';
import { systemClock } from '../common/clock.ts';
import { testSeat } from '../sandbox/sandbox.fixture.ts';
import { DECLARATION_PATH } from './declaration.ts';
import { createChecks } from './runner.ts';

export const TREE = 'b'.repeat(40);
export const JOB_HASH = 'a'.repeat(64);
const SYSTEM = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-linux`;

/** A flake with no inputs. `more` is further attributes of its shell. */
export function flakeFiles({ dir = '.', shell = 'default', more = '' } = {}) {
  return {
    [join(dir, 'flake.nix')]: `{ outputs = { self }: { devShells.${SYSTEM}.${shell} = derivation {
      name = "shell"; system = "${SYSTEM}"; builder = "/bin/bash"; outputs = ["out"]; ${more} }; }; }`,
    [join(dir, 'flake.lock')]: '{"nodes":{"root":{}},"root":"root","version":7}\n',
  };
}

/** The test image, by digest. */
export async function pinnedTestImage() {
  const args = ['image', 'inspect', '--format={{index .RepoDigests 0}}', await testImage()];
  return execFileSync('podman', args, { encoding: 'utf8' }).trim();
}

/** A step given as text is a shell line. */
export function declare(env, { prepare = [], commands, timeout_secs = 80 }) {
  const argvs = (steps) => steps.map((step) => (Array.isArray(step) ? step : ['sh', '-c', step]));
  const checks = { prepare: argvs(prepare), commands: argvs(commands), timeout_secs };
  return { [DECLARATION_PATH]: stringify({ schema: 1, env, checks }) };
}

/** A value is a file's text, or a function that makes the entry at the path it is given. */
export function filesOf(files) {
  return {
    has: async (path) => Object.keys(files).some((name) => `${name}/`.startsWith(`${path}/`)),
    read: async (path) => (typeof files[path] === 'string' ? Buffer.from(files[path]) : undefined),
    async exportTo(dir) {
      for (const [name, entry] of Object.entries(files)) {
        fs.mkdirSync(dirname(join(dir, name)), { recursive: true });
        if (typeof entry === 'string') fs.writeFileSync(join(dir, name), entry);
        else entry(join(dir, name));
      }
    },
  };
}

export function testChecks(sandboxKeys = {}, { env, network, clock = systemClock } = {}) {
  const seat = testSeat(sandboxKeys, { env: { HOME: process.env.HOME, ...env }, clock });
  const checks = createChecks({ ...seat.context, sandbox: seat.sandbox, network });
  const stop = new AbortController();
  let output = '';
  const context = {
    deadline: clock.now() + 85_000,
    signal: stop.signal,
    onOutput: (chunk) => (output += chunk),
  };

  /** Its `run` checks the base with some files changed. */
  async function open(base) {
    const suite = await checks.open('msn_test', filesOf(base), context);
    onTestFinished(() => suite?.close());
    const run = (changes = {}) =>
      suite.run({ tree: TREE, jobHash: JOB_HASH, ...filesOf({ ...base, ...changes }) }, context);
    return suite && { ...suite, run };
  }
  return { ...seat, checks, stop, open, output: () => output };
}
