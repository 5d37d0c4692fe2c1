import { existsSync, lstatSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { appRoot, nodeRuntime } from '../platform/app-files.ts';
import { isWithin } from '../platform/paths.ts';
import { Problem } from '../platform/problem.ts';
import { runProgram } from '../platform/process.ts';
import { ancestorsOf, FileCollector, installationsIn, isSystemPath } from './file-collector.ts';
import { SYSTEM_PATH } from './job-environment.ts';
import { mayShow, operatorHome, type Owners } from './private-paths.ts';
import { findOnPath, interpreterOf, isFile, shebangOf } from './programs.ts';
import type { Command, SandboxContext } from './sandbox.ts';
import { type JobTools, jobTools } from './toolchains/job-tools.ts';
import { secretsIn } from './toolchains/secrets.ts';

export { isSystemPath, SYSTEM_FOLDERS } from './file-collector.ts';

const PYENV_PARTS = ['shims', 'versions', 'version', 'libexec', 'bin', 'plugins', 'pyenv.d'];
const SCRIPT = /\.[cm]?[jt]s$/;
const MOST_INTERPRETERS = 4;

export interface VisibleFiles {
  /** Real files and folders, beyond the system's. */
  paths: string[];
  /** Symlinks on the way to them, each with its target. */
  links: Map<string, string>;
  /** Tokens and settings in or beside those and the system's folders, which a job may not read. */
  hidden: string[];
  /** The command, with its program found. */
  argv: string[];
  /** PATH inside. */
  path: string;
  /** What tells the toolchains where their files are. */
  variables: Record<string, string>;
}

const librariesByProgram = new Map<string, Promise<string[]>>();

function librariesOf(program: string): Promise<string[]> {
  const key = `${program}:${lstatSync(program).mtimeMs}`;
  const libraries =
    librariesByProgram.get(key) ??
    runProgram('ldd', [program], { env: { PATH: SYSTEM_PATH }, timeout: 5000 }).then(
      ({ stdout }) => stdout.match(/\/.*(?= \(0x)/g) ?? [],
      () => [],
    );
  librariesByProgram.set(key, libraries);
  return libraries;
}

/** The file that an argument names, alone or as `--flag=file`. */
export function fileNamedBy(word: string): string | undefined {
  const path = word.replace(/^--?[\w-]+=/, '');
  return isAbsolute(path) && isFile(path) ? path : undefined;
}

/** Collects what a program that the operator named needs in order to run. */
class ProgramFiles extends FileCollector {
  readonly programFolders = new Set<string>();
  readonly #owners: Owners;
  readonly #tools: JobTools;

  constructor(owners: Owners, tools: JobTools) {
    super(owners);
    this.#owners = owners;
    this.#tools = tools;
  }

  #showRuntime(program: string): boolean {
    const prefix = dirname(dirname(program));
    const isShim = basename(dirname(program)) === 'shims' && existsSync(join(prefix, 'versions'));
    return isShim ? this.showParts(prefix, PYENV_PARTS) : this.showRuntimeOf(program);
  }

  /** The package that holds a script, with the dependencies hoisted above it. */
  showPackage(script: string): void {
    const ancestors = ancestorsOf(script);
    const installed = ancestors.findLast((folder) => basename(folder) === 'node_modules');
    if (installed) return void this.show(installed);
    const root = ancestors.find((folder) => existsSync(join(folder, 'package.json')));
    // Our own scripts are single files.
    if (!root || root === appRoot || !mayShow(root, this.#owners)) return;
    // Hidden entries are where a project keeps its history and its secrets.
    const entries = readdirSync(root, { withFileTypes: true });
    const plain = entries.filter((entry) => entry.name[0] !== '.' && !entry.isSymbolicLink());
    for (const { name } of plain) this.show(join(root, name));
    for (const folder of ancestorsOf(root)) this.show(join(folder, 'node_modules'));
  }

  async showProgram(name: string, depth = 0): Promise<string | undefined> {
    const own = (this.#owners.env.PATH ?? '').split(':');
    // A venv that was active when the seat started is no toolchain, but is what the operator means.
    const venvs = own.filter((folder) => existsSync(join(folder, '../pyvenv.cfg')));
    const path = [...venvs, ...this.#tools.path, ...own].join(':');
    const found = name === 'node' ? nodeRuntime() : findOnPath(name, path);
    if (!found || !this.show(found)) return undefined;
    const real = realpathSync(found);
    if (!isSystemPath(found)) {
      if (name !== 'node') this.programFolders.add(dirname(found));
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

/** The operator's Node, which is the one on a job's PATH, may be too old for an agent's script. */
export function onOwnNode(program: string, tools: JobTools): string[] {
  const [interpreter, ...flags] = shebangOf(program);
  const isPackageManager = /^(np[mx]|pnp[mx]|yarn|corepack)$/.test(basename(program));
  const isOwn = findOnPath('node', tools.path.join(':')) === nodeRuntime();
  return interpreter !== 'node' || isPackageManager || isOwn
    ? [program]
    : [nodeRuntime(), ...flags, program];
}

export async function toolsFor(command: Command, context: SandboxContext): Promise<JobTools> {
  return command.tools ?? (await context.toolchains?.forJob()) ?? jobTools([]);
}

/** What a command may read of this computer, besides the system's folders. */
export async function visibleFiles(
  command: Command,
  context: SandboxContext,
): Promise<VisibleFiles> {
  const tools = await toolsFor(command, context);
  const files = new ProgramFiles(context, tools);
  const [program = '', ...args] = command.argv;
  await files.showProgram('node');
  const found = command.trusted ? await files.showProgram(program) : undefined;
  const others = command.alsoRuns ?? [];
  for (const [other = ''] of others) await files.showProgram(other);
  const words = [...(command.trusted ? args : []), ...others.flatMap((argv) => argv.slice(1))];
  for (const file of words.flatMap((word) => fileNamedBy(word) ?? [])) {
    if (files.show(file) && SCRIPT.test(file)) files.showPackage(realpathSync(file));
  }
  for (const path of command.readOnly ?? []) if (!files.show(path)) throw refuseToShow(path);

  const paths = outermost([...files.paths, ...tools.paths]);
  const isShown = (link: string) =>
    isSystemPath(link) || paths.some((path) => isWithin(link, path));
  const inSystem = ['/usr', ...installationsIn('/usr/local')];
  const installations = [...inSystem, ...files.installations, ...tools.installations];
  const ownFolders = [...files.programFolders].filter((folder) => !tools.path.includes(folder));
  return {
    paths,
    links: new Map([...tools.links, ...files.links].filter(([link]) => !isShown(link))),
    // A file that the operator's command names is meant to be read.
    hidden: outermost([...secretsIn(installations, operatorHome(context)), ...tools.hidden]).filter(
      (path) => !files.paths.has(path),
    ),
    argv: [
      ...(found ? onOwnNode(found, tools) : [program]),
      ...args,
      ...(command.untrustedArgs ?? []),
    ],
    path: [...ownFolders, ...tools.path].join(':'),
    variables: tools.variables,
  };
}

function outermost(paths: string[]): string[] {
  const all = [...new Set(paths)];
  return all.filter((path) => !all.some((other) => other !== path && isWithin(path, other)));
}
