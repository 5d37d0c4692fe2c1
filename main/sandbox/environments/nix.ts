import { readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Problem } from '../../platform/problem.ts';
import { nixPrefix } from './argv.ts';
import type { CheckContext, CheckFailure } from './types.ts';
import {
  type Environment,
  type Parts,
  provisionProblem,
  type Stage,
  succeeded,
  type Tree,
} from './environment.ts';
import { type Nix, type NixBox, PrivateStore } from './nix-store.ts';
import { LARGEST_FLAKE_FILE_BYTES, lockRef } from '../../protocol/declaration.ts';

// The attestation names the base's lock file, so it would be untrue of a run under another.
const LOCK_CHANGED: CheckFailure = {
  reason: {
    code: 'checks_failed',
    sentence: 'The work changed flake.lock, which pins the checks.',
  },
  argv: ['nix', 'develop'],
  exitCode: 1,
  outputTail: "The checks run only under the base commit's flake.lock. Restore that file.",
};

export function flakeEnvironment(
  nix: Nix,
  { flakePath, devshell, envRef }: { flakePath: string; devshell: string; envRef: string },
  parts: Parts,
): Environment {
  const store = new PrivateStore(nix, parts);

  function develop(box: NixBox): Stage['run'] {
    const [, ...prefix] = nixPrefix(box.workDir, flakePath, devshell);
    return (step, onOutput) => box.run({ ...step, argv: [...prefix, ...step.argv] }, onOutput);
  }

  /** No process runs in the box meanwhile, so the file that is examined is the one that is read. */
  async function isPinned({ hostDir }: NixBox): Promise<boolean> {
    const path = join(await realpath(hostDir), flakePath, 'flake.lock');
    if ((await realpath(path).catch(() => undefined)) !== path) return false;
    const file = await stat(path);
    if (!file.isFile() || file.size > LARGEST_FLAKE_FILE_BYTES) return false;
    return lockRef(await readFile(path)) === envRef;
  }

  /** Nix exits with 1 for its own troubles too, so they are met here, before any check. */
  async function enter(box: NixBox, { deadline, signal, onOutput }: CheckContext): Promise<void> {
    const timeoutMs = deadline - parts.clock.now();
    const step = { argv: ['true'], posture: 'provision' as const, timeoutMs, signal };
    const result = await develop(box)(step, onOutput);
    if (!succeeded(result)) {
      const launched = result.ending.cause !== 'launch_failed';
      const code = launched ? 'provision_command_failed' : 'backend_unavailable';
      throw provisionProblem(code, "Nix could not build the flake's shell.", result, parts);
    }
    if (await isPinned(box)) return;
    throw new Problem('env_unresolvable', "The flake's lock file does not pin all of its inputs.");
  }

  async function stage(tree: Tree, context: CheckContext): Promise<Stage> {
    const box = await store.open(tree, context.onRefused);
    try {
      const fault = (await isPinned(box)) ? undefined : LOCK_CHANGED;
      if (!fault) await enter(box, context);
      const net = nix.cutsNetwork ? 'denied' : 'open';
      return { net, fault, run: develop(box), close: () => box.close() };
    } catch (error) {
      await box.close();
      throw error;
    }
  }

  return {
    provision: async (base, context) => (await stage(base, context)).close(),
    stage,
    close: () => store.close(),
  };
}
