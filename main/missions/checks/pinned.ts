import { posix } from 'node:path';
import { Problem } from '../../platform/problem.ts';
import { oneLine } from '../../platform/text.ts';
import { sha256Hex } from '../../protocol/hashes.ts';
import { RESERVED_PATHS } from '../../protocol/sentinel.ts';
import type { BaseFiles } from '../../sandbox/environments/types.ts';
import {
  type Declaration,
  DECLARATION_PATH,
  invalidDeclaration,
  LARGEST_DECLARATION_BYTES,
  LARGEST_FLAKE_FILE_BYTES,
  lockRef,
  parseDeclaration,
} from '../../protocol/declaration.ts';

/** A declaration with the digests that an attestation names. */
export interface PinnedChecks extends Declaration {
  digest: string;
  envRef: string;
}

/** §9.1. Undefined when the base declares nothing. */
export async function readPinnedChecks(base: BaseFiles): Promise<PinnedChecks | undefined> {
  if (!(await base.has(DECLARATION_PATH))) return undefined;
  const bytes = await base.read(DECLARATION_PATH, LARGEST_DECLARATION_BYTES).catch(() => undefined);
  if (!bytes) {
    throw invalidDeclaration(`is not a plain file of at most ${LARGEST_DECLARATION_BYTES} bytes`);
  }
  const declaration = parseDeclaration(bytes);
  // §12
  for (const path of RESERVED_PATHS) {
    if (!(await base.has(path))) continue;
    const sentence = `The base declares checks and holds ${path}, which belongs to the protocol.`;
    throw new Problem('reserved_path', sentence);
  }
  const { env } = declaration;
  const envRef = env.kind === 'nix-flake' ? await flakeRef(base, env.flakePath) : env.image;
  return { ...declaration, digest: sha256Hex(bytes), envRef };
}

async function flakeRef(base: BaseFiles, flakePath: string): Promise<string> {
  const read = async (name: string) => {
    const path = posix.join(flakePath, name);
    const bytes = await base.read(path, LARGEST_FLAKE_FILE_BYTES).catch(() => undefined);
    if (bytes) return bytes;
    throw new Problem('env_unresolvable', `The base declares a flake but lacks ${oneLine(path)}.`);
  };
  await read('flake.nix');
  return lockRef(await read('flake.lock'));
}
