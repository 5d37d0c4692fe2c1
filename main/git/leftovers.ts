// Tells what a tool made from what the agent wrote. A name is never enough: `build/`, `env/` and
// even `node_modules/` can be source, so each rule wants a mark of the tool that made it.

/** A new file or folder. */
export interface Entry {
  name: string;
  /** Under a folder of test data, where a hand-made imitation is likely. */
  isTestData: boolean;
  isExecutable: boolean;
  /** The names in it. Absent for a file. */
  names?: string[];
  /** The names in the folder that holds it. */
  siblings: ReadonlySet<string>;
  /** The first bytes of a regular file, as latin1, by a path from the folder that holds the entry. */
  head: (path: string) => string;
}

type Rule = [what: string, holds: (entry: Entry) => boolean];

export const TEST_DATA = /(^|\/)_*(fixtures?|test[-_]?data|test[-_]?files|resources)_*\//i;

const VENV_PARTS =
  /^(bin|Scripts|lib|lib64|Lib|[iI]nclude|share|etc|man|pyvenv\.cfg|CACHEDIR\.TAG)$/;
const INSTALLER_MARKS = /^\.(package-lock\.json|modules\.yaml|pnpm|yarn-.+|bin|cache|vite.*)$/;
const CMAKE_PARTS =
  /^(CMakeCache\.txt|CMakeFiles|cmake_install\.cmake|CTestTestfile\.cmake|Makefile)$/;
const MAVEN_PARTS = /^(classes|test-classes|maven-.+|surefire.*|generated-sources)$/;
const GRADLE_PARTS = /^(classes|tmp|libs|reports|generated|intermediates|kotlin|test-results)$/;
const GRADLE_FILES = ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'];
const ENV_TEMPLATE = /\.(example|sample|template|tpl|dist|defaults?|schema)$/i;
/** ELF, Mach-O and a Java class. */
const COMPILED = ['\x7fELF', '\xcf\xfa\xed\xfe', '\xca\xfe\xba\xbe'];

const holds = ({ names }: Entry, pattern: RegExp) => !!names?.some((name) => pattern.test(name));
const holdsOnly = ({ names = [] }: Entry, pattern: RegExp) =>
  names.length > 0 && names.every((name) => pattern.test(name));
const isBeside = ({ siblings }: Entry, ...names: string[]) =>
  names.some((name) => siblings.has(name));
const inside = (entry: Entry, path: string) => entry.head(`${entry.name}/${path}`);
const folderWith = (name: string, mark: RegExp) => (entry: Entry) =>
  entry.name === name && holds(entry, mark);
const fileWith = (name: RegExp, start: RegExp) => (entry: Entry) =>
  name.test(entry.name) && !entry.isTestData && start.test(entry.head(entry.name));

/** One that was made in a folder of sources, as by `python -m venv .`, is known part by part. */
function isVirtualEnvironment(entry: Entry): boolean {
  const isConfig = (text: string) => /^home *=/m.test(text);
  if (VENV_PARTS.test(entry.name) && isBeside(entry, 'pyvenv.cfg'))
    return isConfig(entry.head('pyvenv.cfg'));
  const others = entry.names?.filter((name) => !VENV_PARTS.test(name) && !name.startsWith('.'));
  return others?.length === 0 && isConfig(inside(entry, 'pyvenv.cfg'));
}

function isInstalledByNode(entry: Entry): boolean {
  if (entry.name !== 'node_modules' || !entry.names) return false;
  if (holds(entry, INSTALLER_MARKS) || isBeside(entry, 'bun.lock', 'bun.lockb')) return true;
  const hasPackage = () => entry.names?.some((name) => inside(entry, `${name}/package.json`));
  return !entry.isTestData && (isBeside(entry, 'package.json') || !!hasPackage());
}

function isCmakeOutput(entry: Entry): boolean {
  if (CMAKE_PARTS.test(entry.name)) {
    const isOwnMakefile = entry.name === 'Makefile' && !entry.head('Makefile').includes('CMAKE');
    return isBeside(entry, 'CMakeCache.txt') && isBeside(entry, 'CMakeFiles') && !isOwnMakefile;
  }
  const { names = [] } = entry;
  return (
    ['CMakeCache.txt', 'CMakeFiles'].every((name) => names.includes(name)) &&
    !names.includes('CMakeLists.txt')
  );
}

function isCompiled({ name, names, isExecutable, isTestData, head }: Entry): boolean {
  if (names || isTestData || !(isExecutable || /\.(o|so|class|exe|pyc)$|^core$/.test(name)))
    return false;
  const start = head(name).slice(0, 4);
  if (name.endsWith('.pyc')) return start.endsWith('\r\n');
  return COMPILED.includes(start) || (name.endsWith('.exe') && start.startsWith('MZ'));
}

const RULES: Rule[] = [
  ['a Python virtual environment', isVirtualEnvironment],
  ['a conda environment', (entry) => !!entry.names && !!inside(entry, 'conda-meta/history')],
  ['installed Node packages', isInstalledByNode],
  ['installed Node packages', folderWith('.pnpm-store', /^v\d+$/)],
  [
    'installed PHP packages',
    (entry) => !!entry.names && !!inside(entry, 'composer/installed.json'),
  ],
  ["Cargo's build output", (entry) => holds(entry, /^\.(rustc_info\.json|cargo-lock)$/)],
  ["Cargo's build output", fileWith(/^\.rustc_info\.json$/, /^{"rustc_fingerprint"/)],
  [
    'a folder that is marked as a cache',
    (entry) =>
      holds(entry, /^CACHEDIR\.TAG$/) &&
      inside(entry, 'CACHEDIR.TAG').startsWith('Signature: 8a477f597d28d172789f06886806bc55'),
  ],
  ["Python's bytecode", (entry) => entry.name === '__pycache__' && holdsOnly(entry, /\.pyc/)],
  [
    "a Python package's build output",
    (entry) =>
      (entry.name.endsWith('.egg-info') && holds(entry, /^PKG-INFO$/) && !entry.isTestData) ||
      (isBeside(entry, 'pyproject.toml', 'setup.py') &&
        (folderWith('build', /^bdist\./)(entry) ||
          (entry.name === 'dist' && holdsOnly(entry, /\.(whl|tar\.gz)$|^\.gitignore$/)))),
  ],
  ["tox's environments", folderWith('.tox', /^(\.pkg|\.tmp|py.*)$/)],
  ["Hypothesis's database", folderWith('.hypothesis', /^(examples|constants|unicode_data)$/)],
  [
    "Maven's build output",
    (entry) => folderWith('target', MAVEN_PARTS)(entry) && isBeside(entry, 'pom.xml'),
  ],
  [
    "Gradle's build output",
    (entry) =>
      (folderWith('build', GRADLE_PARTS)(entry) || folderWith('.gradle', /./)(entry)) &&
      isBeside(entry, ...GRADLE_FILES),
  ],
  ["CMake's build output", isCmakeOutput],
  ["Meson's build output", (entry) => holds(entry, /^meson-private$/)],
  [".NET's build output", folderWith('obj', /^project\.assets\.json$/)],
  [
    ".NET's build output",
    (entry) =>
      entry.name === 'bin' &&
      holdsOnly(entry, /^(Debug|Release)$/) &&
      !!entry.head('obj/project.assets.json'),
  ],
  ["Next.js's build output", folderWith('.next', /^(BUILD_ID|build-manifest\.json|cache)$/)],
  ["TypeScript's build state", fileWith(/\.tsbuildinfo$/, /^\s*{/)],
  ["Terraform's providers", folderWith('.terraform', /^(providers|modules)$/)],
  ['a coverage report', folderWith('coverage', /^(lcov\.info|lcov-report|coverage-final\.json)$/)],
  ['a coverage report', folderWith('htmlcov', /^status\.json$/)],
  ['a coverage report', folderWith('.nyc_output', /\.json$/)],
  ['a coverage report', fileWith(/^\.coverage(\.|$)/, /^SQLite format 3/)],
  ['a compiled file', isCompiled],
  [
    "an editor's or file manager's own file",
    fileWith(/^\.DS_Store$|\.sw[op]$/, /^(.{4}Bud1|b0VIM)/s),
  ],
  [
    'local settings, which may hold secrets',
    (entry) =>
      !ENV_TEMPLATE.test(entry.name) &&
      fileWith(/^\.env(\.|$)/, /^[ \t]*(export +)?[A-Za-z_]\w* *= *\S/m)(entry),
  ],
];

/** What it is, if it is no part of the work. */
export function leftoverKind(entry: Entry): string | undefined {
  return RULES.find(([, applies]) => applies(entry))?.[0];
}
