import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, isOnPath, onWindows, run, runtimeDir } from './shell.js';

const PINNED_NODE = '24.16.0';
const PINNED_NPM = '11.19.1';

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

/** A desktop session's PATH may lack the Node that built the app, so `nodeRuntime` reads this. */
export function recordNode() {
  mkdirSync(runtimeDir, { recursive: true });
  writeFileSync(join(runtimeDir, 'node-path'), process.execPath);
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
  if (process.platform !== 'linux' || !isOnPath('micromamba')) return false;
  const create = ['micromamba', 'create', '--quiet', '--yes', '--prefix', dir];
  const source = ['--channel', 'conda-forge', '--override-channels', `nodejs=${PINNED_NODE}`];
  return attempt([...create, ...source], { stdio: ['ignore', 2, 2] });
}

/** @param {string} dir */
function fromNpm(dir) {
  const platform = onWindows ? 'win' : process.platform;
  const prefix = `${platform}-${process.arch}` === 'darwin-arm64' ? 'node-bin' : 'node';
  const name = `${prefix}-${platform}-${process.arch}`;
  // `npm install --global` passes its setting on to its scripts.
  const flags = ['--no-save', '--ignore-scripts', '--no-audit', '--no-fund', '--global=false'];
  const install = ['npm', 'install', ...flags, '--prefix', dir];
  run([...install, `${name}@${PINNED_NODE}`, `npm@${PINNED_NPM}`], { stdio: ['ignore', 2, 2] });
  for (const part of ['bin', 'LICENSE']) {
    const source = join(dir, 'node_modules', name, part);
    if (existsSync(source)) renameSync(source, join(dir, part));
  }
  mkdirSync(join(dir, 'lib/node_modules'), { recursive: true });
  renameSync(join(dir, 'node_modules/npm'), join(dir, 'lib/node_modules/npm'));
  for (const command of ['npm', 'npx']) {
    const [script, link] = [
      `../lib/node_modules/npm/bin/${command}-cli.js`,
      join(dir, 'bin', command),
    ];
    if (onWindows) writeFileSync(`${link}.cmd`, `@"%~dp0node.exe" "%~dp0${script}" %*\r\n`);
    else symlinkSync(script, link);
  }
  rmSync(join(dir, 'node_modules'), { recursive: true });
}
