import { parse } from 'smol-toml';
import * as z from 'zod/mini';
import { messageOf, Problem } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import { sha256Hex } from './hashes.ts';

export const DECLARATION_PATH = '.maxplayer/checks.toml';
export const LARGEST_DECLARATION_BYTES = 65_536;
export const LARGEST_FLAKE_FILE_BYTES = 16 * 1024 * 1024;

export type DeclaredEnv =
  | { kind: 'nix-flake'; flakePath: string; devshell: string }
  | { kind: 'container-image'; image: string };

export interface Declaration {
  env: DeclaredEnv;
  prepare: string[][];
  commands: string[][];
  timeoutSecs: number;
}

const PINNED_IMAGE = /^(?!-)[a-z0-9._/-]+@sha256:[0-9a-f]{64}$/;

function isInnerPath(path: string): boolean {
  if (path === '.') return true;
  if (/\\|^[a-z]:/i.test(path)) return false;
  return path.split('/').every((segment) => !['', '.', '..'].includes(segment));
}

const word = z
  .string('must be text')
  .check(z.refine((text) => !text.includes('\0'), 'holds a NUL'));
const argv = z
  .array(word, 'must be a list of words, like ["npm", "test"]')
  .check(z.refine(([program]) => Boolean(program), 'must name a program'));
const steps = z.array(argv, 'must be a list of commands, like [["npm", "test"]]');
const SECONDS = 'must be a whole number above 0';
const table = <Shape extends z.core.$ZodLooseShape>(shape: Shape) =>
  z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `has the unknown key ${issue.keys[0]}`
        : 'must be a table',
  });

// Integers are read as bigints, so that `schema = 1.0` is not taken for `schema = 1`.
const schema = table({
  schema: z.literal(1n, 'must be 1'),
  env: z.discriminatedUnion(
    'kind',
    [
      table({
        kind: z.literal('nix-flake'),
        flake_path: z._default(
          word.check(z.refine(isInnerPath, 'must be "." or a plain path inside the repository')),
          '.',
        ),
        devshell: z._default(word.check(z.minLength(1, 'must not be empty')), 'default'),
      }),
      table({
        kind: z.literal('container-image'),
        image: word.check(
          z.regex(PINNED_IMAGE, 'must be name@sha256:<digest>, with no tag or port'),
        ),
      }),
    ],
    'must be given, with the kind "nix-flake" or "container-image"',
  ),
  checks: table({
    prepare: steps,
    commands: steps.check(z.minLength(1, 'must hold at least one command')),
    timeout_secs: z.bigint(SECONDS).check(z.gte(1n, SECONDS)),
  }),
});

export function invalidDeclaration(fault: string): Problem<'declaration_invalid'> {
  return new Problem('declaration_invalid', `The base's ${DECLARATION_PATH} ${oneLine(fault)}.`);
}

/** §9.1: any defect is an error, and never means "no checks". */
export function parseDeclaration(bytes: Uint8Array): Declaration {
  if (bytes.length === 0) throw invalidDeclaration('is empty');
  if (bytes.length > LARGEST_DECLARATION_BYTES) {
    throw invalidDeclaration(`is larger than ${LARGEST_DECLARATION_BYTES} bytes`);
  }
  const parsed = schema.safeParse(readToml(bytes));
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw invalidDeclaration(`is not valid: ${issue?.path.join('.') || 'it'} ${issue?.message}`);
  }
  const { env, checks } = parsed.data;
  return {
    env:
      env.kind === 'nix-flake'
        ? { kind: env.kind, flakePath: env.flake_path, devshell: env.devshell }
        : env,
    prepare: checks.prepare,
    commands: checks.commands,
    timeoutSecs: Number(checks.timeout_secs),
  };
}

function readToml(bytes: Uint8Array): unknown {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return parse(text, { integersAsBigInt: true });
  } catch (error) {
    const { line } = error as { line?: number };
    const [cause] = messageOf(error).split('\n');
    throw invalidDeclaration(line ? `is not TOML (line ${line}): ${cause}` : 'is not UTF-8 text');
  }
}

/** How an attestation names a flake's lock file. */
export function lockRef(lock: Uint8Array): string {
  return `sha256:${sha256Hex(lock)}`;
}
