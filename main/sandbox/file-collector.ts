import { existsSync, globSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isWithin } from '../platform/paths.ts';
import { mayShow, type Owners } from './private-paths.ts';

export const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'];
/** A sign must be one that no project has, as many have a `pkg/tool` or a `release`. */
export const GO_SIGN = 'src/runtime/proc.go';
/** Any of these marks a folder that holds one product and nothing else: Go, a JDK, Maven or Gradle. */
const DISTRIBUTION_SIGNS = [
  GO_SIGN,
  'lib/jrt-fs.jar',
  'jre/lib/rt.jar',
  'bin/m2.conf',
  'init.d/readme.txt',
];
/** Any of these beside `bin` marks an installed runtime: conda, a venv, Node, Python or Rust. */
const RUNTIME_SIGNS = [
  'conda-meta',
  'pyvenv.cfg',
  'include/node',
  'lib/node_modules/npm',
  'lib/pkgconfig/python3.pc',
  'lib/rustlib',
];
/** Not `etc`, where package managers keep their tokens. */
const RUNTIME_PARTS = 'bin lib lib64 libexec include share ssl conf pyvenv.cfg'.split(' ');

/** Whether every job can read it. */
export const isSystemPath = (path: string) =>
  SYSTEM_FOLDERS.some((folder) => isWithin(path, folder)) && !isWithin(path, '/usr/local/etc');

export function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}

/** What a job needs of the runtime that is installed in this folder, if one is. */
export function runtimeParts(folder: string): string[] | undefined {
  const has = (name: string) => existsSync(join(folder, name));
  if (has('conda-meta')) return RUNTIME_PARTS;
  if (DISTRIBUTION_SIGNS.some(has)) return ['.'];
  return RUNTIME_SIGNS.some(has) ? RUNTIME_PARTS : undefined;
}

/** The folder, and each product that was unpacked directly into it. */
export function installationsIn(folder: string): string[] {
  return [folder, ...globSync('*/bin', { cwd: folder }).map((bin) => join(folder, dirname(bin)))];
}

/** Gathers what a job may read, and leaves out whatever is private. */
export class FileCollector {
  /** Real files and folders, beyond the system's. */
  readonly paths = new Set<string>();
  /** Symlinks on the way to them, each with its target. */
  readonly links = new Map<string, string>();
  /** Folders that something is installed in, and that may hold its secrets. */
  readonly installations = new Set<string>();
  readonly #owners: Owners;

  constructor(owners: Owners) {
    this.#owners = owners;
  }

  /** False if the path is missing or private. */
  show(path: string): boolean {
    if (!existsSync(path)) return false;
    const real = realpathSync(path);
    if (!mayShow(real, this.#owners)) return false;
    this.#keepLinks(path);
    if (!isSystemPath(real)) this.paths.add(real);
    return true;
  }

  showParts(folder: string, parts: string[]): boolean {
    if (!existsSync(folder) || !mayShow(realpathSync(folder), this.#owners)) return false;
    this.installations.add(realpathSync(folder));
    for (const part of parts) this.show(join(folder, part));
    return true;
  }

  /** False unless the program is in the `bin` of a runtime that may be shown. */
  showRuntimeOf(program: string): boolean {
    const prefix = dirname(dirname(program));
    const parts = basename(dirname(program)) === 'bin' && runtimeParts(prefix);
    return parts ? this.showParts(prefix, parts) : false;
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
}
