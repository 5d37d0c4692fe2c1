// A setup and a gate for a repository, guessed from the files at its top.
import { parse } from 'smol-toml';
import type { GateSuggestion } from '../api/views/missions.ts';

/** Every committed name at the top, and the text of those in `READ_FILES`. */
export type TopFiles = Map<string, string>;

/** What Python projects call the packages that their tests need, the narrowest first. */
const TEST_SETS = ['tests', 'test', 'testing', 'dev'];
const TEST_LISTS = TEST_SETS.map((name) => `requirements/${name}.txt`);

export const READ_FILES = ['package.json', 'pyproject.toml', 'Makefile', ...TEST_LISTS];

type Guess = (files: TopFiles) => GateSuggestion | undefined;

const firstOf = (files: TopFiles, ...names: string[]) => names.find((name) => files.has(name));

function testScriptIn(packageJson: string): unknown {
  try {
    const manifest = JSON.parse(packageJson.replace(/^\uFEFF/, '')) as {
      scripts?: { test?: unknown };
    };
    return manifest.scripts?.test;
  } catch {
    return undefined;
  }
}

const NODE_LOCKS: Record<string, [setup: string, gate: string]> = {
  'pnpm-lock.yaml': ['pnpm install --frozen-lockfile', 'pnpm test'],
  'yarn.lock': ['yarn install --frozen-lockfile', 'yarn test'],
  'bun.lock': ['bun install --frozen-lockfile', 'bun run test'],
  'bun.lockb': ['bun install --frozen-lockfile', 'bun run test'],
  'package-lock.json': ['npm ci', 'npm test'],
  'npm-shrinkwrap.json': ['npm ci', 'npm test'],
};

const node: Guess = (files) => {
  const script = testScriptIn(files.get('package.json') ?? '');
  // The second is what `npm init` writes.
  if (typeof script !== 'string' || script.includes('no test specified')) return undefined;
  const lock = firstOf(files, ...Object.keys(NODE_LOCKS));
  const [setup, gate] = NODE_LOCKS[lock ?? ''] ?? ['npm install --no-package-lock', 'npm test'];
  const isNewYarn = lock === 'yarn.lock' && files.has('.yarnrc.yml');
  const from = lock ? ['package.json', lock] : ['package.json'];
  return { setup: isNewYarn ? 'yarn install --immutable' : setup, gate, from };
};

type Sets = Record<string, unknown>;

interface Pyproject {
  project?: { 'optional-dependencies'?: Sets };
  'build-system'?: unknown;
  'dependency-groups'?: Sets;
}

function pyprojectIn(text: string): Pyproject {
  try {
    return parse(text.replace(/^\uFEFF/, ''));
  } catch {
    return {};
  }
}

const forTests = (sets?: Sets) => TEST_SETS.find((name) => sets?.[name]);

const python: Guess = (files) => {
  if (files.has('uv.lock'))
    return { setup: 'uv sync --locked', gate: 'uv run --with pytest pytest', from: ['uv.lock'] };
  if (files.has('poetry.lock'))
    return { setup: 'poetry install', gate: 'poetry run pytest', from: ['poetry.lock'] };
  const lists = [...files.keys()].filter((name) =>
    /^(?:(?:dev|test)[-_])?requirements(?:[-_](?:dev|tests?))?\.txt$/.test(name),
  );
  const testList = firstOf(files, ...TEST_LISTS);
  if (testList) lists.push(testList);
  const manifest = pyprojectIn(files.get('pyproject.toml') ?? '');
  const isPackage = manifest.project ?? manifest['build-system'];
  const project = isPackage ? 'pyproject.toml' : firstOf(files, 'setup.py');
  const from = [...(project ? [project] : []), ...lists];
  if (from.length === 0) return undefined;
  const extra = forTests(manifest.project?.['optional-dependencies']);
  const group = forTests(manifest['dependency-groups']);
  const wanted = [
    project && (extra ? `-e '.[${extra}]'` : '-e .'),
    group && `--group ${group}`,
    ...lists.map((list) => `-r ${list}`),
    'pytest',
  ];
  const steps = [
    'python3 -m venv .venv',
    group && ".venv/bin/pip install 'pip>=25.1'",
    `.venv/bin/pip install ${wanted.filter(Boolean).join(' ')}`,
  ];
  return { setup: steps.filter(Boolean).join(' && '), gate: '.venv/bin/python -m pytest', from };
};

const rust: Guess = (files) =>
  files.has('Cargo.toml') ? { gate: 'cargo test', from: ['Cargo.toml'] } : undefined;

const go: Guess = (files) =>
  files.has('go.mod')
    ? { setup: 'go mod download', gate: 'go test ./...', from: ['go.mod'] }
    : undefined;

const jvm: Guess = (files) => {
  if (files.has('pom.xml'))
    return { gate: `${files.has('mvnw') ? './mvnw' : 'mvn'} -B test`, from: ['pom.xml'] };
  const build = firstOf(
    files,
    'build.gradle',
    'build.gradle.kts',
    'settings.gradle',
    'settings.gradle.kts',
  );
  const program = files.has('gradlew') ? './gradlew' : 'gradle';
  return build ? { gate: `${program} --no-daemon test`, from: [build] } : undefined;
};

const make: Guess = (files) => {
  const has = (target: string) =>
    RegExp(`^${target} *:(?!=)`, 'm').test(files.get('Makefile') ?? '');
  const target = ['test', 'check'].find(has);
  return target ? { gate: `make ${target}`, from: ['Makefile'] } : undefined;
};

/** A repository in several languages gets the commands of each. */
export function suggestGate(files: TopFiles): GateSuggestion | undefined {
  const found = [node, python, rust, go, jvm].flatMap((guess) => guess(files) ?? []);
  if (found.length === 0) return make(files);
  return {
    setup: found.flatMap(({ setup }) => setup ?? []).join(' && ') || undefined,
    gate: found.map(({ gate }) => gate).join(' && '),
    from: found.flatMap(({ from }) => from),
  };
}
