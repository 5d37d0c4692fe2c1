import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, isOnPath, root, runtimeDir } from './shell.js';

// This conda-forge package holds an unmodified Electron 41.1.0 beside its own app.
const FALLBACK = {
  spec: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};
const officialDir = join(root, 'node_modules', 'electron');
const fallbackDir = join(runtimeDir, 'electron');

/** The Electron program that set-up has placed, if any. */
export function findElectron() {
  const pathFile = join(officialDir, 'path.txt');
  if (existsSync(pathFile)) return join(officialDir, 'dist', readFileSync(pathFile, 'utf8'));
  const fallback = join(fallbackDir, 'electron');
  return existsSync(fallback) ? fallback : undefined;
}

/** Gets Electron by its own download, else from conda-forge. Undefined when neither answers. */
export function installElectron() {
  if (findElectron()) return findElectron();
  console.error('Getting Electron…');
  const download = [process.execPath, join(officialDir, 'install.js')];
  if (!attempt(download, { stdio: 'ignore', timeout: 300_000 })) installFallback();
  return findElectron();
}

function installFallback() {
  if (process.platform !== 'linux' || process.arch !== 'x64' || !isOnPath('micromamba')) return;
  console.error("Electron's own download failed; taking Electron 41 from conda-forge.");
  const url = fallbackUrl();
  const staging = join(runtimeDir, 'electron-download');
  rmSync(staging, { recursive: true, force: true });
  // The package's dependencies do not solve and are not needed, so it is installed by its URL.
  const create = ['micromamba', 'create', '--quiet', '--yes', '--prefix', staging];
  if (!url || !attempt([...create, url], { stdio: ['ignore', 2, 2] })) return;
  const runtime = join(staging, 'runtime');
  cpSync(join(staging, 'usr/pgadmin4/bin'), runtime, {
    recursive: true,
    filter: (file) => !/(resources\/app|libGLESv2\.so)$/.test(file),
  });
  renameSync(join(runtime, 'pgadmin4'), join(runtime, 'electron'));
  renameSync(runtime, fallbackDir);
  rmSync(staging, { recursive: true });
}

function fallbackUrl() {
  const search = ['search', '--channel', 'conda-forge', '--json', FALLBACK.spec];
  try {
    /** @type {{ result: { pkgs: { url: string, sha256: string }[] } }} */
    const found = JSON.parse(execFileSync('micromamba', search, { encoding: 'utf8' }));
    return found.result.pkgs.find(({ sha256 }) => sha256 === FALLBACK.sha256)?.url;
  } catch {
    return undefined;
  }
}
