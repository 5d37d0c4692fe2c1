import { existsSync } from 'node:fs';
import { mkdir, rename, rm, symlink } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { nodeRuntime } from '../platform/app-files.ts';
import { explainDiskError } from '../platform/files.ts';
import { KeyedQueue } from '../platform/keyed-queue.ts';
import { Problem } from '../platform/problem.ts';
import { runProgram } from '../platform/process.ts';
import { oneLine } from '../platform/text.ts';
import type { Home } from '../home/home.ts';
import type { Environment } from './providers.ts';
import { adapterDir } from './discovery.ts';
import { PRESETS } from './presets.ts';
import { findProgram } from '../sandbox/find-program.ts';

const INSTALL_TIMEOUT_MS = 15 * 60_000;
const installs = new KeyedQueue();

interface InstallOptions {
  home: Home;
  env?: Environment;
  signal?: AbortSignal;
  onOutput?: (text: string) => void;
}

/** Installs a preset's pinned adapter. A failed install leaves the earlier one in place. */
export async function installAdapter(id: string, options: InstallOptions): Promise<void> {
  const preset = PRESETS.get(id);
  if (!preset?.adapter) {
    throw new Problem('no_adapter', `Boxseat has no adapter to install for ${oneLine(id, 40)}.`, {
      fix: "Install it with its maker's own installer.",
    });
  }
  const { name, version, binaries } = preset.adapter;
  const pinned = `${name}@${version}`;
  const [program] = preset.argv;
  const target = adapterDir(options.home, program);
  const draft = `${target}.installing`;
  const remove = (folder: string) => rm(folder, { recursive: true, force: true });
  await installs.run(target, async () => {
    try {
      await remove(draft);
      await mkdir(draft, { recursive: true });
      const { code, cause } = await npmInstall(pinned, draft, options);
      const modules = join(draft, 'node_modules');
      if (code === 0 && binaries) await linkBinary(modules, program, binaries);
      if (code !== 0 || !existsSync(join(modules, '.bin', program))) {
        throw new Problem('install_failed', `npm could not install ${pinned}: ${oneLine(cause)}`, {
          fix: 'Check your connection and try again.',
        });
      }
      await remove(target);
      await rename(draft, target);
    } catch (error) {
      await remove(draft);
      throw explainDiskError(error, target);
    }
  });
}

async function npmInstall(pinned: string, dir: string, options: InstallOptions) {
  const { env = process.env, signal, onOutput } = options;
  const nodeDir = dirname(nodeRuntime());
  const npm = await findProgram('npm', env, [nodeDir]);
  if (!npm) {
    throw new Problem('npm_missing', 'Installing an adapter needs npm, which was not found.', {
      fix: 'Install Node.js, which includes it.',
    });
  }
  signal?.throwIfAborted();
  // No install script runs: this is the operator's own account, beside the seat's key.
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--save-exact'];
  const running = runProgram(npm, ['install', '--prefix', dir, ...flags, pinned], {
    cwd: dir,
    env: { ...env, PATH: [nodeDir, env.PATH ?? dirname(npm)].join(delimiter) },
    stdin: 'ignore',
    all: true,
    reject: false,
    timeout: INSTALL_TIMEOUT_MS,
    cancelSignal: signal,
  });
  running.all.on('data', (chunk) => onOutput?.(String(chunk)));
  const { exitCode, all } = await running;
  signal?.throwIfAborted();
  // Its warnings come first, and would crowd the cause out of a short message.
  const errors = all.match(/(?<=^npm (error|ERR!) ).*/gm)?.join(' ');
  return { code: exitCode, cause: errors ?? all.slice(-300) };
}

/** Does what the package's install script would have done. */
async function linkBinary(modules: string, program: string, binaries: string[]): Promise<void> {
  const link = join(modules, '.bin', program);
  const binary = binaries.find((path) => existsSync(join(modules, path)));
  await rm(link, { force: true });
  if (binary) await symlink(join('..', binary), link);
}
