import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, globSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'electron-builder';
import config from '../../electron-builder.config.js';
import manifest from '../../package.json' with { type: 'json' };
import { installElectron } from './electron-runtime.js';
import { installPinnedNode } from './node-runtime.js';
import { attempt, root, run } from './shell.js';
import { bundledGitDir } from './unpacked-files.js';

const hasBundledGit = () => existsSync(join(root, bundledGitDir, 'libexec'));

/** The bundled git needs libcurl; without it, the app uses the system's git. */
function debDependencies() {
  const git = hasBundledGit() ? 'libcurl3t64-gnutls | libcurl3-gnutls' : 'git (>= 1:2.32)';
  return [...config.deb.depends, git];
}

/** Downloads dugite's git, and says whether that worked. */
export function installBundledGit() {
  const script = join(root, 'node_modules/dugite/script/download-git.js');
  return attempt([process.execPath, script], { stdio: 'ignore', timeout: 300_000 });
}

/** This platform's installers, by electron-builder, which downloads Electron and its own tools. */
export async function buildRelease() {
  installPinnedNode();
  // The deb target insists on a homepage, and a release is built where the repository names one.
  const { GITHUB_SERVER_URL, GITHUB_REPOSITORY } = process.env;
  const homepage = GITHUB_REPOSITORY && `${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}`;
  await build({
    projectDir: root,
    publish: 'never',
    config: {
      ...config,
      deb: { ...config.deb, depends: debDependencies() },
      extraMetadata: { homepage },
    },
  });
}

/** @param {Record<string, string>} fields @param {string} separator */
function lines(fields, separator) {
  return Object.entries(fields)
    .map((field) => `${field.join(separator)}\n`)
    .join('');
}

/**
 * Lays electron-builder's `dir` output out as its own deb target would.
 * @param {string} appDir
 * @param {string} tree
 */
function layOutDeb(appDir, tree) {
  const { linux, deb } = config;
  const place = (/** @type {string} */ path) => {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    return join(tree, path);
  };
  const installDir = `/opt/${manifest.productName}`;
  renameSync(appDir, place(installDir));
  const copies = {
    [deb.afterInstall]: 'DEBIAN/postinst',
    [deb.afterRemove]: 'DEBIAN/postrm',
    [deb.appArmorProfile]: `${installDir}/resources/apparmor-profile`,
    'resources/icons/icon.svg': `usr/share/icons/hicolor/scalable/apps/${linux.executableName}.svg`,
    'resources/icons/window.png': `usr/share/icons/hicolor/128x128/apps/${linux.executableName}.png`,
    LICENSE: `usr/share/doc/${manifest.name}/copyright`,
  };
  for (const [from, to] of Object.entries(copies)) cpSync(join(root, from), place(to));
  const entry = {
    Type: 'Application',
    Name: manifest.productName,
    Comment: manifest.description,
    Exec: `${installDir}/${linux.executableName}`,
    Icon: linux.executableName,
    Categories: `${linux.category};`,
    ...linux.desktop.entry,
  };
  const entryFile = place(`usr/share/applications/${linux.executableName}.desktop`);
  writeFileSync(entryFile, `[Desktop Entry]\n${lines(entry, '=')}`);
  const kibibytes = parseInt(execFileSync('du', ['-sk', tree], { encoding: 'utf8' }));
  const control = {
    Package: manifest.name,
    Version: manifest.version,
    Architecture: process.arch === 'x64' ? 'amd64' : process.arch,
    Maintainer: linux.maintainer,
    'Installed-Size': String(kibibytes),
    Section: 'devel',
    Priority: 'optional',
    Depends: debDependencies().join(', '),
    Recommends: deb.recommends.join(', '),
    Description: manifest.description,
  };
  writeFileSync(place('DEBIAN/control'), lines(control, ': '));
}

/**
 * Makes a .deb of what is built, with the Electron that is here and no downloaded tool.
 * @param {string} output
 * @param {string[]} compression Flags for dpkg-deb.
 */
export async function buildDeb(output, compression = ['-Zzstd', '-z9']) {
  const electron = installElectron();
  if (!electron) throw new Error('Electron could not be downloaded.');
  installPinnedNode();
  const work = join(output, 'deb');
  rmSync(work, { recursive: true, force: true });
  const electronDist = dirname(electron);
  const electronVersion = readFileSync(join(electronDist, 'version'), 'utf8').trim();
  await build({
    projectDir: root,
    linux: ['dir'],
    config: {
      ...config,
      electronDist,
      electronVersion,
      directories: { ...config.directories, output: work },
    },
  });
  const [appDir = ''] = globSync('linux*unpacked', { cwd: work });
  // Electron's own welcome app, which electron-builder removes only from a copy that it downloaded.
  rmSync(join(work, appDir, 'resources', 'default_app.asar'), { force: true });
  const tree = join(work, 'tree');
  layOutDeb(join(work, appDir), tree);
  // Whatever the builder's umask was, everyone reads and only root writes.
  run(['chmod', '-R', 'u=rwX,go=rX', tree]);
  const file = join(output, `boxseat-${manifest.version}-linux-${process.arch}.deb`);
  run(['dpkg-deb', '--root-owner-group', ...compression, '--build', tree, file]);
  rmSync(work, { recursive: true });
  return file;
}
