// How each toolchain manager arranges its files, and so which of them a job needs.
import { existsSync, globSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isWithin, realOrSame } from '../../platform/paths.ts';
import { GO_SIGN, runtimeParts } from '../file-collector.ts';
import type { Locations } from './login-shell.ts';

export interface Layout {
  name: string;
  /** If it is not the name in lower case. */
  id?: string;
  /** The folder that it is installed in. */
  root: string;
  /** What a job may read of it. `.` is all but its secrets. */
  parts: string[];
  /** Patterns for the installations inside it, each of which may hold secrets of its own. */
  nested?: string[];
  /** Further folders for PATH. */
  path?: string[];
  /** What would fail in a read-only folder. */
  hidden?: string[];
  variables?: Record<string, string | undefined>;
}

type Recogniser = (bin: string, locations: Locations, home: string) => Layout | undefined;

const has = (folder: string, name: string) => existsSync(join(folder, name));

/** Managers that give each version a folder of its own. */
const VERSION_FOLDERS = {
  nvm: /^.*\/\.?nvm\/versions\/node\/[^/]+/,
  fnm: /^.*\/node-versions\/[^/]+\/installation/,
  Volta: /^.*\/tools\/image\/(packages\/@[^/]+|[^/]+)\/[^/]+/,
  asdf: /^.*asdf[^/]*\/installs\/[^/]+\/[^/]+/,
  mise: /^.*mise[^/]*\/installs\/[^/]+\/[^/]+/,
  SDKMAN: /^.*sdkman[^/]*\/(libexec\/)?candidates\/[^/]+\/[^/]+/,
};

const versionFolder: Recogniser = (bin) => {
  for (const [name, pattern] of Object.entries(VERSION_FOLDERS)) {
    const [root] = pattern.exec(bin) ?? [];
    if (root) return { name, root, parts: ['.'], nested: ['apache-maven-*', 'gradle-*'] };
  }
  return undefined;
};

const nixProfile: Recogniser = (bin) =>
  bin.startsWith('/nix/store/') ? { name: 'Nix', root: dirname(bin), parts: [] } : undefined;

const homebrew: Recogniser = (bin) => {
  const root = /^.*(?=\/Cellar\/)/.exec(bin)?.[0] ?? dirname(bin);
  if (!has(root, 'Cellar')) return undefined;
  const certificates = ['etc/ca-certificates', 'etc/openssl@3/cert.pem'];
  return {
    name: 'Homebrew',
    root,
    parts: [...'bin sbin lib include share opt Cellar Frameworks'.split(' '), ...certificates],
    nested: ['Cellar/{maven,gradle,node,python,openjdk}*/*/{,libexec/}'],
  };
};

/** pyenv, and the managers that share its design: rbenv, nodenv, goenv and jenv. */
const pyenv: Recogniser = (bin, { PYENV_VERSION }) => {
  const root = dirname(bin);
  if (basename(bin) !== 'shims' || !has(root, 'versions')) return undefined;
  const name = /(rb|nod|go|j)env/.exec(basename(root))?.[0] ?? 'pyenv';
  return {
    name,
    root,
    parts: ['shims', 'versions', 'version', 'libexec', 'bin', 'plugins', `${name}.d`],
    nested: ['versions/*/', 'versions/*/envs/*/'],
    path: ['bin'],
    // It rewrites the shims after every `pip install`, and fails the install if it cannot.
    hidden: ['pyenv.d/exec/pip-rehash'],
    variables: { [`${name.toUpperCase()}_ROOT`]: root, ...(name === 'pyenv' && { PYENV_VERSION }) },
  };
};

const conda: Recogniser = (bin) => {
  const root = dirname(bin);
  if (!has(root, 'conda-meta')) return undefined;
  const own = ['condabin', 'go', 'compiler_compat', ...globSync('*-conda-*', { cwd: root })];
  return { name: 'conda', root, parts: [...(runtimeParts(root) ?? []), ...own] };
};

/** `npm start` puts it on PATH. */
const ownNode: Recogniser = (bin) => {
  const root = dirname(bin);
  if (!bin.endsWith('/.runtime/node/bin')) return undefined;
  return { id: 'boxseat-node', name: 'Boxseat’s own Node', root, parts: runtimeParts(root) ?? [] };
};

/** Folders where a toolchain's own installer, or its `install` command, puts programs. */
const installedPrograms: Recogniser = (bin, locations, home) => {
  const is = (folder: string) => realOrSame(folder) === bin;
  const {
    CARGO_HOME = join(home, '.cargo'),
    GOPATH = join(home, 'go'),
    BUN_INSTALL = join(home, '.bun'),
    PNPM_HOME,
  } = locations;
  const root = dirname(bin);
  if (is(join(CARGO_HOME, 'bin')) && has(bin, 'rustup')) {
    return { name: 'rustup', root, parts: ['bin'] };
  }
  // People also unpack Go itself as ~/go.
  const isGoPath = is(join(GOPATH, 'bin')) && !has(root, GO_SIGN);
  if (isGoPath && root !== home && basename(root) !== '.local') {
    return { name: 'Go', root, parts: ['bin'] };
  }
  if (is(join(BUN_INSTALL, 'bin'))) {
    return { name: 'Bun', root, parts: ['bin', 'install/global/node_modules'] };
  }
  const pnpmHome = PNPM_HOME && realOrSame(PNPM_HOME);
  if (pnpmHome && basename(pnpmHome).includes('pnpm') && isWithin(bin, pnpmHome)) {
    // Not its store, which holds every private package that the operator has installed.
    const entries = globSync(['*', '.tools'], { cwd: pnpmHome });
    const parts = entries.filter((name) => !/^(store|config|rc$)/.test(name));
    return { name: 'pnpm', root: pnpmHome, parts, nested: ['global/*/', 'nodejs/*/'] };
  }
  return undefined;
};

const RECOGNISERS = [ownNode, versionFolder, nixProfile, homebrew, pyenv, conda, installedPrograms];

/** The manager that a folder on PATH belongs to, if any. */
export function layoutOf(bin: string, locations: Locations, home: string): Layout | undefined {
  return RECOGNISERS.map((recognise) => recognise(bin, locations, home)).find(Boolean);
}

/** The compilers that rustup's programs hand over to, wherever those programs came from. */
export function rustupHome(locations: Locations, home: string): Layout | undefined {
  const { RUSTUP_HOME = join(home, '.rustup'), RUSTUP_TOOLCHAIN } = locations;
  if (!has(RUSTUP_HOME, 'toolchains')) return undefined;
  const root = realOrSame(RUSTUP_HOME);
  // Otherwise rustup prepares to install before every command, and fails in a read-only folder.
  const variables = { RUSTUP_HOME: root, RUSTUP_TOOLCHAIN, RUSTUP_AUTO_INSTALL: '0' };
  return {
    name: 'rustup',
    root,
    parts: ['toolchains', 'settings.toml', 'update-hashes'],
    variables,
  };
}

/** uv finds these on PATH. Naming their folder to it would stop it from downloading another. */
export function uvPythons(locations: Locations, home: string): Layout | undefined {
  const { XDG_DATA_HOME = join(home, '.local/share') } = locations;
  const root = realOrSame(locations.UV_PYTHON_INSTALL_DIR ?? join(XDG_DATA_HOME, 'uv/python'));
  const path = globSync('*/bin', { cwd: root }).sort((a, b) =>
    b.localeCompare(a, 'en', { numeric: true }),
  );
  return path.length > 0 ? { name: 'uv', root, parts: ['.'], nested: ['*/'], path } : undefined;
}
