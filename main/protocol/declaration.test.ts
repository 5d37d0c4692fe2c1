import * as fc from 'fast-check';
import { stringify } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { sharedJson } from '../../e2e/support/needs.ts';
import { hasDigest, nixPrefix, registryOf } from '../sandbox/environments/argv.ts';
import { lockRef, parseDeclaration } from './declaration.ts';

const IMAGE = `registry.test/node@sha256:${'a'.repeat(64)}`;
const GOOD = `schema = 1
[env]
kind = "nix-flake"
[checks]
prepare = [["npm", "ci"]]
commands = [["npm", "test"]]
timeout_secs = 900
`;
const parse = (text) => parseDeclaration(Buffer.from(text));
const withEnv = (env) => GOOD.replace('kind = "nix-flake"', stringify(env));

test('[9.1 declaration accepts] a whole declaration, however an editor saved it', () => {
  const expected = {
    env: { kind: 'nix-flake', flakePath: '.', devshell: 'default' },
    prepare: [['npm', 'ci']],
    commands: [['npm', 'test']],
    timeoutSecs: 900,
  };
  expect(parse(GOOD)).toEqual(expected);
  expect(parse(`\uFEFF${GOOD.replaceAll('\n', '\r\n')}`)).toEqual(expected);
  expect(parse(GOOD.padEnd(65_536, '#'))).toEqual(expected);
  const env = { kind: 'container-image', image: IMAGE };
  expect(parse(withEnv(env)).env).toEqual(env);
});

test.each([
  ['', 'is empty'],
  [GOOD.padEnd(65_537, '#'), 'is larger than 65536 bytes'],
  [Buffer.from(`${GOOD}# \xff`, 'latin1'), 'is not UTF-8 text'],
  [`${GOOD}timeout_secs = 1`, 'is not TOML (line 8)'],
  ['# nothing', 'schema must be 1'],
  [GOOD.replace('= 1', '= 2'), 'schema must be 1'],
  [GOOD.replace('= 1', '= 1.0'), 'schema must be 1'],
  [`surprise = 1\n${GOOD}`, 'it has the unknown key surprise'],
  [`${GOOD}retries = 2`, 'checks has the unknown key retries'],
  [GOOD.replace('prepare', '# prepare'), 'checks.prepare must be a list of commands'],
  [GOOD.replace('[["npm", "test"]]', '[]'), 'must hold at least one command'],
  [GOOD.replace('[["npm", "test"]]', '[[]]'), 'checks.commands.0 must name a program'],
  [GOOD.replace('[["npm", "test"]]', '["npm test"]'), 'must be a list of words'],
  [GOOD.replace('"ci"', '"\\u0000"'), 'holds a NUL'],
  [GOOD.replace('900', '0'), 'timeout_secs must be a whole number above 0'],
  [GOOD.replace('900', '"900"'), 'timeout_secs must be a whole number above 0'],
  [withEnv({ kind: 'vm' }), 'with the kind "nix-flake" or "container-image"'],
  [withEnv({ kind: 'nix-flake', image: IMAGE }), 'env has the unknown key image'],
  [withEnv({ kind: 'nix-flake', flake_path: 'a//b' }), 'env.flake_path must be'],
  [withEnv({ kind: 'nix-flake', flake_path: 'a\\b' }), 'env.flake_path must be'],
  [withEnv({ kind: 'container-image' }), 'env.image must be text'],
  [withEnv({ kind: 'container-image', image: `--${IMAGE}` }), 'env.image must be name@'],
  [withEnv({ kind: 'container-image', image: `a:5000/${IMAGE}` }), 'no tag or port'],
  [withEnv({ kind: 'container-image', image: `${IMAGE}\n` }), 'env.image must be name@'],
])('[9.1 declaration refuses] defect %#', (text, sentence) => {
  expect(() => parse(text)).toThrow(sentence);
});

test('a damaged declaration gives a whole one or a one-line refusal, and nothing else', async () => {
  const edit = fc.tuple(
    fc.nat(GOOD.length),
    fc.nat(12),
    fc.oneof(
      fc.uint8Array({ maxLength: 4 }),
      fc.constantFrom('[', '"', '{}', '\n', '[]', '-1', '__proto__.a=1\n', '['.repeat(20_000)),
    ),
  );
  const damage = (bytes, [at, cut, put]) =>
    Buffer.concat([bytes.subarray(0, at), Buffer.from(put), bytes.subarray(at + cut)]);
  const holds = (edits) => {
    let declaration;
    try {
      declaration = parseDeclaration(edits.reduce(damage, Buffer.from(GOOD)));
    } catch (error) {
      expect(error.code).toBe('declaration_invalid');
      expect(error.message).toMatch(/^\P{Cc}{1,400}$/u);
      return;
    }
    expect(declaration.commands[0][0]).toMatch(/./s);
    expect(declaration.timeoutSecs).toBeGreaterThan(0);
  };
  const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
  await fc.assert(fc.property(edits, holds), { seed: 91, numRuns: 1500 });
});

test.each([
  ['node@sha256:a', 'docker.io', 'docker.io/library/node@sha256:a'],
  ['acme/node@sha256:a', 'docker.io', 'docker.io/acme/node@sha256:a'],
  ['localhost/node@sha256:a', 'localhost', 'localhost/node@sha256:a'],
  ['registry.test/node@sha256:a', 'registry.test', 'registry.test/node@sha256:a'],
])('%s comes from %s', (image, host, qualified) => {
  expect(registryOf(image)).toEqual({ host, qualified });
});

const vectors = sharedJson('protocol/vectors-v1.json')?.vectors;
const named = (prefix) => vectors?.filter(({ id }) => id.startsWith(prefix)) ?? [];

describe.skipIf(!vectors)('the vectors', () => {
  test.each(named('nix-prefix'))('$id', ({ input, expected }) => {
    expect(nixPrefix('.', input.flake_path, input.devshell ?? 'default')).toEqual(expected);
  });

  test.each(named('digest-mismatch'))('$id', ({ input }) => {
    expect(hasDigest(input.image, input.inspect_stdout)).toBe(false);
    expect(hasDigest(input.image, ` ${input.image}\n`)).toBe(true);
  });

  test.each(named('env-ref'))('$id', ({ input, expected }) => {
    expect(lockRef(Buffer.from(input['flake.lock']))).toBe(expected);
  });

  test.each([...named('flake-path'), ...named('image-')])('$id', ({ id, input, expected }) => {
    const env = id.startsWith('image')
      ? { kind: 'container-image', image: input }
      : { kind: 'nix-flake', flake_path: input };
    if (expected === 'accepted') expect(Object.values(parse(withEnv(env)).env)).toContain(input);
    else expect(() => parse(withEnv(env))).toThrow(/env\.(image|flake_path) must be/);
  });
});
