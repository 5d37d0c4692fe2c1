import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, globSync, readFileSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pinnedNode, pinnedNodeDir } from './node-runtime.js';
import { root } from './shell.js';

export const bundledGitDir = 'node_modules/dugite/git';

// Node, git and the sandboxes cannot read an asar. These keep their places under `appRoot`.
const APP_FILES = [
  'package.json',
  'LICENSE',
  'bin',
  'out/main',
  'out/helpers',
  'out/drift.json',
  'out/renderer/*.md',
  'resources/icons/*.png',
  'resources/image',
  bundledGitDir,
];
// npm installs agents' adapters.
const NODE_FILES = [
  'bin/{node,node.exe,npm,npm.cmd,npx,npx.cmd}',
  'lib/node_modules/npm',
  'LICENSE',
];

/** @type {(patterns: string[], from: string, to: string) => void} */
function copy(patterns, from, to) {
  for (const path of globSync(patterns, { cwd: from })) {
    cpSync(join(from, path), join(to, path), { recursive: true, verbatimSymlinks: true });
  }
}

/**
 * conda-forge's Node is many libraries, each with a licence of its own.
 * @param {string} target
 */
function copyCondaLibraries(target) {
  const linked = execFileSync('ldd', [realpathSync(pinnedNode)], { encoding: 'utf8' });
  for (const library of linked.match(/(?<==> ).*\/bin\/\.\.\/lib\/.*(?= \(0x)/g) ?? []) {
    cpSync(realpathSync(library), join(target, 'lib', basename(library)));
  }
  for (const record of globSync('conda-meta/*.json', { cwd: pinnedNodeDir })) {
    const { name, link } = JSON.parse(readFileSync(join(pinnedNodeDir, record), 'utf8'));
    copy(['*'], join(link.source, 'info', 'licenses'), join(target, 'licenses', name));
  }
}

/** @param {import('electron-builder').AfterPackContext} context */
export function placeUnpackedFiles({ packager, appOutDir }) {
  const appRoot = join(packager.getResourcesDir(appOutDir), 'app.asar.unpacked');
  const node = join(appRoot, '.runtime', 'node');
  copy(APP_FILES, root, appRoot);
  copy(NODE_FILES, pinnedNodeDir, node);
  if (existsSync(join(pinnedNodeDir, 'conda-meta'))) copyCondaLibraries(node);
}
