import { existsSync, globSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { isWithin, realOrSame } from '../../platform/paths.ts';
import { FileCollector, installationsIn, isSystemPath, runtimeParts } from '../file-collector.ts';
import { SYSTEM_PATH } from '../job-environment.ts';
import { mayShow, operatorHome, type Owners } from '../private-paths.ts';
import { findOnPath, interpreterOf } from '../programs.ts';
import { type Layout, layoutOf, rustupHome, uvPythons } from './layouts.ts';
import type { Locations } from './login-shell.ts';
import { type Tool, TOOLS } from './tools.ts';

/** What one manager or installer provides. The operator switches it on or off as a whole. */
export interface Toolchain {
  /** Its name in config.toml. For a folder that the operator added, that folder as written. */
  id: string;
  name: string;
  folder: string;
  /** The paths of the known tools that it provides, by program name. */
  programs: Record<string, string>;
  files: FileCollector;
  hidden: string[];
  /** Its folders for PATH, before and after the system's. */
  before: string[];
  after: string[];
  variables: Record<string, string>;
  /** Why an added folder is not used. */
  refusal?: string;
}

export interface Search {
  /** Real folders, in the order of the operator's PATH. */
  path: string[];
  locations: Locations;
}

const SYSTEM_BINS = SYSTEM_PATH.split(':');
const PACKAGE_FOLDER = /^.*?\/node_modules\/(@[^/]+\/)?[^/]+/;
const namesOf = (tool: Tool) => [tool.program, ...(tool.companions ?? [])];

/** macOS has stand-ins for these in /usr/bin, which only offer to install the real thing. */
function isInstallPrompt(program: string): boolean {
  if (process.platform !== 'darwin' || dirname(program) !== '/usr/bin') return false;
  const real = basename(program).startsWith('ja')
    ? ['/Library/Java/JavaVirtualMachines']
    : ['/Library/Developer/CommandLineTools', '/Applications/Xcode.app'];
  return !real.some((folder) => existsSync(folder) && readdirSync(folder).length > 0);
}

class Discovery {
  readonly found = new Map<string, Toolchain>();
  /** Whether the search has passed the system's folders. */
  #late = false;
  readonly #locations: Locations;
  readonly #owners: Owners;
  readonly #home: string;

  constructor(locations: Locations, owners: Owners) {
    this.#locations = locations;
    this.#owners = owners;
    this.#home = operatorHome(owners);
  }

  addFromPath(bin: string): void {
    const root = dirname(bin);
    // An activated venv belongs to one of the operator's projects.
    if (existsSync(join(root, 'pyvenv.cfg'))) return;
    const layout = layoutOf(bin, this.#locations, this.#home) ?? this.#runtimeAround(bin);
    if (layout && mayShow(layout.root, this.#owners)) {
      const toolchain = this.#named(
        layout.id ?? layout.name.toLowerCase(),
        layout.name,
        layout.root,
      );
      this.#addFolder(toolchain, bin);
      this.#apply(toolchain, layout);
    } else {
      for (const tool of TOOLS) this.#addSingly(tool, bin);
    }
    if (bin === '/usr/bin') this.#late = true;
  }

  addChosen(written: string): void {
    const folder = realOrSame(written.replace(/^~(?=\/|$)/, this.#home));
    const toolchain = this.#named(written, basename(folder), folder);
    if (!isAbsolute(folder)) toolchain.refusal = 'It is not a full path.';
    else if (!existsSync(`${folder}/`)) toolchain.refusal = 'There is no such folder.';
    else if (!toolchain.files.showParts(folder, ['.'])) {
      toolchain.refusal = 'It holds private files, so a job may not read it.';
    } else {
      for (const each of installationsIn(folder)) toolchain.files.installations.add(each);
      this.#addFolder(toolchain, existsSync(join(folder, 'bin')) ? join(folder, 'bin') : folder);
    }
  }

  /** Adds what is not on PATH, but that a program there relies on. */
  complete(): void {
    this.#late = true;
    const { JAVA_HOME } = this.#locations;
    const jdk = JAVA_HOME && existsSync(join(JAVA_HOME, 'bin/java')) && realpathSync(JAVA_HOME);
    if (jdk) {
      this.addFromPath(join(jdk, 'bin'));
      const owner = [...this.found.values()].find(({ before, after }) =>
        [...before, ...after].includes(join(jdk, 'bin')),
      );
      if (owner) owner.variables.JAVA_HOME = jdk;
    }
    for (const toolchain of this.found.values()) {
      const { cargo, uv } = toolchain.programs;
      if (uv) this.#apply(toolchain, uvPythons(this.#locations, this.#home));
      if (!cargo || !existsSync(join(dirname(cargo), 'rustup'))) continue;
      const compilers = rustupHome(this.#locations, this.#home);
      if (compilers) this.#apply(toolchain, compilers);
      else if (['rust', 'rustup'].includes(toolchain.id)) this.found.delete(toolchain.id);
    }
  }

  #named(id: string, name: string, folder: string): Toolchain {
    const files = new FileCollector(this.#owners);
    const empty = { programs: {}, files, hidden: [], before: [], after: [], variables: {} };
    const toolchain = this.found.get(id) ?? { id, name, folder, ...empty };
    this.found.set(id, toolchain);
    return toolchain;
  }

  /** Go, a JDK, Node or another runtime that was unpacked into a folder of its own. */
  #runtimeAround(bin: string): Layout | undefined {
    const root = dirname(bin);
    const parts = basename(bin) === 'bin' && !SYSTEM_BINS.includes(bin) && runtimeParts(root);
    const tool = parts && TOOLS.find(({ program }) => findOnPath(program, bin));
    return parts && tool ? { name: tool.label, root, parts } : undefined;
  }

  #apply(toolchain: Toolchain, layout: Layout | undefined): void {
    if (!layout || !toolchain.files.showParts(layout.root, layout.parts)) return;
    const inRoot = (name: string) => join(layout.root, name);
    for (const nested of globSync(layout.nested ?? [], { cwd: layout.root })) {
      toolchain.files.installations.add(inRoot(nested));
    }
    for (const bin of layout.path ?? []) this.#putOnPath(toolchain, inRoot(bin));
    toolchain.hidden.push(...(layout.hidden ?? []).map(inRoot));
    for (const [name, value] of Object.entries(layout.variables ?? {})) {
      if (value) toolchain.variables[name] = value;
    }
  }

  #putOnPath(toolchain: Toolchain, bin: string): void {
    if (!SYSTEM_BINS.includes(bin)) toolchain[this.#late ? 'after' : 'before'].push(bin);
  }

  #addFolder(toolchain: Toolchain, bin: string): void {
    this.#putOnPath(toolchain, bin);
    for (const { program } of TOOLS) {
      const path = findOnPath(program, bin);
      if (path) toolchain.programs[program] ??= path;
    }
  }

  /** A folder such as ~/.local/bin holds the operator's own scripts too, so it is never shown whole. */
  #addSingly(tool: Tool, bin: string): void {
    const isSystem = SYSTEM_BINS.includes(bin);
    const id = isSystem ? `system-${tool.family}` : tool.family;
    const isNew = !this.found.has(id);
    for (const name of namesOf(tool)) {
      const path = findOnPath(name, bin);
      if (!path || isInstallPrompt(path)) continue;
      const label = TOOLS.find(({ family }) => family === tool.family)?.label ?? tool.label;
      const toolchain = this.#named(id, isSystem ? `${label} (system)` : label, bin);
      if (!showInstalled(toolchain.files, path, this.#owners)) continue;
      this.#putOnPath(toolchain, bin);
      if (name === tool.program) toolchain.programs[name] ??= path;
    }
    const { programs = {}, files } = this.found.get(id) ?? {};
    if (isNew && Object.keys(programs).length === 0 && !files?.paths.size) this.found.delete(id);
  }
}

/** Refuses a script that no installer made: a wrapper that someone wrote may hold a token. */
function showInstalled(files: FileCollector, program: string, owners: Owners): boolean {
  const real = realpathSync(program);
  const root = dirname(dirname(real));
  if (isSystemPath(real)) {
    // All of /usr is shown, and with it the settings of a Maven or a Node that was unpacked there.
    if (isSystemPath(root) && basename(dirname(real)) === 'bin') files.installations.add(root);
    return files.show(program);
  }
  if (!mayShow(real, owners)) return false;
  const interpreter = interpreterOf(real);
  const [npmPackage] = PACKAGE_FOLDER.exec(real) ?? [];
  if (npmPackage) files.showParts(npmPackage, ['.']);
  else if (existsSync(join(root, 'bin/yarn.js'))) {
    files.showParts(root, ['bin', 'lib', 'package.json']);
  } else if (files.showRuntimeOf(real)) {
    // A tool that pipx or uv installed runs on a Python that is installed elsewhere.
    if (interpreter && isAbsolute(interpreter) && files.show(interpreter)) {
      const python = realpathSync(interpreter);
      if (!isSystemPath(python)) files.showRuntimeOf(python);
    }
  } else if (interpreter) return false;
  return files.show(program);
}

/** Reads folders only, and starts no program. Folders that the operator added come first. */
export function discover(search: Search, added: string[], owners: Owners): Toolchain[] {
  const discovery = new Discovery(search.locations, owners);
  for (const folder of added) discovery.addChosen(folder);
  const system = SYSTEM_BINS.filter((bin) => existsSync(bin)).map(realOrSame);
  for (const bin of new Set([...search.path, ...system])) {
    if (isWithin(bin, realOrSame(owners.home.dir))) continue;
    try {
      discovery.addFromPath(bin);
    } catch {
      // A folder that cannot be read provides nothing.
    }
  }
  discovery.complete();
  return [...discovery.found.values()];
}
