import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, isOnPath, onWindows, run, runtimeDir } from './shell.js';

const PINNED_NODE = '24.16.0';

export const pinnedNodeDir = join(runtimeDir, 'node');
export const pinnedNode = join(pinnedNodeDir, 'bin', onWindows ? 'node.exe' : 'node');

/**
 * `node:sqlite` and cashu-ts need 22.13. Keep in step with bin/boxseat.
 * @param {string} version
 */
export function isNewEnough(version) {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return major > 23 || (major === 23 && minor >= 4) || (major === 22 && minor >= 13);
}

/** Places the pinned Node in the checkout: conda-forge's build if micromamba is here, else npm's. */
export function installPinnedNode() {
  if (existsSync(pinnedNode)) return;
  console.error(`Getting Node ${PINNED_NODE}…`);
  // An interrupted download must not look like a runtime.
  const staging = join(runtimeDir, 'node-download');
  rmSync(staging, { recursive: true, force: true });
  mkdirSync(runtimeDir, { recursive: true });
  if (!fromCondaForge(staging)) fromNpm(staging);
  renameSync(staging, pinnedNodeDir);
}

/** @param {string} dir */
function fromCondaForge(dir) {
  if (onWindows || !isOnPath('micromamba')) return false;
  const create = ['micromamba', 'create', '--quiet', '--yes', '--prefix', dir];
  const source = ['--channel', 'conda-forge', '--override-channels', `nodejs=${PINNED_NODE}`];
  return attempt([...create, ...source], { stdio: ['ignore', 2, 2] });
}

/** @param {string} dir */
function fromNpm(dir) {
  const platform = onWindows ? 'win' : process.platform;
  const prefix = `${platform}-${process.arch}` === 'darwin-arm64' ? 'node-bin' : 'node';
  const name = `${prefix}-${platform}-${process.arch}`;
  const install = ['npm', 'install', '--no-save', '--ignore-scripts', '--prefix', dir];
  run([...install, `${name}@${PINNED_NODE}`], { stdio: ['ignore', 2, 2] });
  cpSync(join(dir, 'node_modules', name, 'bin'), join(dir, 'bin'), { recursive: true });
  rmSync(join(dir, 'node_modules'), { recursive: true });
}
