import { mkdir, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withoutModelKeys } from '../model-key-variables.ts';
import { findProgram } from '../find-program.ts';
import { scratchDir } from '../scratch-dir.ts';
import { nodeRuntime } from '../../platform/app-files.ts';
import { removeFolder } from '../../platform/folders.ts';
import { Problem } from '../../platform/problem.ts';
import { runProgram } from '../../platform/process.ts';
import { createSandbox } from '../create-sandbox.ts';
import type { Sandbox } from '../sandbox.ts';
import type { CheckContext } from './types.ts';
import {
  exportToScratch,
  follow,
  type Parts,
  provisionProblem,
  type Step,
  type StepResult,
  succeeded,
  type Tree,
} from './environment.ts';

const SETUP_TIMEOUT_MS = 120_000;
const TRIAL_BUILD =
  'derivation { name = "trial"; system = builtins.currentSystem; builder = "/bin/sh"; args = ["-c" ": > $out"]; }';

/**
 * How a job gets a store of its own. The built-in sandbox mounts one at /nix. Under a launcher Nix
 * must do that itself, or else use another path, for which binary caches hold nothing.
 */
type StoreKind = 'mounted' | 'chroot' | 'relocated';

export interface Nix {
  program: string;
  sandbox: Sandbox;
  storeKind: StoreKind;
  cutsNetwork: boolean;
}

export interface NixBox {
  hostDir: string;
  workDir: string;
  /** The step's argv is what follows `nix`. */
  run(step: Step, onOutput?: CheckContext['onOutput']): Promise<StepResult>;
  close(): Promise<void>;
}

/** Offers Nix only if a trial build really works in a sandbox, with a store of its own. */
export async function findNix(parts: Parts): Promise<Nix> {
  const found = process.platform === 'linux' && (await findProgram('nix', parts.env));
  if (!found) {
    throw new Problem('backend_unavailable', 'Flake checks need Nix on Linux.', {
      fix: 'Install it, for example with: sudo apt-get install nix-bin',
    });
  }
  const sandbox = sandboxForFlakes(parts);
  const program = await realpath(found);
  const cutsNetwork = !(await sandbox.unenforced()).includes('network');
  const tryStore = async (storeKind: StoreKind) => {
    const nix = { program, sandbox, storeKind, cutsNetwork };
    await trial(new PrivateStore(nix, parts), parts);
    return nix;
  };
  if (sandbox.mode === 'builtin') return tryStore('mounted');
  return tryStore('chroot').catch(() => tryStore('relocated'));
}

/** A flake is a stranger's program, and neither `none` nor the job image can hold Nix. */
function sandboxForFlakes(parts: Parts): Sandbox {
  const { sandbox, config } = parts;
  if (sandbox.mode === 'builtin' || sandbox.mode === 'launcher') return sandbox;
  const builtin = () => ({
    ...config(),
    sandbox: { ...config().sandbox, mode: 'builtin' as const },
  });
  return createSandbox({ ...parts, config: builtin });
}

async function trial(store: PrivateStore, parts: Parts): Promise<void> {
  try {
    const box = await store.open({ async exportTo() {} });
    const argv = ['build', '--no-link', '--impure', '--expr', TRIAL_BUILD];
    const result = await box
      .run({ argv, posture: 'checks', timeoutMs: SETUP_TIMEOUT_MS })
      .finally(() => box.close());
    if (succeeded(result)) return;
    throw provisionProblem('backend_unavailable', 'Nix fails in the sandbox.', result, parts);
  } finally {
    await store.close();
  }
}

/** One job's Nix store. It lasts from provisioning to the last run, and is never the host's. */
export class PrivateStore {
  readonly #nix: Nix;
  readonly #parts: Parts;
  #root: string | undefined;

  constructor(nix: Nix, parts: Parts) {
    this.#nix = nix;
    this.#parts = parts;
  }

  async open(tree: Tree, onRefused?: CheckContext['onRefused']): Promise<NixBox> {
    const { sandbox, program, storeKind } = this.#nix;
    const { home, config } = this.#parts;
    const root = this.#root ?? (await this.#create());
    const hostDir = await exportToScratch(tree, home);
    const nixDir = storeKind === 'mounted' ? join(root, 'nix') : undefined;
    const box = await sandbox
      .open({ id: 'checks', hostDir, nixDir, onRefused })
      .catch(async (error) => {
        await removeFolder(hostDir);
        throw error;
      });
    return {
      hostDir,
      workDir: box.workDir,
      async run({ argv, posture, timeoutMs, signal }, onOutput) {
        const job = await box.spawn({
          argv: [program],
          trusted: true,
          untrustedArgs: argv,
          env: { ...withoutModelKeys(config().sandbox.forward_env), ...settings(storeKind, root) },
          network: posture === 'checks' ? 'none' : 'policy',
          timeoutMs,
          signal,
        });
        job.stdin.end();
        return follow(job, onOutput);
      },
      close: () => box.close().finally(() => removeFolder(hostDir)),
    };
  }

  async close(): Promise<void> {
    if (this.#root) await removeFolder(this.#root);
  }

  async #create(): Promise<string> {
    const { home, env } = this.#parts;
    const { program, storeKind } = this.#nix;
    // A launcher hides the seat's home.
    const root = await scratchDir(home, storeKind === 'mounted' ? home.workDir : tmpdir());
    this.#root = root;
    await mkdir(join(root, 'nix'));
    // The private store hides the host's, so what must run from that one is copied in.
    const own = [program, await realpath(nodeRuntime())].filter((path) => path.startsWith('/nix/'));
    if (storeKind === 'mounted' && own.length > 0) {
      const copy = ['--extra-experimental-features', 'nix-command', 'copy', '--no-check-sigs'];
      const options = { env, timeout: SETUP_TIMEOUT_MS };
      await runProgram(program, [...copy, '--to', root, ...own], options);
    }
    return root;
  }
}

function settings(kind: StoreKind, root: string): Record<string, string> {
  const stores = {
    mounted: 'local',
    chroot: `local?root=${root}`,
    relocated: `local?store=${root}/nix/store&state=${root}/nix/var&log=${root}/nix/log`,
  };
  const lines = [
    'experimental-features = nix-command flakes',
    `store = ${stores[kind]}`,
    // Nix's own sandbox cannot start inside ours. Under `chroot` it is always on, and shows these.
    'sandbox = false',
    'sandbox-paths = /bin? /usr? /lib? /lib64?',
    'build-users-group =',
    'flake-registry =',
    // Seeing no interface but loopback, Nix would stop using caches, which the proxy can reach.
    'substitute = true',
    'download-attempts = 2',
  ];
  return { NIX_CONFIG: lines.join('\n') };
}
