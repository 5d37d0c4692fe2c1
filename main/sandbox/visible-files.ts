import { execFile } from 'node:child_process';
import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { appRoot, nodeRuntime } from '../platform/app-files.ts';
import { Problem } from '../platform/problem.ts';
import { isWithin } from '../platform/paths.ts';
import { mayShow } from './private-paths.ts';
import { findOnPath, interpreterOf, isFile } from './programs.ts';
import type { Command, SandboxContext } from './sandbox.ts';
import { SYSTEM_PATH } from './job-environment.ts';

export const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'];
/** Any of these beside `bin` marks an installed runtime: conda, a venv, Node, Python or a JDK. */
const RUNTIME_SIGNS = [
  'conda-meta',
  'pyvenv.cfg',
  'include/node',
  'lib/pkgconfig/python3.pc',
  'release',
];
/** Not `etc`, where package managers keep their tokens. */
const RUNTIME_PARTS = [
  'bin',
  'lib',
  'lib64',
  'libexec',
  'include',
  'share',
  'ssl',
  'conf',
  'pyvenv.cfg',
];
const PYENV_PARTS = ['shims', 'versions', 'version', 'libexec', 'bin', 'plugins', 'pyenv.d'];
const SCRIPT = /\.[cm]?[jt]s$/;
const MOST_INTERPRETERS = 4;

export interface VisibleFiles {
  /** Real files and folders, beyond the system's. */
  paths: string[];
  /** Symlinks on the way to them, each with its target. */
  links: Map<string, string>;
  /** The command, with its program found. */
  argv: string[];
  /** PATH inside. Our Node comes first, since the system's may be too old for an adapter. */
  path: string;
}

const librariesByProgram = new Map<string, Promise<string[]>>();

function librariesOf(program: string): Promise<string[]> {
  const key = `${program}:${lstatSync(program).mtimeMs}`;
  const libraries =
    librariesByProgram.get(key) ??
    promisify(execFile)('ldd', [program], { env: { PATH: SYSTEM_PATH }, timeout: 5000 }).then(
      ({ stdout }) => stdout.match(/\/.*(?= \(0x)/g) ?? [],
      () => [],
    );
  librariesByProgram.set(key, libraries);
  return libraries;
}

function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}

export const isSystemPath = (path: string) =>
  SYSTEM_FOLDERS.some((folder) => isWithin(path, folder));

/** The file that an argument names, alone or as `--flag=file`. */
export function fileNamedBy(word: string): string | undefined {
  const path = word.replace(/^--?[\w-]+=/, '');
  return isAbsolute(path) && isFile(path) ? path : undefined;
}

class Collector {
  readonly paths = new Set<string>();
  readonly links = new Map<string, string>();
  readonly programFolders = new Set<string>();
  readonly #context: SandboxContext;

  constructor(context: SandboxContext) {
    this.#context = context;
  }

  /** False if the path is missing or private. */
  show(path: string): boolean {
    if (!existsSync(path)) return false;
    const real = realpathSync(path);
    if (!mayShow(real, this.#context)) return false;
    this.#keepLinks(path);
    if (!isSystemPath(real)) this.paths.add(real);
    return true;
  }

  #keepLinks(path: string): void {
    for (const step of [path, ...ancestorsOf(path)]) {
      if (!lstatSync(step).isSymbolicLink()) continue;
      const link = join(realpathSync(dirname(step)), basename(step));
      if (this.links.has(link)) continue;
      const target = resolve(dirname(link), readlinkSync(link));
      this.links.set(link, target);
      this.#keepLinks(target);
    }
  }

  #showParts(folder: string, parts: string[]): boolean {
    if (!mayShow(folder, this.#context)) return false;
    for (const part of parts) this.show(join(folder, part));
    return true;
  }

  #showRuntime(program: string): boolean {
    const prefix = dirname(dirname(program));
    const has = (name: string) => existsSync(join(prefix, name));
    const folder = basename(dirname(program));
    if (folder === 'shims' && has('versions')) return this.#showParts(prefix, PYENV_PARTS);
    return folder === 'bin' && RUNTIME_SIGNS.some(has) && this.#showParts(prefix, RUNTIME_PARTS);
  }

  /** The package that holds a script, with the dependencies hoisted above it. */
  showPackage(script: string): void {
    const ancestors = ancestorsOf(script);
    const installed = ancestors.findLast((folder) => basename(folder) === 'node_modules');
    if (installed) return void this.show(installed);
    const root = ancestors.find((folder) => existsSync(join(folder, 'package.json')));
    // Our own scripts are single files.
    if (!root || root === appRoot || !mayShow(root, this.#context)) return;
    // Hidden entries are where a project keeps its history and its secrets.
    const entries = readdirSync(root, { withFileTypes: true });
    const plain = entries.filter((entry) => entry.name[0] !== '.' && !entry.isSymbolicLink());
    this.#showParts(
      root,
      plain.map((entry) => entry.name),
    );
    for (const folder of ancestorsOf(root)) this.show(join(folder, 'node_modules'));
  }

  async showProgram(name: string, depth = 0): Promise<string | undefined> {
    const path = `${this.#context.env.PATH ?? ''}:${SYSTEM_PATH}`;
    const found = name === 'node' ? nodeRuntime() : findOnPath(name, path);
    if (!found || !this.show(found)) return undefined;
    const real = realpathSync(found);
    if (!isSystemPath(found)) {
      this.programFolders.add(dirname(found));
      // A venv's Python is a link to the real one, and needs both.
      this.#showRuntime(join(realpathSync(dirname(found)), basename(found)));
    }
    const interpreter = interpreterOf(real);
    if (!isSystemPath(real) && !this.#showRuntime(real)) {
      this.showPackage(real);
      if (!interpreter) for (const library of await librariesOf(real)) this.show(library);
    }
    if (interpreter && depth < MOST_INTERPRETERS) await this.showProgram(interpreter, depth + 1);
    return found;
  }
}

export function refuseToShow(path: string): Problem {
  return new Problem('private_file', `${path} is missing, or is not something a job may read.`);
}

/** What a command may read of this computer, besides the system's toolchains. */
export async function visibleFiles(
  command: Command,
  context: SandboxContext,
): Promise<VisibleFiles> {
  const collector = new Collector(context);
  const [program = '', ...args] = command.argv;
  await collector.showProgram('node');
  const found = command.trusted ? await collector.showProgram(program) : undefined;
  const others = command.alsoRuns ?? [];
  for (const [other = ''] of others) await collector.showProgram(other);
  const words = [...(command.trusted ? args : []), ...others.flatMap((argv) => argv.slice(1))];
  for (const file of words.flatMap((word) => fileNamedBy(word) ?? [])) {
    if (collector.show(file) && SCRIPT.test(file)) collector.showPackage(realpathSync(file));
  }
  for (const path of command.readOnly ?? []) if (!collector.show(path)) throw refuseToShow(path);

  const all = [...collector.paths];
  const paths = all.filter((path) => !all.some((other) => other !== path && isWithin(path, other)));
  const isShown = (link: string) =>
    isSystemPath(link) || paths.some((path) => isWithin(link, path));
  return {
    paths,
    links: new Map([...collector.links].filter(([link]) => !isShown(link))),
    argv: [found ?? program, ...args, ...(command.untrustedArgs ?? [])],
    path: [...collector.programFolders, SYSTEM_PATH].join(':'),
  };
}
